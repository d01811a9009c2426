/** Claims, and their verdicts. An experiment's are judged as one family, from its records alone. */
import { compareMeans } from "../evaluate/bootstrap.ts";
import type { Metric } from "../evaluate/counts.ts";
import {
  type Estimate,
  estimate,
  judgeEffects,
  type Seeds,
  type Term,
} from "../evaluate/estimate.ts";
import type { RunRecord } from "../runs/record.ts";
import { ParselabError } from "../support/errors.ts";
import type { Results } from "./experiment.ts";
import { lenderOf, pool, type Pooled } from "./summary.ts";

/** That one row scores above another on the test set. */
export interface Rivals {
  readonly better: string;
  readonly worse: string;
}

/** That any other effect is above zero. It gives nothing while a run that it needs is missing. */
export type Effect = (results: Results) => Evidence | undefined;

export type Contrast = Rivals | (Partial<Rivals> & { readonly effect: Effect });

export type Claim = Contrast & {
  /** In words that can be read alone. */
  readonly claim: string;
  /** By which prose links to it. */
  readonly id?: string;
  /** The paper that it belongs under, and whether that paper makes it. */
  readonly paper?: string;
  readonly source?: "paper" | "ours" | "ours, after the paper";
  /** In words, as "test F1" and "MASC (English)". */
  readonly score?: string;
  readonly corpus?: string;
  /** The effect that the paper reports, if it gives one. */
  readonly published?: number;
  /** Set if the claim was made once its results had been seen. Its verdict then says so. */
  readonly afterResults?: boolean;
  /** The id of a later claim, whose runs were made to settle this one. That verdict counts. */
  readonly firstRoundOf?: string;
  /** The same contrast with more training, which shows whether that changes the verdict. */
  readonly longer?: Contrast;
};

export interface Evidence extends Estimate {
  /** The budget that the verdict is about: one side's, and then the other's. */
  readonly seeds?: string;
  readonly steps?: string;
}

/** A mean score in a sum, and the training runs behind it. */
export type RunsTerm = Term & { readonly runs?: readonly RunRecord[] };

/** The evidence on a weighted sum of mean scores. A term with one seed borrows the other rows' spread. */
export function weigh(
  results: Results,
  terms: readonly RunsTerm[],
  metric: Metric,
  split: "dev" | "test" = "test",
): Evidence | undefined {
  const isMissing = ({ seeds, weight }: Term): boolean => seeds.length === 0 || isNaN(weight);
  if (terms.length === 0 || terms.some(isMissing)) return;
  const sides = [1, -1].map((sign) => terms.filter(({ weight }) => Math.sign(weight) === sign));
  const describe = (of: (term: RunsTerm) => number[]): string | undefined => {
    const values = sides.map((side) => [...new Set(side.flatMap(of))].sort((a, b) => a - b));
    if (values.some(({ length }) => length === 0)) return;
    return values.map((side) => side.join(" or ")).join(" and ");
  };
  return {
    ...estimate(terms, metric, lenderOf(pool(results), metric, split)),
    seeds: describe(({ seeds }) => [seeds.length]),
    steps: describe(({ runs = [] }) => runs.map(({ steps }) => steps)),
  };
}

function testCounts({ seeds, test }: Pooled): Seeds {
  if (test.length === seeds.length) return test.map(({ counts }) => counts);
  throw new ParselabError("verdicts need a test set, since the dev set picked the models");
}

function evidenceOn(contrast: Contrast, results: Results): Evidence | undefined {
  if ("effect" in contrast) return contrast.effect(results);
  const pooled = pool(results);
  const [better, worse] = [pooled.get(contrast.better), pooled.get(contrast.worse)];
  if (!better || !worse) return;
  const terms = [better, worse].map((side, k) => (
    { row: side.row, weight: k === 0 ? 1 : -1, seeds: testCounts(side), runs: side.runs }
  ));
  return weigh(results, terms, better.metric);
}

export type VerdictLine = Record<string, string | number | undefined>;

