/** Evaluation alone as a run: trained span parsers, singly or together, or word connections. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { loadCorpus } from "../corpora/corpus.ts";
import { device } from "../engine/tf.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import { BASELINES, scoreConnections } from "../evaluate/connections.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { shippedFolder, weightsDigest } from "../models/folder.ts";
import { openEnsemble } from "../models/open.ts";
import { openWordOrderer } from "../models/word_orderer.ts";
import { sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { formsOf } from "../treebank/dependency.ts";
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

const CONNECTOR = "en-word-order";

export async function identifyEvaluation(spec: EvaluationSpec): Promise<EvaluationRun> {
  const data: Record<string, string> = { corpus: catalogueEntry(spec.corpus).digest };
  if (spec.connections?.by === "attention") {
    data.model = await weightsDigest(shippedFolder(CONNECTOR));
  }
  return { hash: hashOf({ spec, data, revisions: [REVISION] }), spec, data };
}

async function connect({ corpus, connections }: EvaluationSpec): Promise<Evaluation> {
  const { by, distance } = connections!, { test } = await loadCorpus("dependency", corpus);
  if (by !== "attention") return scoreConnections(test, () => BASELINES[by], distance);
  using model = await openWordOrderer(CONNECTOR);
  return scoreConnections(test, (tree) => {
    const attention = model.attention(formsOf(tree));
    return (i, j) => attention[i][j];
  }, distance);
}

/** This cache must hold the members' weights. */
export async function evaluate(
  run: EvaluationRun,
  members: RunRecord[],
): Promise<EvaluationRecord> {
  const { corpus, sample } = run.spec,
    about = { format: RECORD_FORMAT, ...run, ...circumstances(device) };
  if (run.spec.connections) return { ...about, parameters: 0, test: await connect(run.spec) };
  const { dev, test } = await loadCorpus("constituency", corpus);
  using parser = (await openEnsemble(members.map(({ hash }) => folderOf(hash)))).analyser;
  const score = (gold: Phrase[]): Evaluation => {
    const predicted = parser.best(gold.map((tree) => ({ words: wordsOf(tree) })));
    const { rule, scores, counts } = scoreBrackets(gold, predicted, catalogueEntry(corpus).scoring);
    return { rule, scores, counts };
  };
  return {
    ...about,
    parameters: sum(members.map(({ parameters }) => parameters)),
    dev: sample ? undefined : score(dev),
    test: score(sample ? new Random("sample").shuffled(test).slice(0, sample) : test),
  };
}
