/** The examples of a joint run, and their scoring, each treebank by its own rule. */
import { catalogueEntry, type Split } from "../corpora/catalogue.ts";
import { bySplit, loadCorpus } from "../corpora/corpus.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import type { Example } from "../network/model.ts";
import { bracketEvaluation, type JointSettings, treebanksIn } from "../runs/joint.ts";
import type { RunSpec } from "../runs/spec.ts";
import { cut } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { fixedSample } from "../support/random.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import type { Dataset } from "./dataset.ts";

export async function jointDataset(spec: RunSpec, joint: JointSettings): Promise<Dataset<Phrase>> {
  const longest = joint.longest ?? Infinity;
  const parts = await Array.fromAsync(treebanksIn(spec.corpus as string), async (treebank) => {
    const corpus = await loadCorpus("constituency", treebank);
    const most = {
      train: Math.min(
        Math.ceil(joint.share * corpus.train.length),
        spec.trainSentences ?? Infinity,
      ),
      dev: joint.devSentences,
      test: joint.testSentences,
    };
    const examples = bySplit((split): Example<Phrase>[] => {
      const short = corpus[split].map((gold) => ({ words: wordsOf(gold), treebank, gold }))
        .filter(({ words }) => words.length <= longest);
      if (short.length > 0) return fixedSample(short, most[split] ?? undefined);
      throw new ParselabError(`${treebank} has no ${split} sentence of ${longest} words or fewer`);
    });
    return { treebank, examples, rule: catalogueEntry(treebank).scoring! };
  });
  return {
    examples: bySplit((split) => parts.flatMap(({ examples }) => examples[split])),
    leftOut: { train: 0 },
    exponent: joint.exponent,
    metric: "f1",
    score(split: Split, predicted): Evaluation {
      const golds = parts.map(({ examples }) => examples[split].map(({ gold }) => gold));
      const each = cut(predicted, golds.map(({ length }) => length)).map((trees, t) =>
        scoreBrackets(golds[t], trees, parts[t].rule)
      );
      const columns = Object.keys(each[0].counts)
        .map((name) => [name, each.flatMap(({ counts }) => counts[name])]);
      const rules = new Set(each.map(({ rule }) => rule));
      return bracketEvaluation([...rules].join("; "), Object.fromEntries(columns));
    },
    treebanks: parts.map(({ treebank, rule, examples: { train, dev, test } }) => ({
      corpus: treebank,
      rule,
      sentences: { train: train.length, dev: dev.length, test: test.length },
    })),
  };
}
