/**
 * A weighted sum of mean scores, such as one row's less another's, and its standard error over
 * test sentences and training seeds; and verdicts on claims that it is above zero. docs/runs.md
 * gives the method and how well it is calibrated.
 */
import jStat from "npm:jstat@1.9.6";
import { mean, range, startsOf, sum, variance } from "../support/arrays.ts";
import { columnsFor, sharedSentences } from "./bootstrap.ts";
import { type Counts, type Metric, METRICS, scoresOf, totals } from "./counts.ts";

/** One system's counts on the same sentences, for each of its seeds. */
export type Seeds = readonly Counts[];

export function meanScore(seeds: Seeds, metric: Metric): number {
  return mean(seeds.map((counts) => scoresOf(counts, metric)[metric]));
}

export interface Term {
  /** Terms of one row are the same runs, scored on different test sets. */
  readonly row: string;
  /** Terms of one test set share its sentences. It needs no name if there is only one. */
  readonly testSet?: string;
  readonly weight: number;
  readonly seeds: Seeds;
}

export interface SeedVariance {
  /** Of the score, from seed to seed. */
  readonly total: number;
  /** The part of it that comes of seeds erring on different sentences. */
  readonly ofSentences: number;
  readonly freedom: number;
}

export interface Estimate {
  readonly value: number;
  readonly standardError: number;
  readonly freedom: number;
  /** False if some row had one seed, and no variance to borrow. */
  readonly coversSeeds: boolean;
}

/** A score, and each sentence's pull on it. The squared pulls sum to its variance over sentences. */
interface Jackknifed {
  readonly score: number;
  readonly pulls: readonly number[];
}

function jackknife(counts: Counts, metric: Metric): Jackknifed {
  const all = totals(counts);
  const names = columnsFor(metric, counts);
  const n = counts[names[0]].length;
  const rest = { ...all };
  const without = range(n).map((i) => {
    for (const name of names) rest[name] = all[name] - counts[name][i];
    return METRICS[metric](rest);
  });
  const centre = mean(without);
  const scale = Math.sqrt((n - 1) / n);
  return { score: METRICS[metric](all), pulls: without.map((x) => scale * (centre - x)) };
}

function meanPulls(runs: readonly Jackknifed[]): number[] {
  return runs[0].pulls.map((_, i) => mean(runs.map(({ pulls }) => pulls[i])));
}

function varianceAmong(runs: readonly Jackknifed[]): SeedVariance {
  const centre = meanPulls(runs);
  const freedom = runs.length - 1;
  const squares = runs.map(({ pulls }) => sum(pulls.map((x, i) => (x - centre[i]) ** 2)));
  const total = variance(runs.map(({ score }) => score));
  return { total, ofSentences: sum(squares) / freedom, freedom };
}

/** The variance of those rows that have several seeds, pooled, for a row with one to borrow. */
export function pooledVariance(rows: readonly Seeds[], metric: Metric): SeedVariance | undefined {
  const measured = rows.filter((seeds) => seeds.length > 1)
    .map((seeds) => varianceAmong(seeds.map((counts) => jackknife(counts, metric))));
  const freedom = sum(measured.map((one) => one.freedom));
  if (freedom === 0) return;
  const pooled = (part: keyof SeedVariance): number =>
    sum(measured.map((one) => one.freedom * one[part])) / freedom;
  return { total: pooled("total"), ofSentences: pooled("ofSentences"), freedom };
}

/** A row's share of the sum under each of its seeds, with the test sets' sentences end to end. */
function runsOf(
  terms: readonly Term[],
  metric: Metric,
  startOf: (term: Term) => number,
  sentences: number,
): Jackknifed[] {
  return terms[0].seeds.map((_, seed) => {
    let score = 0;
    const pulls = new Array<number>(sentences).fill(0);
    for (const term of terms) {
      const own = jackknife(term.seeds[seed], metric);
      const start = startOf(term);
      score += term.weight * own.score;
      for (const [i, pull] of own.pulls.entries()) pulls[start + i] += term.weight * pull;
    }
    return { score, pulls };
  });
}

