/** Where runs are kept: records in the user's store and the committed one, and weights in the cache. */
import { join } from "node:path";
import type { Scale } from "../models/presets.ts";
import { holdsModel } from "../network/folder.ts";
import { notify } from "../support/errors.ts";
import { exists, remove, withLock } from "../support/files.ts";
import { cachePath, folderSetting, homePath, isCheckout, packagePath } from "../support/paths.ts";
import { clearCheckpoint } from "../train/checkpoint.ts";
import {
  type EvaluationRecord,
  readEvaluation,
  readRecord,
  type RunRecord,
  writeRecord,
} from "./record.ts";
import type { RunSpec } from "./spec.ts";

/** Smoke runs show only that the code works, so what they leave stays in the cache. */
export function storeAt(scale: Scale): string {
  return scale === "smoke" ? cachePath("results") : writableStore();
}

/** The store that takes new records and tables. An installed package is never written to. */
export function writableStore(): string {
  return folderSetting("PARSELAB_RESULTS") ??
    (isCheckout() ? packagePath("results") : homePath("results"));
}

/** The store's folder for each kind of record. */
function shelf<T extends RunRecord | EvaluationRecord>(
  folder: string,
  read: (path: string) => Promise<T>,
): {
  find(hash: string, own?: string): Promise<T | undefined>;
  store(record: T, own?: string): Promise<void>;
} {
  const pathIn = (store: string, hash: string): string => join(store, folder, `${hash}.json`);
  return {
    async find(hash, own = writableStore()): Promise<T | undefined> {
      const path = [own, packagePath("results")].map((s) => pathIn(s, hash)).find(exists);
      return path === undefined ? undefined : await read(path);
    },
    async store(record, own = writableStore()): Promise<void> {
      const path = pathIn(own, "model" in record && record.model || record.hash);
      // A record that this release cannot read is refused here, and so never overwritten.
      if (exists(path)) await read(path);
      await writeRecord(path, record);
    },
  };
}

export const { find: findRecord, store: storeRecord } = shelf<RunRecord>("runs", readRecord);
export const { find: findEvaluation, store: storeEvaluation } = shelf(
  "evaluations",
  readEvaluation,
);

export interface Trained<Spec = RunSpec> {
  readonly record: RunRecord<Spec>;
  /** The model's folder: a parser's for `loadParser`, a language model's for `elmo:FOLDER`. */
  readonly folder: string;
}

/** A run's place in the cache, for its checkpoint and then its model and record. A user gets a copy. */
export function folderOf(hash: string): string {
  return cachePath("runs", hash);
}

/** Whether this cache holds the run's weights and record. */
export function isTrained(hash: string): boolean {
  return holdsModel(folderOf(hash)) && exists(join(folderOf(hash), "record.json"));
}

export async function cachedRecord(hash: string): Promise<RunRecord | undefined> {
  return isTrained(hash) ? await readRecord(join(folderOf(hash), "record.json")) : undefined;
}

/** Makes this cache count the run as unfinished. Its weights stay until new ones replace them. */
export function forget(hash: string): Promise<void> {
  return remove(join(folderOf(hash), "record.json"));
}

/** Has `train` write a model and its record, unless this cache has finished the run. */
export function trainOnce<Spec>(
  hash: string,
  train: (folder: string) => Promise<void>,
): Promise<Trained<Spec>> {
  const folder = folderOf(hash);
  return withLock(`${folder}.lock`, `training run ${hash}`, async () => {
    if (isTrained(hash)) notify(`Run ${hash} is already trained in this cache.`);
    else await train(folder);
    await clearCheckpoint(folder);
    return { record: await readRecord<Spec>(join(folder, "record.json")), folder };
  });
}
