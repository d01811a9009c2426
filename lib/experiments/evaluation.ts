/** Evaluation alone as a run: trained span parsers, singly or as an ensemble, scored on a corpus. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { loadCorpus } from "../corpora/corpus.ts";
import { device } from "../engine/tf.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { openEnsemble } from "../models/open.ts";
import { sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import { folderOf } from "./cache.ts";
import {
  circumstances,
  type EvaluationRecord,
  type EvaluationSpec,
  RECORD_FORMAT,
  type RunRecord,
} from "./record.ts";
import { hashOf } from "./spec.ts";

/** Raised when a change to ensembling or sampling alters results. */
const REVISION = 1;

export type EvaluationRun = Pick<EvaluationRecord, "hash" | "spec" | "data">;

export function identifyEvaluation(spec: EvaluationSpec): EvaluationRun {
  const data = { corpus: catalogueEntry(spec.corpus).digest };
  return { hash: hashOf({ spec, data, revisions: [REVISION] }), spec, data };
}

/** This cache must hold the members' weights. */
export async function evaluate(
  run: EvaluationRun,
  members: RunRecord[],
): Promise<EvaluationRecord> {
  const { corpus, sample } = run.spec, about = circumstances(device);
  const { dev, test } = await loadCorpus("constituency", corpus);
  using parser = (await openEnsemble(members.map(({ hash }) => folderOf(hash)))).analyser;
  const score = (gold: Phrase[]): Evaluation => {
    const predicted = parser.best(gold.map((tree) => ({ words: wordsOf(tree) })));
    const { rule, scores, counts } = scoreBrackets(gold, predicted, catalogueEntry(corpus).scoring);
    return { rule, scores, counts };
  };
  return {
    ...{ format: RECORD_FORMAT, ...run, ...about },
    parameters: sum(members.map(({ parameters }) => parameters)),
    dev: sample ? undefined : score(dev),
    test: score(sample ? new Random("sample").shuffled(test).slice(0, sample) : test),
  };
}
