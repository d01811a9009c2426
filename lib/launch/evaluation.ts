/** Carries out an evaluation: of trained parsers, a finished system, or word-ordering attention. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { loadCorpus } from "../corpora/corpus.ts";
import { device } from "../engine/tf.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { openEnsemble } from "../parsing/named.ts";
import { folderOf } from "../runs/cache.ts";
import type { EvaluationRun } from "../runs/evaluation.ts";
import {
  circumstances,
  type EvaluationRecord,
  RECORD_FORMAT,
  type RunRecord,
} from "../runs/record.ts";
import { sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import { connect } from "./connections.ts";
import { plant } from "./planting.ts";
import { scoreSystem } from "./system_scores.ts";
import { scoreUnused } from "./unused_trees.ts";

/** This cache must hold the members' weights. */
export async function evaluate(
  run: EvaluationRun,
  members: RunRecord[],
): Promise<EvaluationRecord> {
  const { corpus, sample, planting } = run.spec;
  const about = { format: RECORD_FORMAT, ...run, ...circumstances(device) };
  if (run.spec.connections) return { ...about, parameters: 0, test: await connect(run.spec) };
  if (planting) return { ...about, parameters: 0, ...await plant(corpus, planting) };
  if (run.spec.shipped || run.spec.peer) {
    return { ...about, parameters: 0, ...await scoreSystem(run.spec) };
  }
  const parameters = sum(members.map(({ parameters }) => parameters));
  if (run.spec.unused) return { ...about, parameters, test: await scoreUnused(corpus, members[0]) };
  const { dev, test } = await loadCorpus("constituency", corpus);
  using model = await openEnsemble(members.map(({ hash }) => folderOf(hash)), "single");
  const score = (gold: Phrase[]): Evaluation => {
    const predicted = model.in().analyser.best(gold.map((tree) => ({ words: wordsOf(tree) })));
    const { rule, scores, counts } = scoreBrackets(gold, predicted, catalogueEntry(corpus).scoring);
    return { rule, scores, counts };
  };
  return {
    ...about,
    parameters,
    dev: sample ? undefined : score(dev),
    test: score(sample ? new Random("sample").shuffled(test).slice(0, sample) : test),
  };
}
