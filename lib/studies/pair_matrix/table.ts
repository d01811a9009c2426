/** Kitaev et al.'s Table 3 and its verdicts, from the records of `pair_matrix`. */
import { corpusFacts } from "../../corpora/catalogue.ts";
import { pooledVariance } from "../../evaluate/estimate.ts";
import { type VerdictLine, verdictLines } from "../../experiments/claims.ts";
import type { Results } from "../../experiments/experiment.ts";
import { argMax, mean, range, sum, variance } from "../../support/arrays.ts";
import {
  changes,
  drawnGrids,
  evidenceIn,
  matrixOf,
  meanCell,
  meanGrid,
  PAIR_CLAIMS,
  pairRuns,
  publishedEffect,
} from "./statistics.ts";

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
  readonly verdicts: VerdictLine[];
}

function pilotOf(results: Results): PairTable["pilot"] {
  const ids =
    results.declared?.map((row) => /^thrice-(.+)\+(.+)/.exec(row)?.slice(1)).find(Boolean) ?? [];
  return ids.flatMap((corpus, i) =>
    ["", "thrice-"].flatMap((prefix) => {
      const [[alone], [paired]] = [corpus, ids[1 - i]].map((id) =>
        pairRuns(results, prefix, corpus, id)
      );
      if (!alone || !paired) return [];
      return {
        corpus,
        steps: alone.steps,
        alone: alone.dev.scores.f1,
        paired: paired.dev.scores.f1,
      };
    })
  );
}

/** Under the null, a cell's draws centre on it; the largest is compared with the largest of those. */
export function bestOfRow(
  row: number[],
  t: number,
  drawn: number[][],
): { at: number; p: number; corrected: number } {
  const at = argMax(row, (a) => a !== t);
  const others = range(row.length).filter((a) => a !== t);
  const chance = (among: number[]): number =>
    row[at] <= 0
      ? 1
      : mean(drawn.map((draw) => Number(among.some((a) => draw[a] - row[a] > row[at]))));
  return { at, p: chance([at]), corrected: chance(others) };
}

export function pairVerdicts(results: Results): VerdictLine[] {
  const matrix = matrixOf(results, "dev");
  const evidenceFor = evidenceIn(matrix, pooledVariance(matrix.systems.flat(), "f1"));
  return verdictLines([
    ...Object.entries(PAIR_CLAIMS).map(([claim, of]) => ({
      claim,
      source: "paper" as const,
      published: publishedEffect(of),
      evidence: evidenceFor(of),
    })),
    {
      claim: "A second language helps, on average",
      source: "ours",
      afterResults: true,
      evidence: evidenceFor(meanCell),
    },
  ]);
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
  const scores = meanGrid(systems);
  const cells = changes(scores);
  const known = (x: number): number | undefined => Number.isFinite(x) ? x : undefined;

  // Three seeds estimate a spread badly, so none is taken as less than that of all the languages.
  const alone = runs.map((row, t) => row[t].map(({ dev }) => dev.scores.f1));
  const pooled = mean(alone.filter(({ length }) => length > 1).map(variance));
  const spreads = alone.map((own) =>
    Math.sqrt(Math.max(pooled, own.length > 1 ? variance(own) : 0))
  );

  const complete = cells.flat().concat(spreads).every(Number.isFinite);
  const drawn = complete ? drawnGrids(systems).map(changes) : [];
  const languages = ids.map((corpus, t): Line => {
    const best = complete ? bestOfRow(cells[t], t, drawn.map((grid) => grid[t])) : undefined;
    return {
      corpus,
      language: corpusFacts(corpus)!.language,
      alone: known(scores[t][t]),
      cells: cells[t].map(known),
      gains: known(sum(cells[t]) / (ids.length - 1)),
      gives: known(sum(cells.map((row) => row[t])) / (ids.length - 1)),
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
  return { languages, pilot: pilotOf(results), verdicts: pairVerdicts(results) };
}
