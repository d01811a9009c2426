/** Kitaev et al.'s Table 3, from the records of `pair_matrix`. */
import { judge, kit, type Results, type RunRecord } from "../../mod.ts";

/** A tested language. All scores are dev F1, and are absent where their runs are. */
interface Line {
  readonly corpus: string;
  readonly language: string;
  /** Its mean over seeds. */
  readonly alone?: number;
  /** By auxiliary: the pair's score less `alone`. */
  readonly cells: (number | undefined)[];
  /** Of its row and of its column, without the diagonal. */
  readonly gains?: number;
  readonly gives?: number;
  /** A cell no larger than this is within the noise of seeds: two standard errors. */
  readonly noise?: number;
  /** Its largest cell. `p` is one-sided; `corrected` allows for having picked the largest. */
  readonly best?: { auxiliary: string; change: number; p: number; corrected: number };
}

export interface PairTable {
  readonly languages: Line[];
  /** One pair's cells at the usual budget, and at three times that. */
  readonly pilot: { corpus: string; steps: number; alone: number; paired: number }[];
  readonly verdicts: kit.VerdictLine[];
}

/** The row of one treebank or of a pair, at a multiple of the usual updates. */
export function rowOf(ids: readonly string[], budget: 1 | 3 = 1): string {
  return (budget === 3 ? "thrice-" : "") + [...new Set(ids)].join("+");
}

/** A cell's runs, with the tested language's scores. A pair has one row, in either order. */
function runsOf(results: Results, tested: string, auxiliary: string, budget?: 1 | 3): RunRecord[] {
  const rows = new Set([rowOf([tested, auxiliary], budget), rowOf([auxiliary, tested], budget)]);
  return [...rows].flatMap((row) => kit.seedsOf(results, row, tested));
}

/** The treebanks, and each cell's runs and their counts, as [tested][auxiliary]. */
export function matrixOf(
  results: Results,
  split: "dev" | "test",
): { ids: string[]; runs: RunRecord[][][]; systems: kit.Seeds[][] } {
  const ids = (results.declared ?? []).filter((row) => kit.corpusFacts(row));
  const runs = ids.map((tested) => ids.map((auxiliary) => runsOf(results, tested, auxiliary)));
  const systems = runs.map((row) => row.map((seeds) => seeds.map((run) => run[split]!.counts)));
  return { ids, runs, systems };
}

/** [tested][auxiliary] */
export type ScoreGrid = number[][];

/** Each score less its language's score alone. */
export function changes(grid: ScoreGrid): ScoreGrid {
  return grid.map((row, t) => row.map((x) => x - row[t]));
}

function pilotOf(results: Results, ids: string[]): PairTable["pilot"] {
  const pair = ids.filter((id) => runsOf(results, id, id, 3).length > 0);
  return pair.flatMap((corpus, i) =>
    ([1, 3] as const).flatMap((budget) => {
      const [[alone], [paired]] = [corpus, pair[1 - i]]
        .map((id) => runsOf(results, corpus, id, budget));
      if (!alone || !paired) return [];
      const { steps, dev } = alone;
      return { corpus, steps, alone: dev.scores.f1, paired: paired.dev.scores.f1 };
    })
  );
}

const DRAWS = 4000;

/** A language's cells, with seeds and sentences drawn again. Its systems share their sentences. */
function drawnRows(row: readonly kit.Seeds[], t: number): number[][] {
  const random = new kit.Random("seeds", t);
  const drawn = kit.scoreDraws(row.flat(), "f1", { draws: DRAWS, seed: t });
  const bySystem = kit.cut(drawn, row.map(({ length }) => length));
  return kit.range(DRAWS).map((draw) => {
    const scores = bySystem
      .map((seeds) => kit.mean(seeds.map(() => seeds[random.below(seeds.length)][draw])));
    return scores.map((x) => x - scores[t]);
  });
}

/** Under the null, a cell's draws centre on it; the largest is compared with the largest of those. */
export function bestOfRow(
  row: number[],
  t: number,
  drawn: number[][],
): { at: number; p: number; corrected: number } {
  const at = kit.argMax(row, (a) => a !== t);
  const others = kit.range(row.length).filter((a) => a !== t);
  const chance = (among: number[]): number =>
    row[at] <= 0
      ? 1
      : kit.mean(drawn.map((draw) => Number(among.some((a) => draw[a] - row[a] > row[at]))));
  return { at, p: chance([at]), corrected: chance(others) };
}

/**
 * Kitaev et al.'s Table 3 and its verdicts, from the results of `pair_matrix`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { pairTable, runExperiment } from "./lib/mod.ts";
 *
 * const { languages } = pairTable(await runExperiment("pair_matrix", { scale: "compact" }));
 * const french = languages.find(({ language }) => language === "French");
 * assert.equal(french?.best?.auxiliary, "es-ancora");
 * ```
 */
export function pairTable(results: Results): PairTable {
  const { ids, runs, systems } = matrixOf(results, "dev");
  // A missing run is NaN, and so is all that is computed from it.
  const scores = systems.map((row) => row.map((seeds) => kit.meanScore(seeds, "f1")));
  const cells = changes(scores);
  const known = (x: number): number | undefined => Number.isFinite(x) ? x : undefined;

  // Three seeds estimate a spread badly, so none is taken as less than that of all the languages.
  const alone = runs.map((row, t) => row[t].map(({ dev }) => dev.scores.f1));
  const pooled = kit.mean(alone.filter(({ length }) => length > 1).map(kit.variance));
  const spreads = alone.map((own) =>
    Math.sqrt(Math.max(pooled, own.length > 1 ? kit.variance(own) : 0))
  );

  const complete = cells.flat().concat(spreads).every(Number.isFinite);
  const languages = ids.map((corpus, t): Line => {
    const best = complete ? bestOfRow(cells[t], t, drawnRows(systems[t], t)) : undefined;
    return {
      corpus,
      language: kit.corpusFacts(corpus)!.language,
      alone: known(scores[t][t]),
      cells: cells[t].map(known),
      gains: known(kit.sum(cells[t]) / (ids.length - 1)),
      gives: known(kit.sum(cells.map((row) => row[t])) / (ids.length - 1)),
      noise: known(2 * spreads[t] * Math.sqrt(1 + 1 / alone[t].length)),
      best: best &&
        {
          auxiliary: ids[best.at],
          change: cells[t][best.at],
          p: best.p,
          corrected: best.corrected,
        },
    };
  });
  return { languages, pilot: pilotOf(results, ids), verdicts: judge(results) };
}
