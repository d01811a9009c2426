/** Kitaev et al., Table 3: every pair of treebanks, against each alone. */
import { type VerdictLine, verdictLines } from "../../experiments/claims.ts";
import type { DeclaredRun, Experiment, Results, Study } from "../../experiments/experiment.ts";
import { lenderOf, pool } from "../../experiments/summary.ts";
import type { Scale } from "../../models/presets.ts";
import { modelOf, monolingualRows, pairsOf, treebanksAt } from "../languages.ts";
import { seeded } from "../rows.ts";
import {
  evidenceIn,
  kinship,
  largeAuxiliaries,
  matrixOf,
  meanCell,
  publishedEffect,
} from "./statistics.ts";
import { pairVerdicts } from "./table.ts";

/**
 * With equal shares of a batch twice the size, each language has the updates and the very sentences
 * that it has alone. The matrix needs no test scores.
 */
const PAIR = { exponent: 0, testSentences: 0 };

function pairMatrix(scale: Scale): Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const pairs = pairsOf(treebanks);
  // One pair at three times the budget shows whether the matrix measures the start of training.
  const pilot = scale === "smoke" ? pairs[0] : ["es-ancora", "fr-sequoia"];
  const thrice = (ids: string[]): DeclaredRun =>
    modelOf(`thrice-${ids.join("+")}`, scale, ids, { joint: PAIR, budget: 3 });
  return {
    runs: [
      ...scale === "paper" ? [] : [[pilot[0]], [pilot[1]], pilot].map(thrice),
      ...monolingualRows(scale, treebanks),
      ...pairs.map((ids) => modelOf(ids.join("+"), scale, ids, { joint: PAIR })),
    ],
    licensed,
    tables: { "table-3": [...treebanks, ...pairs.map((ids) => ids.join("+"))] },
  };
}

const FRESH_SEED = 4;

function fresh({ row, spec }: DeclaredRun): DeclaredRun {
  const training = { ...spec.training, bfloat16: false };
  return { row, spec: { ...spec, training, seed: FRESH_SEED } };
}

/**
 * The matrix again, to test what it suggested: with a fresh seed, in one precision, and on the test
 * sets, which `pair_matrix` does not score.
 */
function pairReplication(scale: Scale): Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const alone = treebanks.map((id) => modelOf(id, scale, [id]));
  const pairs = pairsOf(treebanks)
    .map((ids) => modelOf(ids.join("+"), scale, ids, { joint: { exponent: 0 } }));
  // The other study's monolingual runs only lend their variance between seeds.
  const lenders = alone.flatMap(({ row, spec }) =>
    seeded({ row: `earlier-${row}`, spec }, scale, 2)
  );
  return { runs: [...[...alone, ...pairs].map(fresh), ...lenders], licensed };
}

export function replicationVerdicts(results: Results): VerdictLine[] {
  const evidenceFor = evidenceIn(matrixOf(results, "test"), lenderOf(pool(results))("f1", "test"));
  return verdictLines([
    {
      claim: "With a fresh seed, a second language helps on average",
      source: "ours",
      evidence: evidenceFor(meanCell),
    },
    {
      claim: "With a fresh seed, the largest treebanks are the better auxiliaries",
      source: "paper",
      published: publishedEffect(largeAuxiliaries),
      evidence: evidenceFor(largeAuxiliaries),
    },
    {
      claim: "A language of the same family helps more than another",
      source: "ours",
      evidence: evidenceFor(kinship),
    },
  ]);
}

export const studies: Study[] = [
  { name: "pair_matrix", at: pairMatrix, verdicts: pairVerdicts },
  { name: "pair_replication", at: pairReplication, verdicts: replicationVerdicts },
];
