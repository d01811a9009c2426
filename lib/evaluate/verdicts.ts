/** Verdicts on claims that one system beats another, over seeds and sentences together. */
import { mean } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { type BootstrapOptions, central, pairedBootstrap, resample } from "./bootstrap.ts";
import { type Counts, type Metric, scoresOf } from "./counts.ts";

/** One system's counts on the same sentences, for each of its seeds. */
export type Seeds = readonly Counts[];

export function meanScore(seeds: Seeds, metric: Metric): number {
  return mean(seeds.map((counts) => scoresOf(counts, metric)[metric]));
}

/** The first system's mean score less the second's, if any. They share sentences, and not seeds. */
function differences(a: Seeds, b: Seeds, metric: Metric, options: BootstrapOptions): Float64Array {
  const random = new Random(options.seed ?? 1, "seeds");
  const redrawn = (scores: number[]): number =>
    scores.length && mean(scores.map(() => scores[random.below(scores.length)]));
  const statistic = (scores: number[]): number =>
    redrawn(scores.slice(0, a.length)) - redrawn(scores.slice(a.length));
  return resample([...a, ...b], metric, statistic, options);
}

/** A 95% interval for a system's mean score. */
export function meanInterval(seeds: Seeds, metric: Metric): [number, number] {
  return central(differences(seeds, [], metric, {}));
}

export interface Contest {
  readonly better: Seeds;
  readonly worse: Seeds;
  /** The effect that the paper reports; 0 if it gives only a direction. */
  readonly published: number;
  readonly converged: boolean;
  readonly metric: Metric;
}

export interface Verdict {
  readonly verdict: "holds" | "fails" | "cannot be told";
  readonly difference: number;
  /** At the level that Holm's correction gives this claim. */
  readonly interval: [number, number];
  /** The smallest effect whose interval would have excluded zero. */
  readonly detectable: number;
  /** The papers' own one-sided bootstrap, on the first seeds, uncorrected. */
  readonly p: number;
}

/** @param family the claims that were declared, whether or not their runs exist */
export function verdictsOn(
  contests: readonly Contest[],
  family: number = contests.length,
  options: BootstrapOptions = {},
): Verdict[] {
  const ranked = contests.map((contest, index) => {
    const drawn = differences(contest.better, contest.worse, contest.metric, options);
    const against = Math.min(
      drawn.filter((d) => d <= 0).length,
      drawn.filter((d) => d >= 0).length,
    );
    return { ...contest, index, drawn, against };
  }).sort((a, b) => a.against - b.against);
  const verdicts = new Array<Verdict>(contests.length);
  for (const { better, worse, published, converged, metric, index, drawn } of ranked) {
    const [low, high] = central(drawn, 0.05 / family);
    // Holm's steps: the level loosens only while every clearer claim has excluded zero.
    if (low > 0 || high < 0) family--;
    const difference = meanScore(better, metric) - meanScore(worse, metric);
    verdicts[index] = {
      verdict: low > 0 ? "holds" : converged && high < published ? "fails" : "cannot be told",
      ...{ difference, interval: [low, high], detectable: difference - low },
      p: pairedBootstrap({ counts: better[0] }, { counts: worse[0] }, metric, options).p,
    };
  }
  return verdicts;
}
