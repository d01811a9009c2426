/** Where records are found and put: the user's store, the committed one, and the cache. */
import { join } from "node:path";
import { exists } from "../support/files.ts";
import { cachePath, folderSetting, homePath, isCheckout, packagePath } from "../support/paths.ts";
import {
  type EvaluationRecord,
  readEvaluation,
  readRecord,
  type RunRecord,
  writeRecord,
} from "./record.ts";
import type { Scale } from "../models/presets.ts";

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
      const path = pathIn(own, record.hash);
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
