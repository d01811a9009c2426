/** Where records are found and put: the user's store, the committed one, and the cache. */
import { join } from "node:path";
import { exists } from "../support/files.ts";
import { cachePath, folderSetting, isCheckout, packagePath } from "../support/paths.ts";
import {
  type EvaluationRecord,
  readEvaluation,
  readRecord,
  type RunRecord,
  writeRecord,
} from "./record.ts";

/** The store that takes new records and tables. An installed package is never written to. */
export function writableStore(): string {
  return folderSetting("PARSELAB_RESULTS") ??
    (isCheckout() ? packagePath("results") : cachePath("results"));
}

function shelf<T extends RunRecord | EvaluationRecord>(
  folder: string,
  read: (path: string) => Promise<T>,
): { find(hash: string): Promise<T | undefined>; store(record: T): Promise<void> } {
  const pathIn = (store: string, hash: string): string => join(store, folder, `${hash}.json`);
  return {
    async find(hash): Promise<T | undefined> {
      const path = [writableStore(), packagePath("results")].map((s) => pathIn(s, hash)).find(
        exists,
      );
      return path === undefined ? undefined : await read(path);
    },
    async store(record): Promise<void> {
      const path = pathIn(writableStore(), record.hash);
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
