/** Claims with their evidence, judged as one family, and the table lines that come of it. */
import type { Estimate, Term } from "../evaluate/estimate.ts";
import { judgeEffects } from "../evaluate/verdicts.ts";
import type { Declaration } from "../runs/experiment.ts";
import type { RunRecord } from "../runs/record.ts";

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

/** The released key of our own p-value, by the test that the papers use. */
export const P_KEY = "papers' p";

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
    "our p (sentences only)": line[P_KEY],
    seeds: line.seeds,
    steps: line.steps,
    "trained longer": line.steps === undefined ? undefined : longerRun(line),
    note: line.note,
  }));
  const filled = Object.keys(rows[0] ?? {})
    .filter((key) => rows.some((row) => row[key] !== undefined));
  return rows.map((row) => Object.fromEntries(filled.map((key) => [key, row[key]])));
}
