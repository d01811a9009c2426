/** An experiment's records, trained on request, and its table, which is a function of them. */
import { join } from "node:path";
import * as aq from "../support/arquero.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { experimentRows } from "./definitions.ts";
import { describeDuration, estimateSeconds } from "./estimate.ts";
import { execute } from "./execute.ts";
import type { RunRecord } from "./record.ts";
import type { Scale } from "./scales.ts";
import { identify, type Run } from "./spec.ts";
import type { Watch } from "./stage.ts";
import { findRecord, storeRecord, writableStore } from "./store.ts";

export interface ExperimentOptions {
  /** By default PARSELAB_SCALE, which `reproduce --scale` sets, or else `compact`. */
  readonly scale?: Scale;
  /**
   * What may be trained: `nothing` (the default), the `missing` runs, or `all` whose weights this
   * cache lacks. Smoke runs take seconds, and are always trained if missing.
   */
  readonly train?: "nothing" | "missing" | "all";
  /** Train this row alone. */
  readonly only?: string;
}

export interface Results {
  readonly name: string;
  readonly scale: Scale;
  /** The rows that have a record. */
  readonly rows: readonly { readonly row: string; readonly record: RunRecord }[];
  /** The names of those that have none. */
  readonly missing: readonly string[];
}

export interface PlannedRow {
  readonly row: string;
  readonly run: Run;
  record?: RunRecord;
  readonly trains: boolean;
}

export async function planExperiment(
  name: string,
  { scale, train = "nothing", only }: ExperimentOptions & { scale: Scale },
): Promise<PlannedRow[]> {
  const rows = experimentRows(name, scale), names = rows.map(({ row }) => row);
  if (only !== undefined && !names.includes(only)) {
    throw new ParselabError(`${name} has no row "${only}"; its rows are ${names.join(", ")}`);
  }
  return await Promise.all(rows.map(async ({ row, spec, digests }) => {
    const run = await identify(spec, digests), record = await findRecord(run.hash);
    const wanted = train === "all" || (!record && (train === "missing" || scale === "smoke"));
    return { row, run, record, trains: wanted && (only ?? row) === row };
  }));
}

export function describeCost({ run, record }: PlannedRow): string {
  if (!record) return `${describeDuration(estimateSeconds(run.spec))} on two cores, estimated`;
  return `${describeDuration(record.seconds)} on ${record.hardware.threads} thread(s), as recorded`;
}

/** One line for each run: what varies, the seed and the scores. */
function resultLines({ rows, scale }: Results): Record<string, string | number>[] {
  return rows.map(({ row, record: { hash, spec, parameters, steps, seconds, dev, test } }) => ({
    ...{ hash, row, scale },
    corpus: typeof spec.corpus === "string" ? spec.corpus : spec.corpus.train,
    ...{ seed: spec.seed, parameters, steps, seconds: Math.round(seconds), rule: dev.rule },
    ...Object.fromEntries(
      Object.entries({ dev, test }).flatMap(([split, scored]) =>
        Object.entries(scored?.scores ?? {}).map((
          [m, x],
        ) => [`${split}_${m}`, Number(x.toFixed(2))])
      ),
    ),
  }));
}

export function resultsCsv(results: Results): string {
  const lines = resultLines(results);
  return aq.from(lines, [...new Set(lines.flatMap(Object.keys))]).toCSV();
}

async function writeTable(results: Results): Promise<void> {
  const { name, scale } = results, text = resultsCsv(results);
  const tables = join(scale === "smoke" ? cachePath("results") : writableStore(), "tables");
  const path = join(tables, scale === "compact" ? "" : scale, `${name}.csv`);
  if (!exists(path) || await Deno.readTextFile(path) !== text) await writeAtomically(path, text);
}

/** `watched` runs one training under a progress display and the interrupt handler. */
export async function conduct(
  name: string,
  options: ExperimentOptions & { scale: Scale },
  watched: <T>(work: (watch: Watch) => Promise<T>) => Promise<T>,
): Promise<Results> {
  const { scale } = options, plan = await planExperiment(name, options);
  const due = plan.filter(({ trains }) => trains);
  for (const item of due) notify(`To train: ${item.row} (${describeCost(item)})`);
  for (const item of due) {
    item.record = (await watched((watch) => execute(item.run, watch))).record;
    // Smoke runs show only that the code works, so they stay in the cache.
    if (scale !== "smoke") await storeRecord(item.record);
  }
  const missing = plan.filter(({ record }) => !record);
  for (const item of options.only === undefined ? missing : []) {
    notify(
      `No record of ${item.row} at the ${scale} scale (${describeCost(item)}). To train it: ` +
        `deno task parselab run ${name} --scale ${scale} --only ${item.row}`,
    );
  }
  const rows = plan.flatMap(({ row, record }) => record ? [{ row, record }] : []);
  const results = { name, scale, rows, missing: missing.map(({ row }) => row) };
  if (rows.length > 0) await writeTable(results);
  return results;
}
