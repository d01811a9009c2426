/** The verdicts on an experiment's claims, which are judged as one family, from its records alone. */
import { compareMeans } from "../evaluate/bootstrap.ts";
import type { Counts } from "../evaluate/counts.ts";
import { type Estimate, estimate, type Seeds, type Term } from "../evaluate/estimate.ts";
import { judgeEffects } from "../evaluate/verdicts.ts";
import type { RunRecord } from "../runs/record.ts";
import { ParselabError } from "../support/errors.ts";
import type { Declaration, Results, Rivals, Threshold } from "./experiment.ts";
import { lenderOf, pool, type Pooled } from "./summary.ts";

export type VerdictLine = Record<string, string | number | undefined>;

export interface Evidence extends Estimate {
  /** The budget that the verdict is about: one side's, and then the other's. */
  readonly seeds?: string;
  readonly steps?: string;
}

export interface Question extends Declaration {
  /** Absent while a run that it needs has no record. */
  readonly evidence?: Evidence;
  /** Set if it is asked again, of runs with more training. */
  readonly again?: { readonly evidence?: Evidence };
}

/** The seeds and steps of the terms that are added, and then of those that are taken away. */
export function budgetOf(
  terms: readonly (Term & { runs: readonly RunRecord[] })[],
): Pick<Evidence, "seeds" | "steps"> {
  const sides = [1, -1].map((sign) => terms.filter(({ weight }) => Math.sign(weight) === sign));
  const describe = (of: (term: typeof terms[number]) => number[]): string | undefined => {
    const values = sides.map((side) => [...new Set(side.flatMap(of))].sort((a, b) => a - b));
    if (values.some(({ length }) => length === 0)) return;
    return values.map((side) => side.join(" or ")).join(" and ");
  };
  return {
    seeds: describe(({ seeds }) => [seeds.length]),
    steps: describe(({ runs }) => runs.map(({ steps }) => steps)),
  };
}

function noteOn({ afterResults, evidence }: Question): { note?: string } {
  const notes = [];
  if (afterResults) notes.push("claimed after its results were seen");
  if (evidence?.coversSeeds === false) notes.push("the interval leaves out seeds");
  return notes.length > 0 ? { note: notes.join("; ") } : {};
}

/** Those without evidence still count in Holm's correction. */
function judgeFamily(questions: readonly Question[]): VerdictLine[] {
  const ready = questions.filter(({ evidence }) => evidence);
  const effects = ready.map(({ evidence, published }) => ({ ...evidence!, published }));
  const verdicts = judgeEffects(effects, questions.length);
  return questions.map((question) => {
    const { claim, source, published, evidence } = question;
    const declared = { claim, ...source && { source }, published };
    if (!evidence) return { ...declared, verdict: "not run", ...noteOn(question) };
    const { verdict, difference, interval, detectable } = verdicts[ready.indexOf(question)];
    const [low, high] = interval;
    const { seeds, steps } = evidence;
    const judged = { verdict, ours: difference, low, high, detectable, seeds, steps };
    return { ...declared, ...judged, ...noteOn(question) };
  });
}

/** A line for each question. Those that are asked again of longer runs are a family of their own. */
export function verdictLines(questions: readonly Question[]): VerdictLine[] {
  const repeated = questions.filter(({ again }) => again);
  const answers = judgeFamily(repeated.map((one) => ({ ...one, evidence: one.again!.evidence })));
  return judgeFamily(questions).map((line, k) => {
    const longer = answers[repeated.indexOf(questions[k])];
    if (!longer) return line;
    return {
      ...line,
      longer: longer.verdict,
      longer_steps: longer.steps,
      longer_ours: longer.ours,
      longer_low: longer.low,
      longer_high: longer.high,
    };
  });
}

function withInterval(...values: VerdictLine[string][]): string {
  const [ours, low, high] = values.map((x) => Number(x).toFixed(2));
  return `${ours} (${low} to ${high})`;
}

function longerRun(line: VerdictLine): string {
  if (line.longer_ours === undefined) return "not run";
  const effect = withInterval(line.longer_ours, line.longer_low, line.longer_high);
  return `${line.longer} at ${line.longer_steps} steps: ${effect}`;
}

/**
 * The lines of `judge`, `jointTable` or `pairTable` as a reader wants them, for `table`: under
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
  const rows = lines.map((line): VerdictLine => ({
    claim: line.claim,
    source: line.source,
    published: line.published,
    verdict: line.verdict,
    ours: line.ours,
    low: line.low,
    high: line.high,
    detectable: line.detectable,
    "our p (sentences only)": line["papers' p"],
    seeds: line.seeds,
    steps: line.steps,
    "trained longer": line.steps === undefined ? undefined : longerRun(line),
    note: line.note,
  }));
  const filled = Object.keys(rows[0] ?? {})
    .filter((key) => rows.some((row) => row[key] !== undefined));
  return rows.map((row) => Object.fromEntries(filled.map((key) => [key, row[key]])));
}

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
    return {
      ...line,
      "papers' p": sentencesP(testCounts(better), testCounts(worse), better.metric),
    };
  });
}