/** Those without evidence still count in Holm's correction. */
function judgeFamily(
  claims: readonly Claim[],
  evidence: readonly (Evidence | undefined)[],
): VerdictLine[] {
  const ready = [...claims.keys()].filter((k) => evidence[k]);
  const effects = ready.map((k) => ({ ...evidence[k]!, published: claims[k].published }));
  const verdicts = judgeEffects(effects, claims.length);
  return claims.map(({ afterResults }, k) => {
    const notes = [
      afterResults && "claimed after its results were seen",
      evidence[k]?.coversSeeds === false && "the interval leaves out seeds",
    ].filter(Boolean);
    const noted = notes.length > 0 && { note: notes.join("; ") };
    if (!evidence[k]) return { verdict: "not run", ...noted };
    const { verdict, difference, interval: [low, high], detectable } = verdicts[ready.indexOf(k)];
    const { seeds, steps } = evidence[k];
    return { verdict, ours: difference, low, high, detectable, seeds, steps, ...noted };
  });
}

/** `judge`, without the p-values, whose bootstrap takes most of its time. */
export function verdictLines(results: Results): VerdictLine[] {
  const { claims } = results;
  const judged = judgeFamily(claims, claims.map((claim) => evidenceOn(claim, results)));
  // Those that are asked again of longer runs are a family of their own.
  const repeated = claims.filter(({ longer }) => longer);
  const again = judgeFamily(repeated, repeated.map(({ longer }) => evidenceOn(longer!, results)));
  return claims.map((one, k) => {
    const { id, claim, paper, source, score, corpus, firstRoundOf, published } = one;
    const named = { id, claim, paper, source, score, corpus, first_round_of: firstRoundOf };
    const longer = again[repeated.indexOf(one)];
    return {
      ...Object.fromEntries(Object.entries(named).filter(([, value]) => value)),
      published,
      ...judged[k],
      ...longer && {
        longer: longer.verdict,
        longer_steps: longer.steps,
        longer_ours: longer.ours,
        longer_low: longer.low,
        longer_high: longer.high,
      },
    };
  });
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
  return verdictLines(results).map((line, k) => {
    const claim = results.claims[k];
    if ("effect" in claim || line.verdict === "not run") return line;
    const [better, worse] = [pooled.get(claim.better)!, pooled.get(claim.worse)!];
    return {
      ...line,
      "papers' p": sentencesP(testCounts(better), testCounts(worse), better.metric),
    };
  });
}

function longerRun(line: VerdictLine): VerdictLine[string] {
  if (line.longer_ours === undefined) return line.longer;
  const [ours, low, high] = [line.longer_ours, line.longer_low, line.longer_high]
    .map((x) => Number(x).toFixed(2));
  return `${line.longer} at ${line.longer_steps} steps: ${ours} (${low} to ${high})`;
}

/**
 * The lines of `judge` as a reader wants them, for `table`: under
 * headings that say what they hold, and without the columns that are empty.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { judge, runExperiment, table, verdictRows } from "./lib/mod.ts";
 *
 * const rows = verdictRows(judge(await runExperiment("across_papers", { scale: "compact" })));
 * assert.match((await table(rows)).toMarkdown(), /our p \\?\(sentences only/);
 * ```
 */
export function verdictRows(lines: readonly VerdictLine[]): VerdictLine[] {
  const varies = (key: string): boolean => lines.some((line) => line[key] !== lines[0][key]);
  const rows = lines.map((line): VerdictLine => ({
    claim: line.first_round_of ? `${line.claim} (first round)` : line.claim,
    source: line.source,
    score: varies("score") ? line.score : undefined,
    published: line.published,
    verdict: line.verdict,
    ours: line.ours,
    low: line.low,
    high: line.high,
    detectable: line.detectable,
    "our p (sentences only)": line["papers' p"],
    seeds: line.seeds,
    steps: line.steps,
    "trained longer": longerRun(line),
    note: line.note,
  }));
  const filled = Object.keys(rows[0] ?? {})
    .filter((key) => rows.some((row) => row[key] !== undefined));
  return rows.map((row) => Object.fromEntries(filled.map((key) => [key, row[key]])));
}
