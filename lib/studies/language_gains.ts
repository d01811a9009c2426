/** What one system gains over another in test F1, as a mean over languages. */
import { estimate, type Seeds } from "../evaluate/estimate.ts";
import type { Results } from "../runs/experiment.ts";
import { byTreebank } from "../runs/joint.ts";
import type { RunRecord } from "../runs/record.ts";
import { budgetOf, type Evidence } from "./claims.ts";
import { lenderOf, pool, seedsOf } from "./pool.ts";

/** A system, as the row that parses each treebank. A joint model has one row for all. */
export type System = (corpus: string) => string;

/** A record for each seed, with this treebank's scores alone. */
export function runsOn(results: Results, system: System, corpus: string): RunRecord[] {
  return seedsOf(results, system(corpus)).flatMap(byTreebank)
    .filter(({ spec }) => spec.corpus === corpus);
}

export function testCounts(runs: readonly RunRecord[]): Seeds {
  return runs.map(({ test }) => test!.counts);
}

/** It gives nothing while a system has no record in one of the languages. */
export type MeanGain = (
  better: System,
  worse: System,
  corpora: readonly string[],
) => Evidence | undefined;

export function meanGainIn(results: Results): MeanGain {
  const borrowed = lenderOf(pool(results))("f1", "test");
  return (better, worse, corpora) => {
    const terms = corpora.flatMap((corpus) =>
      [better, worse].map((system) => {
        const runs = runsOn(results, system, corpus);
        const weight = (system === better ? 1 : -1) / corpora.length;
        return { row: system(corpus), testSet: corpus, weight, seeds: testCounts(runs), runs };
      })
    );
    if (terms.length === 0 || terms.some(({ runs }) => runs.length === 0)) return;
    return { ...estimate(terms, "f1", borrowed), ...budgetOf(terms) };
  };
}
