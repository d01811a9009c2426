/** Downloads that resume, and never join the parts of two versions of a file. */
import { dirname } from "node:path";
import { exists, fileError, isWebPage, remove, textOf, writeAtomically } from "../support/files.ts";
import {
  type Access,
  ask,
  DownloadError,
  isPassing,
  MOST_FAILURES,
  networkError,
  persist,
  watchdog,
  webPageError,
} from "./http.ts";

export { DownloadError, withAdvice } from "./http.ts";

/** Receives the bytes so far and, where the server says, the size of the file. */
export type DownloadProgress = (received: number, total?: number) => void;

interface Transfer extends Access {
  readonly url: string;
  readonly path: string;
  readonly onProgress?: DownloadProgress;
  /** Whether the address always has the same bytes, as one that names a commit does. */
  readonly fixed: boolean;
  /** The version that the caller has, and need not be sent again. */
  readonly held?: string;
}

/** What has arrived of a download that is not finished. */
export const partOf = (path: string): string => `${path}.part`;
const versionPath = (path: string): string => `${path}.version`;
const sizeOf = (path: string): number => exists(path) ? Deno.statSync(path).size : 0;

async function discardPart(path: string): Promise<void> {
  await remove(partOf(path));
  await remove(versionPath(path));
}

/** What tells these bytes from any others at their address (RFC 9110, 8.8), or else "". */
function versionOf(headers: Headers): string {
  const [tag, modified, now] = ["etag", "last-modified", "date"]
    .map((name) => headers.get(name) ?? "");
  if (tag && !tag.startsWith("W/")) return tag;
  // Within the second of its last change, a file can change again and keep its date.
  return Date.parse(modified) < Date.parse(now) ? modified : "";
}

async function append(
  response: Response,
  part: string,
  onProgress: DownloadProgress,
): Promise<void> {
  const diskFault = (error: unknown): Promise<never> => Promise.reject(fileError(part, error));
  let received = sizeOf(part);
  const length = response.headers.get("content-length");
  const total = length === null ? undefined : received + Number(length);
  using file = await Deno.open(part, { append: true, create: true }).catch(diskFault);
  for await (const chunk of response.body ?? []) {
    let written = 0;
    while (written < chunk.length) {
      written += await file.write(chunk.subarray(written)).catch(diskFault);
    }
    received += chunk.length;
    onProgress(received, total);
  }
}

/** Adds the rest of the file to its part, unless it is the one held. Returns its version. */
async function fetchRest(transfer: Transfer): Promise<string> {
  const { url, path, token, fixed, held } = transfer;
  const begun = textOf(versionPath(path));
  const from = fixed || begun ? sizeOf(partOf(path)) : 0;
  const headers = {
    ...from > 0 && { range: `bytes=${from}-`, ...begun && { "if-range": begun } },
    // A date is compared here, since servers take an older file for an unchanged one.
    ...held && !held.endsWith(" GMT") && { "if-none-match": held },
  };
  using stalled = watchdog(transfer.stallSeconds);
  try {
    const response = await ask(url, { method: "GET", headers, token, signal: stalled.signal });
    const version = versionOf(response.headers);
    if (held && (response.status === 304 || version === held)) {
      await response.body?.cancel();
      return held;
    }
    if (response.status !== 206) {
      await discardPart(path);
      await writeAtomically(versionPath(path), version);
    } else if (begun && version && version !== begun) {
      // Some servers obey Range, and ignore If-Range.
      await response.body?.cancel();
      await discardPart(path);
      throw new DownloadError(url, "the file there has changed");
    }
    await append(response, partOf(path), (received, total) => {
      stalled.feed();
      transfer.onProgress?.(received, total);
    });
    if (!await isWebPage(partOf(path))) return version;
    await discardPart(path);
    throw webPageError(url, response);
  } catch (error) {
    // The part is no shorter than the file, so it is of some other file.
    if (error instanceof DownloadError && error.answer?.status === 416) await discardPart(path);
    throw networkError(url, error);
  }
}

/** The count of failures starts again with each one that has brought new bytes. */
async function fetchWhole(transfer: Transfer): Promise<string> {
  const part = partOf(transfer.path);
  let furthest = sizeOf(part);
  const attempt = (): Promise<string | undefined> =>
    fetchRest(transfer).catch((error) => {
      if (!isPassing(error) || sizeOf(part) <= furthest) throw error;
      furthest = sizeOf(part);
      return undefined;
    });
  let version = await persist(transfer.url, attempt);
  while (version === undefined) version = await persist(transfer.url, attempt, MOST_FAILURES - 1);
  return version;
}

async function carryOut(transfer: Transfer): Promise<string> {
  const { path, held } = transfer;
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    const version = await fetchWhole(transfer);
    if (!held || version !== held) await Deno.rename(partOf(path), path);
    await discardPart(path);
    return version;
  } catch (error) {
    if (error instanceof DownloadError) throw error;
    // A full disk gets its room back.
    await discardPart(path).catch(() => {});
    throw fileError(path, error);
  }
}

/**
 * Fetches a file that never changes to `path`, unless it is there. A cut-off transfer goes on where
 * it stopped, in this call or the next.
 */
export async function download(
  url: string,
  path: string,
  onProgress?: DownloadProgress,
  access: Access = {},
): Promise<void> {
  if (!exists(path)) await carryOut({ url, path, onProgress, ...access, fixed: true });
}

/**
 * Fetches a file that may change, and returns its version, which is "" if the server names none.
 * Nothing is written to `path` if that version is the one `held`.
 */
export function downloadIfChanged(
  url: string,
  path: string,
  held: string | undefined,
  onProgress?: DownloadProgress,
  access: Access = {},
): Promise<string> {
  return carryOut({ url, path, onProgress, ...access, fixed: false, held });
}
