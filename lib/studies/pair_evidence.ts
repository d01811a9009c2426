/** The records of a matrix of pairs, and the evidence that they give on a statistic of it. */
import { corpusFacts } from "../corpora/catalogue.ts";
import { estimate, type Seeds, type SeedVariance } from "../evaluate/estimate.ts";
import type { ScoreGrid } from "../evaluate/grids.ts";
import type { Results } from "../runs/experiment.ts";
import { byTreebank } from "../runs/joint.ts";
import type { RunRecord } from "../runs/record.ts";
import { budgetOf, type Evidence } from "./claims.ts";
import type { PairStatistic } from "./pair_claims.ts";
import { seedsOf } from "./pool.ts";
import { published } from "./published.ts";

/** Each score less its language's score alone. */
export function changes(grid: ScoreGrid): ScoreGrid {
  return grid.map((row, t) => row.map((x) => x - row[t]));
}

export function pairRuns(
  results: Results,
  prefix: string,
  tested: string,
  auxiliary: string,
): RunRecord[] {
  const names = tested === auxiliary
    ? [tested]
    : [`${tested}+${auxiliary}`, `${auxiliary}+${tested}`];
  return names.flatMap((name) => seedsOf(results, prefix + name)).flatMap(byTreebank)
    .filter(({ spec }) => spec.corpus === tested);
}

/** A statistic of the paper's own matrix, if that shows the effect. */
export function publishedEffect(of: PairStatistic): number | undefined {
  const { rows } = published("kitaev-3");
  const cells = rows.map((row) => rows.map(({ tested }) => Number(row[tested!])));
  const effect = of(cells, rows.map(({ sentences }) => ({ sentences: Number(sentences) })));
  return effect > 0 ? effect : undefined;
}

/** The treebanks, and each cell's runs and their counts, as [tested][auxiliary]. */
interface Matrix {
  readonly ids: string[];
  readonly runs: RunRecord[][][];
  readonly systems: Seeds[][];
}

export function matrixOf(results: Results, split: "dev" | "test"): Matrix {
  const ids = (results.declared ?? []).filter((row) => corpusFacts(row));
  const runs = ids.map((tested) =>
    ids.map((auxiliary) => pairRuns(results, "", tested, auxiliary))
  );
  const systems = runs.map((row) => row.map((seeds) => seeds.map((run) => run[split]!.counts)));
  return { ids, runs, systems };
}

/** @param borrowed the seed variance of a cell that has one seed */
export function evidenceIn(
  { ids, runs, systems }: Matrix,
  borrowed?: SeedVariance,
): (of: PairStatistic) => Evidence | undefined {
  const complete = ids.length > 0 && runs.flat().every(({ length }) => length > 0);
  const traits = ids.map((id, t) => {
    const { family, scheme } = corpusFacts(id)!;
    return { family, scheme, sentences: runs[t][t][0]?.treebanks?.[0].sentences.train ?? NaN };
  });
  // A score's weight is the statistic of a matrix in which that score alone is 1.
  const weightOf = (of: PairStatistic, t: number, a: number): number => {
    const unit = ids.map((_, i) => ids.map((_, j) => Number(i === t && j === a)));
    return of(changes(unit), traits);
  };
  return (of) => {
    if (!complete) return;
    const terms = ids.flatMap((tested, t) =>
      ids.map((auxiliary, a) => ({
        row: [tested, auxiliary].sort().join("+"),
        testSet: tested,
        weight: weightOf(of, t, a),
        seeds: systems[t][a],
        runs: runs[t][a],
      }))
    );
    if (terms.some(({ weight }) => Number.isNaN(weight))) return;
    return { ...estimate(terms, "f1", borrowed), ...budgetOf(terms) };
  };
}
