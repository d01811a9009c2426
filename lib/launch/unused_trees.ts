/** Scores a dependency parser that trained on a sample, on the rest of the training trees. */
import { loadCorpus } from "../corpora/corpus.ts";
import { type AttachmentRules, scoreAttachments } from "../evaluate/attachments.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import type { Opened } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { folderOf } from "../runs/cache.ts";
import type { RunRecord } from "../runs/record.ts";
import { fixedSample } from "../support/random.ts";
import { formsOf } from "../treebank/dependency.ts";

export async function scoreUnused(corpus: string, { hash, spec }: RunRecord): Promise<Evaluation> {
  const { train } = await loadCorpus("dependency", corpus);
  const used = fixedSample(train, spec.trainSentences).map((tree) => formsOf(tree).join(" "));
  // By its words, since a treebank repeats some sentences.
  const seen = new Set(used);
  const gold = train.filter((tree) => !seen.has(formsOf(tree).join(" ")));
  using model = await openModel(folderOf(hash), "single");
  const { analyser } = model.in() as Opened<"dependency">;
  const predicted = analyser.best(gold.map((tree) => ({ words: formsOf(tree) })));
  return scoreAttachments(gold, predicted, spec.scoring as AttachmentRules);
}
