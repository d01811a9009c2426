/** A run's place in the cache, for its checkpoint and then its model and record. A user gets a copy. */
import { join } from "node:path";
import { holdsModel } from "../network/folder.ts";
import { notify } from "../support/errors.ts";
import { exists, remove, withLock } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { clearCheckpoint } from "../train/checkpoint.ts";
import { readRecord, type RunRecord } from "./record.ts";
import type { RunSpec } from "./spec.ts";

export interface Trained<Spec = RunSpec> {
  readonly record: RunRecord<Spec>;
  /** The model's folder: a parser's for `loadParser`, a language model's for `elmo:FOLDER`. */
  readonly folder: string;
}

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
