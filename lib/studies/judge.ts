/** The verdicts on an experiment's claims: a pure function of its records. */
import { compareMeans } from "../evaluate/bootstrap.ts";
import type { Counts } from "../evaluate/counts.ts";
import { estimate, type Seeds } from "../evaluate/estimate.ts";
import type { Results, Rivals, Threshold } from "../runs/experiment.ts";
import { ParselabError } from "../support/errors.ts";
import { budgetOf, type Evidence, P_KEY, type VerdictLine, verdictLines } from "./claims.ts";
import { lenderOf, pool, type Pooled } from "./pool.ts";

function testCounts({ seeds, test }: Pooled): Seeds {
  if (test.length === seeds.length) return test.map(({ counts }) => counts);
  throw new ParselabError("verdicts need a test set, since the dev set picked the models");
}

function upTo(longest: number, counts: Counts): Counts {
  const short = (_: number, i: number): boolean => counts.length[i] <= longest;
  return Object.fromEntries(Object.entries(counts).map(([name, all]) => [name, all.filter(short)]));
}

/** `judge`, without the p-values, whose bootstrap takes most of its time. */
export function rowVerdicts(results: Results): VerdictLine[] {
  const pooled = pool(results);
  const borrow = lenderOf(pooled);
  const difference = ({ better, worse }: Rivals): Evidence | undefined => {
    const [first, second] = [pooled.get(better), pooled.get(worse)];
    if (!first || !second) return;
    const terms = [
      { row: better, weight: 1, seeds: testCounts(first), runs: first.runs },
      { row: worse, weight: -1, seeds: testCounts(second), runs: second.runs },
    ];
    return { ...estimate(terms, first.metric, borrow(first.metric, "test")), ...budgetOf(terms) };
  };
  const excess = ({ row, above, longest }: Threshold): Evidence | undefined => {
    const own = pooled.get(row);
    if (!own) return;
    const seeds = testCounts(own).map((counts) => upTo(longest, counts));
    const score = estimate([{ row, weight: 1, seeds }], own.metric, borrow(own.metric, "test"));
    return { ...score, value: score.value - above };
  };

  const { claims, thresholds = [] } = results;
  return verdictLines([
    ...claims.map((claim) => ({
      ...claim,
      evidence: difference(claim),
      again: claim.longer && { evidence: difference(claim.longer) },
    })),
    ...thresholds.map((threshold) => ({ ...threshold, evidence: excess(threshold) })),
  ]);
}

const DRAWS = 10_000;

/** The papers' one-sided test, of the means over all seeds. No bootstrap shows a p of 0. */
export function sentencesP(better: Seeds, worse: Seeds, metric: Pooled["metric"]): number {
  return Math.max(compareMeans(better, worse, metric, { draws: DRAWS }).p, 1 / DRAWS);
}

/**
 * A line for each claim of the experiment, with its verdict on the test set; see docs/runs.md.
 * The key "papers' p" holds our own p by the papers' test, which covers sentences and not seeds.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { judge, runExperiment } from "./lib/mod.ts";
 *
 * const [first] = judge(await runExperiment("across_papers", { scale: "compact" }));
 * assert.equal(first.claim, "Word ordering helps the span parser");
 * assert.equal(first.verdict, "holds");
 * assert(Number(first.low) > 0);
 * ```
 */
export function judge(results: Results): VerdictLine[] {
  const pooled = pool(results);
  return rowVerdicts(results).map((line, k) => {
    const claim = results.claims[k];
    if (!claim || line.verdict === "not run") return line;
    const [better, worse] = [pooled.get(claim.better)!, pooled.get(claim.worse)!];
    return { ...line, [P_KEY]: sentencesP(testCounts(better), testCounts(worse), better.metric) };
  });
}
