/** Scores on test sets drawn with replacement, and the papers' test that is made of them. */
import { mean } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { Random } from "../support/random.ts";
import { type Counts, type Metric, METRICS, type Totals, totals } from "./counts.ts";

export interface BootstrapOptions {
  /** The number of resampled test sets; 10,000 by default. */
  readonly draws?: number;
  readonly seed?: number;
}

export interface Comparison {
  /** The first system's score minus the second's. */
  readonly difference: number;
  /** One-sided, for the claim that the first is better. */
  readonly p: number;
  /** The central 95% of the resampled differences. */
  readonly interval: [number, number];
}

function sameColumn(a: readonly number[], b: readonly number[] | undefined): boolean {
  return a.length === b?.length && a.every((count, i) => count === b[i]);
}

/** The number of sentences, which must be the same ones for every system. */
export function sharedSentences(systems: readonly Counts[], metric: Metric): number {
  const sizes = new Set(systems.flatMap((counts) => Object.values(counts).map((c) => c.length)));
  if (sizes.size !== 1) {
    throw new ParselabError(`the systems were scored on ${[...sizes].join(" and ")} sentences`);
  }
  const needed = ["f1", "precision", "recall"].includes(metric) ? "gold" : "words";
  const given = Object.keys(systems[0]);
  if (!given.includes(needed) || (metric === "overlap") !== given.includes("linked")) {
    throw new ParselabError(`${metric} does not follow from ${given}`);
  }
  if (!systems.every((counts) => sameColumn(systems[0][needed], counts[needed]))) {
    throw new ParselabError("the systems were not scored on the same sentences by the same rule");
  }
  return systems[0][needed].length;
}

/** Those of a metric's columns that the counts have. */
export function columnsFor(metric: Metric, counts: Counts): string[] {
  return METRICS[metric].columns.filter((name) => name in counts);
}

/** So many columns are summed in one pass. Two systems' F1 needs five. */
const LANES = 5;

/** Columns side by side, [sentence][lane]. Reading them is the cost, so they are kept small. */
type Block = Uint16Array | Float64Array;

function interleave(columns: readonly (readonly number[])[], n: number): Block {
  const small = columns.every((column) => column.every((count) => count === (count & 0xffff)));
  const block = small ? new Uint16Array(n * LANES) : new Float64Array(n * LANES);
  for (const [lane, column] of columns.entries()) {
    for (let i = 0; i < n; i++) block[i * LANES + lane] = column[i];
  }
  return block;
}

/** Each lane's total over the drawn sentences. */
function sumBlock(block: Block, drawn: Int32Array): number[] {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let fifth = 0;
  for (let i = 0; i < drawn.length; i++) {
    const at = drawn[i] * LANES;
    first += block[at];
    second += block[at + 1];
    third += block[at + 2];
    fourth += block[at + 3];
    fifth += block[at + 4];
  }
  return [first, second, third, fourth, fifth];
}

function drawSentences(random: Random, drawn: Int32Array): void {
  for (let i = 0; i < drawn.length; i++) drawn[i] = random.below(drawn.length);
}

/** The systems' scores on each of many test sets drawn with replacement: [system][draw]. */
export function scoreDraws(
  systems: readonly Counts[],
  metric: Metric,
  { draws = 10_000, seed = 1 }: BootstrapOptions,
): Float64Array[] {
  const n = sharedSentences(systems, metric);
  // The systems share their gold counts, which are therefore summed once.
  const distinct: number[][] = [];
  const placeOf = (column: number[]): number => {
    if (!distinct.some((other) => sameColumn(column, other))) distinct.push(column);
    return distinct.findIndex((other) => other === column || sameColumn(column, other));
  };
  const places = systems.map((counts) =>
    columnsFor(metric, counts).map((name) => ({ name, place: placeOf(counts[name]) }))
  );
  const blocks: Block[] = [];
  for (let from = 0; from < distinct.length; from += LANES) {
    blocks.push(interleave(distinct.slice(from, from + LANES), n));
  }

  const random = new Random(seed, "bootstrap");
  const drawn = new Int32Array(n);
  const sums = new Float64Array(blocks.length * LANES);
  const scores = systems.map(() => new Float64Array(draws));
  for (let draw = 0; draw < draws; draw++) {
    drawSentences(random, drawn);
    for (const [b, block] of blocks.entries()) sums.set(sumBlock(block, drawn), b * LANES);
    for (const [system, own] of places.entries()) {
      const total: Totals = {};
      for (const { name, place } of own) total[name] = sums[place];
      scores[system][draw] = METRICS[metric](total);
    }
  }
  return scores;
}

/** The central 95%. */
export function central(drawn: Float64Array): [number, number] {
  const sorted = drawn.toSorted();
  const tail = Math.floor(0.05 / 2 * sorted.length);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}

/** The papers' test, of the difference between two systems' mean scores over their seeds. */
export function compareMeans(
  first: readonly Counts[],
  second: readonly Counts[],
  metric: Metric,
  options: BootstrapOptions = {},
): Comparison {
  const systems = [...first, ...second];
  const gap = (scores: number[]): number =>
    mean(scores.slice(0, first.length)) - mean(scores.slice(first.length));
  const drawn = scoreDraws(systems, metric, options);
  const differences = drawn[0].map((_, draw) => gap(drawn.map((scores) => scores[draw])));
  const difference = gap(systems.map((counts) => METRICS[metric](totals(counts))));
  // The draws centre on the observed difference δ, so chance alone must carry one past 2δ.
  const beyond = differences.filter((one) => one > 2 * difference).length;
  const p = difference > 0 ? beyond / differences.length : 1;
  return { difference, p, interval: central(differences) };
}

/**
 * The paired bootstrap of Berg-Kirkpatrick et al. 2012. It covers the choice of test sentences,
 * and not training seeds.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { loadCorpus, pairedBootstrap, scoreAttachments } from "./lib/mod.ts";
 *
 * const { test } = await loadCorpus("dependency", "ud-sample");
 * const chains = test.map((tree) => ({
 *   ...tree,
 *   words: tree.words.map((word, i) => ({ ...word, head: i })),
 * }));
 * const [right, chained] = [test, chains].map((trees) => scoreAttachments(test, trees));
 * const { interval, p } = pairedBootstrap(right, chained, "uas");
 * assert(interval[0] > 0 && p < 0.05);
 * ```
 */
export function pairedBootstrap(
  first: { readonly counts: Counts },
  second: { readonly counts: Counts },
  metric: Metric,
  options: BootstrapOptions = {},
): Comparison {
  checkOptions("pairedBootstrap", options, ["draws", "seed"]);
  return compareMeans([first.counts], [second.counts], metric, options);
}

/**
 * A 95% interval for one system's score, over the choice of test sentences.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { scoreInterval } from "./lib/mod.ts";
 *
 * const counts = { words: [10, 10, 10, 10], attached: [9, 7, 10, 6] };
 * const [low, high] = scoreInterval({ counts }, "uas");
 * assert(low < 80 && 80 < high);
 * ```
 */
export function scoreInterval(
  { counts }: { readonly counts: Counts },
  metric: Metric,
  options: BootstrapOptions = {},
): [number, number] {
  checkOptions("scoreInterval", options, ["draws", "seed"]);
  return central(scoreDraws([counts], metric, options)[0]);
}
