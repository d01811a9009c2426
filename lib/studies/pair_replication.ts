/**
 * Kitaev et al.'s Table 3 again, to test what `pair_matrix` suggested: with a fresh seed, in one
 * precision, and on the test sets, which that study does not score.
 */
import type { Scale } from "../models/presets.ts";
import type { DeclaredRun, Experiment, Results } from "../runs/experiment.ts";
import { type VerdictLine, verdictLines } from "./claims.ts";
import { modelOf, pairsOf, treebanksAt } from "./languages.ts";
import { kinship, largeAuxiliaries, meanCell } from "./pair_claims.ts";
import { evidenceIn, matrixOf, publishedEffect } from "./pair_evidence.ts";
import { lenderOf, pool } from "./pool.ts";
import { seeded } from "./rows.ts";

const FRESH_SEED = 4;

function fresh({ row, spec }: DeclaredRun): DeclaredRun {
  const training = { ...spec.training, bfloat16: false };
  return { row, spec: { ...spec, training, seed: FRESH_SEED } };
}

export function pairReplication(scale: Scale): Experiment {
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
