/** Statistics of a matrix of pairs, and the evidence that its records give on them. */
import { corpusFacts } from "../../corpora/catalogue.ts";
import { scoreDraws } from "../../evaluate/bootstrap.ts";
import { estimate, meanScore, type Seeds, type SeedVariance } from "../../evaluate/estimate.ts";
import { budgetOf, type Evidence } from "../../experiments/claims.ts";
import type { Results } from "../../experiments/experiment.ts";
import { published } from "../../experiments/published.ts";
import { seedsOf } from "../../experiments/summary.ts";
import { byTreebank } from "../../runs/joint.ts";
import type { RunRecord } from "../../runs/record.ts";
import { cut, mean, range } from "../../support/arrays.ts";
import { Random } from "../../support/random.ts";

export interface Traits {
  readonly sentences: number;
  readonly family?: string;
  readonly scheme?: string;
}

/**
 * Of changes in F1, as [tested][auxiliary]. It must be a weighted sum of the cells, and is NaN
 * where the treebanks offer no contrast.
 */
export type PairStatistic = (cells: ScoreGrid, treebanks: readonly Traits[]) => number;
type Cell = (tested: number, auxiliary: number) => boolean;

/** The mean of the cells that `wanted` accepts, never those of the diagonal. */
export function meanOf(cells: ScoreGrid, wanted: Cell): number {
  return mean(cells.flatMap((row, t) => row.filter((_, a) => a !== t && wanted(t, a))));
}

/** What is left of each cell once each language has an effect as tested and one as auxiliary. */
export function residuals(cells: ScoreGrid): ScoreGrid {
  let left = cells;
  // With no diagonal, one pass does not centre both rows and columns.
  for (let pass = 0; pass < 3; pass++) {
    const rows = left.map((_, t) => meanOf(left, (tested) => tested === t));
    left = left.map((row, t) => row.map((x) => x - rows[t]));
    const columns = left.map((_, a) => meanOf(left, (_, auxiliary) => auxiliary === a));
    left = left.map((row) => row.map((x, a) => x - columns[a]));
  }
  return left;
}

/** Three of ten, as the paper takes them. */
function extremes(treebanks: readonly Traits[], sign: 1 | -1): number[] {
  return range(treebanks.length).sort((a, b) =>
    sign * (treebanks[b].sentences - treebanks[a].sentences)
  )
    .slice(0, Math.ceil(0.3 * treebanks.length));
}

function sharing(key: "family" | "scheme", treebanks: readonly Traits[]): Cell {
  return (t, a) => treebanks[t][key] !== undefined && treebanks[t][key] === treebanks[a][key];
}

export const meanCell: PairStatistic = (cells) => meanOf(cells, () => true);

export const largeAuxiliaries: PairStatistic = (cells, treebanks) => {
  const large = extremes(treebanks, 1);
  const byRow = cells.map((_, row) =>
    meanOf(cells, (t, a) => t === row && large.includes(a)) -
    meanOf(cells, (t, a) => t === row && !large.includes(a))
  );
  return mean(byRow.filter(Number.isFinite));
};

const smallGainers: PairStatistic = (cells, treebanks) => {
  const small = extremes(treebanks, -1);
  return meanOf(cells, (t) => small.includes(t)) - meanOf(cells, (t) => !small.includes(t));
};

const schemeOverFamily: PairStatistic = (cells, treebanks) => {
  const [scheme, family] = [sharing("scheme", treebanks), sharing("family", treebanks)];
  const left = residuals(cells);
  return meanOf(left, (t, a) => scheme(t, a) && !family(t, a)) -
    meanOf(left, (t, a) => family(t, a) && !scheme(t, a));
};

export const kinship: PairStatistic = (cells, treebanks) => {
  const areKin = sharing("family", treebanks);
  const left = residuals(cells);
  return meanOf(left, areKin) - meanOf(left, (t, a) => !areKin(t, a));
};

export const PAIR_CLAIMS: Record<string, PairStatistic> = {
  "The largest treebanks are better auxiliaries than the rest": largeAuxiliaries,
  "The smallest treebanks gain more than the rest": smallGainers,
  "A shared scheme helps more than a shared family": schemeOverFamily,
};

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

/** [language][system] */
export type ScoreGrid = number[][];

const DRAWS = 4000;

export function meanGrid(systems: readonly (readonly Seeds[])[]): ScoreGrid {
  return systems.map((row) => row.map((seeds) => meanScore(seeds, "f1")));
}

/** Mean F1 with seeds and sentences drawn again. The systems of a language share its sentences. */
export function drawnGrids(systems: readonly (readonly Seeds[])[]): ScoreGrid[] {
  const byLanguage = systems.map((row, language) => {
    const random = new Random("seeds", language);
    const drawn = scoreDraws(row.flat(), "f1", { draws: DRAWS, seed: language });
    const bySystem = cut(drawn, row.map(({ length }) => length));
    return range(DRAWS).map((draw) =>
      bySystem.map((seeds) => mean(seeds.map(() => seeds[random.below(seeds.length)][draw])))
    );
  });
  return range(DRAWS).map((draw) => byLanguage.map((draws) => draws[draw]));
}
