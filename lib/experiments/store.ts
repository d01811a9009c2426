/** Where records are found and put: the user's store, the committed one, and the cache. */
import { join } from "node:path";
import { exists } from "../support/files.ts";
import { cachePath, folderSetting, packagePath } from "../support/paths.ts";
import { isCheckout, readRecord, type RunRecord, writeRecord } from "./record.ts";

/** The store that takes new records and tables. An installed package is never written to. */
export function writableStore(): string {
  return folderSetting("PARSELAB_RESULTS") ??
    (isCheckout() ? packagePath("results") : cachePath("results"));
}

function pathIn(store: string, hash: string): string {
  return join(store, "runs", `${hash}.json`);
}

export async function findRecord(hash: string): Promise<RunRecord | undefined> {
  const path = [writableStore(), packagePath("results")].map((s) => pathIn(s, hash)).find(exists);
  return path === undefined ? undefined : await readRecord(path);
}

export async function storeRecord(record: RunRecord): Promise<void> {
  const path = pathIn(writableStore(), record.hash);
  // A record that this release cannot read is refused here, and so never overwritten.
  if (exists(path)) await readRecord(path);
  await writeRecord(path, record);
}
