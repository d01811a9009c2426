/** What Kitaev et al. read from their Table 3, each as a statistic of such a matrix. */
import type { ScoreGrid } from "../evaluate/grids.ts";
import { mean, range } from "../support/arrays.ts";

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
