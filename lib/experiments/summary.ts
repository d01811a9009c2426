/** An experiment's records gathered by row, with their seeds pooled. */
import { type Evaluation, type Metric, METRICS } from "../evaluate/counts.ts";
import {
  estimate,
  intervalOf,
  meanScore,
  pooledVariance,
  type SeedVariance,
} from "../evaluate/estimate.ts";
import { byTreebank } from "../runs/joint.ts";
import type { RunRecord } from "../runs/record.ts";
import { corpusName } from "../runs/spec.ts";
import { mean, variance } from "../support/arrays.ts";
import type { Results } from "./experiment.ts";

/** The records of a row, one for each of its seeds; of a joint row, with one treebank's scores. */
export function seedsOf({ rows }: Results, name: string, treebank?: string): RunRecord[] {
  const records = rows.filter((run) => run.name === name).map(({ record }) => record);
  if (!treebank) return records;
  return records.flatMap(byTreebank).filter(({ spec }) => spec.corpus === treebank);
}

/** `outside` is out of domain. */
export type Split = "dev" | "test" | "outside";

/** A row, with its seeds' evaluations on each split. */
export interface Pooled extends Record<Split, Evaluation[]> {
  readonly row: string;
  readonly metric: Metric;
  /** The training runs behind it: one for each seed, or an ensemble's members. */
  readonly runs: RunRecord[];
  readonly seeds: { parameters: number }[];
}

type Seed = { dev?: Evaluation; test?: Evaluation; parameters: number };

export function pool({ rows, evaluations }: Results): Map<string, Pooled> {
  const pooled = new Map<string, Pooled>();
  const add = (row: string, runs: RunRecord[], seed: Seed): void => {
    const { scores } = (seed.dev ?? seed.test)!;
    const metric = (["f1", "las", "overlap"] as const).find((name) => name in scores)!;
    const entry = pooled.get(row) ??
      { row, metric, runs: [], seeds: [], dev: [], test: [], outside: [] };
    entry.runs.push(...runs);
    entry.seeds.push(seed);
    if (seed.dev) entry.dev.push(seed.dev);
    if (seed.test) entry.test.push(seed.test);
    pooled.set(row, entry);
  };
  for (const run of rows) add(run.name, [run.record], run.record);
  for (const evaluation of evaluations) {
    const { record } = evaluation;
    const row = evaluation.name;
    const members = rows.map((r) => r.record).filter((r) => record.spec.members.includes(r.hash));
    if (record.dev || members.length === 0) add(row, members, record);
    else pooled.get(row)?.outside.push(record.test);
  }
  return pooled;
}

/** A row with one seed borrows from its like: the experiment's rows of the same metric. */
export function lenderOf(
  pooled: Map<string, Pooled>,
  metric: Metric,
  split: Split,
): SeedVariance | undefined {
  const like = [...pooled.values()].filter((row) => row.metric === metric);
  return pooledVariance(like.map((row) => row[split].map(({ counts }) => counts)), metric);
}

export interface RowSummary {
  readonly row: string;
  readonly corpus: string;
  readonly seeds: number;
  readonly parameters: number;
  /** Of training one seed, or all of an ensemble's members. */
  readonly seconds: number;
  /** By split: the mean scores, and a 95% interval for F1 or LAS. `outside` is out of domain. */
  readonly dev: Scored;
  readonly test?: Scored;
  readonly outside?: Scored;
}

interface Scored {
  readonly scores: Record<string, number>;
  readonly interval: [number, number];
  /** The standard deviation of F1 or LAS over seeds, if there are several. */
  readonly spread?: number;
  /** A dependency parser's LAS, by the length of the gold arc. */
  readonly byArcLength?: Record<string, number>;
}

function scoredBy(metric: Metric, all: Evaluation[], borrowed?: SeedVariance): Scored | undefined {
  if (all.length === 0) return;
  const counts = all.map(({ counts }) => counts);
  const metrics = Object.keys(all[0].scores) as Metric[];
  const scores = Object.fromEntries(metrics.map((m) => [m, meanScore(counts, m)]));
  const bands = all.every(({ byArcLength }) => byArcLength) && Object.keys(all[0].byArcLength!)
    .map((band) => [band, mean(all.map(({ byArcLength }) => METRICS.las(byArcLength![band])))]);
  const [low, high] = intervalOf(
    estimate([{ row: "", weight: 1, seeds: counts }], metric, borrowed),
  );
  return {
    scores,
    interval: [Math.max(0, low), Math.min(100, high)],
    ...(all.length > 1 && { spread: Math.sqrt(variance(all.map((one) => one.scores[metric]))) }),
    ...(bands && { byArcLength: Object.fromEntries(bands) }),
  };
}

/**
 * A line for each trained row, with its seeds pooled.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { runExperiment, summarise } from "./lib/mod.ts";
 *
 * const results = await runExperiment("across_papers", { scale: "compact" });
 * const [{ row, seeds, test }] = summarise(results);
 * assert.deepEqual([row, seeds], ["phrases", 3]);
 * const [low, high] = test!.interval;
 * assert(low < test!.scores.f1 && test!.scores.f1 < high);
 * ```
 */
export function summarise(results: Results): RowSummary[] {
  const pooled = pool(results);
  const trained = [...pooled.values()].filter(({ runs }) => runs.length > 0);
  return trained.map((own) => {
    const { row, metric, runs, seeds } = own;
    const scored = (split: Split): Scored | undefined =>
      scoredBy(
        metric,
        own[split],
        own[split].length === 1 ? lenderOf(pooled, metric, split) : undefined,
      );
    return {
      row,
      corpus: corpusName(runs[0].spec.corpus),
      seeds: seeds.length,
      parameters: seeds[0].parameters,
      seconds: mean(runs.map(({ seconds }) => seconds)) * runs.length / seeds.length,
      dev: scored("dev")!,
      test: scored("test"),
      outside: scored("outside"),
    };
  });
}