/** @param borrowed the seed variance of a row that has one seed */
export function estimate(
  terms: readonly Term[],
  metric: Metric,
  borrowed?: SeedVariance,
): Estimate {
  const testSets = Map.groupBy(terms, ({ testSet }) => testSet);
  const names = [...testSets.keys()];
  const sizes = [...testSets.values()]
    .map((own) => sharedSentences(own.flatMap(({ seeds }) => seeds), metric));
  const starts = startsOf(sizes);
  const startOf = ({ testSet }: Term): number => starts[names.indexOf(testSet)];

  let value = 0;
  const pulls = new Array<number>(sum(sizes)).fill(0);
  const seedParts: { times: number; of: SeedVariance }[] = [];
  let timesBorrowed = 0;
  for (const own of Map.groupBy(terms, ({ row }) => row).values()) {
    const runs = runsOf(own, metric, startOf, pulls.length);
    value += mean(runs.map(({ score }) => score));
    for (const [i, pull] of meanPulls(runs).entries()) pulls[i] += pull;
    if (runs.length > 1) seedParts.push({ times: 1 / runs.length, of: varianceAmong(runs) });
    // Nothing shows how one run's luck on several test sets goes together, so assume the worst.
    else timesBorrowed += sum(own.map(({ weight }) => Math.abs(weight))) ** 2;
  }
  if (borrowed) seedParts.push({ times: timesBorrowed, of: borrowed });
  const coversSeeds = timesBorrowed === 0 || borrowed !== undefined;
  if (sizes.some((n) => n < 2)) return { value, standardError: Infinity, freedom: 1, coversSeeds };

  // The sentences' variance already holds that part of the seeds', which must not count twice.
  const overSentences = sum(pulls.map((x) => x ** 2));
  const overSeeds = sum(seedParts.map(({ times, of }) => {
    return times * Math.max(0, of.total - of.ofSentences);
  }));
  const whole = overSentences + overSeeds;
  // Satterthwaite's degrees of freedom: the fewer seeds a part rests on, the wider the interval.
  const unsure = overSentences ** 2 / (sum(sizes) - sizes.length) +
    sum(seedParts.map(({ times, of }) => (times * of.total) ** 2 / of.freedom));
  const freedom = whole > 0 ? Math.max(1, whole ** 2 / unsure) : 1;
  return { value, standardError: Math.sqrt(whole), freedom, coversSeeds };
}

/** @param outside the chance that it misses */
export function intervalOf(
  { value, standardError, freedom }: Estimate,
  outside = 0.05,
): [number, number] {
  const half = standardError * criticalValue(outside, freedom);
  return [value - half, value + half];
}

/** Beyond this Student's t is as good as normal. */
const MOST_FREEDOM = 2000;

/** By Student's t, the chance of a value further from zero than `t`, on either side. */
export function chanceBeyond(t: number, freedom: number): number {
  if (Math.abs(t) === Infinity) return 0;
  return 2 * jStat.studentt.cdf(-Math.abs(t), Math.min(freedom, MOST_FREEDOM));
}

/** The t at which `chanceBeyond` is `chance`. */
export function criticalValue(chance: number, freedom: number): number {
  return jStat.studentt.inv(1 - chance / 2, Math.min(freedom, MOST_FREEDOM));
}

export interface Effect extends Estimate {
  /** The effect that the paper reports, if it gives more than a direction. */
  readonly published?: number;
}

export interface Verdict {
  readonly verdict: "holds" | "fails" | "cannot be told";
  readonly difference: number;
  /** At the level that Holm's correction gives this claim. */
  readonly interval: [number, number];
  /** The smallest effect whose interval would have excluded zero. */
  readonly detectable: number;
}

function verdictOn([low, high]: [number, number], published = 0): Verdict["verdict"] {
  if (low > 0) return "holds";
  return high < Math.max(0, published) ? "fails" : "cannot be told";
}

/** @param family the claims that were declared, whether or not their runs exist */
export function judgeEffects(
  effects: readonly Effect[],
  family: number = effects.length,
): Verdict[] {
  const clearestFirst = effects.map((effect, index) => {
    const t = effect.value === 0 ? 0 : effect.value / effect.standardError;
    return { effect, index, p: chanceBeyond(t, effect.freedom) };
  }).sort((a, b) => a.p - b.p);
  const verdicts = new Array<Verdict>(effects.length);
  let open = family;
  for (const { effect, index } of clearestFirst) {
    const [low, high] = intervalOf(effect, 0.05 / open);
    // Holm's steps: the level loosens only while every clearer claim has excluded zero.
    if (low > 0 || high < 0) open--;
    verdicts[index] = {
      verdict: verdictOn([low, high], effect.published),
      difference: effect.value,
      interval: [low, high],
      detectable: effect.value - low,
    };
  }
  return verdicts;
}
