/** Trains a parser's companions, and joins them to it in one model. */
import { join } from "node:path";
import type { Corpus } from "../corpora/corpus.ts";
import { scoreConll18 } from "../evaluate/conll18.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { textOf } from "../models/segmenter/scores.ts";
import { writtenText } from "../models/segmenter/written.ts";
import { readModel, writeModel } from "../network/folder.ts";
import type { StoredModel } from "../network/stored.ts";
import type { Opened } from "../parsing/model.ts";
import { openStored } from "../parsing/open.ts";
import { folderOf, isTrained, type Trained } from "../runs/cache.ts";
import { companionHash, type Companions, modelHash } from "../runs/companions.ts";
import type { Run } from "../runs/identify.ts";
import { provenance } from "../runs/provenance.ts";
import { readRecord, type RunRecord, writeRecord } from "../runs/record.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { withLock } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { trainAnnotator } from "../train/annotating.ts";
import type { Home } from "../train/home.ts";
import type { Watch } from "../train/progress.ts";
import { trainSegmenter } from "../train/segmenting.ts";
import { withoutAnnotation } from "../treebank/annotation.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import { baseNetworks } from "./base.ts";
import { corpusOf } from "./dataset.ts";

type BySplit = RunRecord["fromTokens"];

function fromTokens({ analyser }: Opened<"dependency">, gold: DependencyTree[]): Evaluation {
  const inputs = gold.map((tree) => ({ words: formsOf(tree), tree: withoutAnnotation(tree) }));
  return scoreConll18(gold, analyser.best(inputs));
}

function fromText(
  { analyser, segmenter }: Opened<"dependency">,
  gold: DependencyTree[],
): Evaluation {
  const text = textOf(writtenText(gold).paragraphs);
  return scoreConll18(gold, analyser.best(segmenter!.split(text)));
}

/** UD's eleven measures of the whole model, as it is stored. */
async function scoreWhole(
  stored: StoredModel,
  { dev, test }: Corpus<DependencyTree>,
): Promise<Pick<RunRecord, "fromTokens" | "fromText">> {
  using model = await openStored(stored, "the new model");
  const parser = model.in() as Opened<"dependency">;
  const bySplit = (score: typeof fromText): BySplit => {
    try {
      return { dev: score(parser, dev), test: test.length > 0 ? score(parser, test) : undefined };
    } catch (error) {
      // Such as a gold sentence with two roots, which is no reason to lose the model.
      if (!(error instanceof ParselabError)) throw error;
      notify(`UD's measures are left out of the record: ${error.message}`);
    }
  };
  return { fromTokens: bySplit(fromTokens), fromText: parser.segmenter && bySplit(fromText) };
}

async function assemble(
  run: Run,
  companions: Companions,
  parser: Trained,
  folder: string,
  watch: Watch,
): Promise<void> {
  const { spec } = run;
  const base = await baseNetworks(spec);
  const homeOf = (role: keyof Companions): Home => ({
    home: cachePath(`${role}s`, companionHash(run, role, companions)),
    precision: spec.precision,
    training: provenance(run),
    base: base[role],
  });
  const { corpus } = await corpusOf(spec.task, spec);
  const trees = corpus as Corpus<DependencyTree>;
  const annotator = companions.annotator &&
    await trainAnnotator(companions.annotator, homeOf("annotator"), trees, watch);
  const segmenting = companions.segmenter &&
    await trainSegmenter(companions.segmenter, homeOf("segmenter"), corpus, watch);

  const model = await readModel(parser.folder);
  // What is not trained here is kept from the model that this one goes on from.
  const added = {
    annotator: annotator ?? base.annotator,
    segmenter: segmenting?.network ?? base.segmenter,
  };
  for (const [role, network] of Object.entries(added)) {
    if (network) model.networks[role] = network;
  }
  await writeModel(folder, model, spec.precision);
  const isWhole = spec.task === "dependency" && (added.annotator || added.segmenter);
  await writeRecord(join(folder, "record.json"), {
    ...parser.record,
    companions,
    segmentation: segmenting?.dev,
    ...isWhole ? await scoreWhole(model, trees) : {},
  });
}

/** A finished parser with its companions, which are trained unless this cache has them. */
export async function withCompanions(
  run: Run,
  companions: Companions,
  parser: Trained,
  watch: Watch,
): Promise<Trained> {
  const hash = modelHash(run, companions);
  if (hash === run.hash) return parser;
  const folder = folderOf(hash);
  await withLock(`${folder}.lock`, "finishing the same model", async () => {
    if (!isTrained(hash)) await assemble(run, companions, parser, folder, watch);
  });
  return { record: await readRecord(join(folder, "record.json")), folder };
}
