import { dirname } from "node:path";
import { messageOf, ParselabError } from "../support/errors.ts";
import { exists, fileError, remove } from "../support/files.ts";

const ATTEMPTS = 3;
const STALL_MS = 60_000;

/** Receives the bytes so far and, where the server says, the size of the file. */
export type DownloadProgress = (received: number, total?: number) => void;

async function fetchInto(url: string, part: string, onProgress?: DownloadProgress): Promise<void> {
  let received = exists(part) ? (await Deno.stat(part)).size : 0;
  const stalled = new AbortController();
  const watch = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => stalled.abort(new Error("no data for a minute")), STALL_MS);
  let timer = watch();
  try {
    const response = await fetch(url, {
      signal: stalled.signal,
      headers: { "accept-encoding": "identity", ...(received && { range: `bytes=${received}-` }) },
    });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if (response.status === 416) await remove(part);
      throw new Error(`the server answered ${response.status}`);
    }
    if (response.status !== 206) received = 0;
    const length = response.headers.get("content-length");
    const total = length === null ? undefined : received + Number(length);
    using file = await Deno.open(part, { create: true, append: true });
    await file.truncate(received);
    for await (const chunk of response.body) {
      clearTimeout(timer);
      timer = watch();
      for (let at = 0; at < chunk.length;) at += await file.write(chunk.subarray(at));
      received += chunk.length;
      onProgress?.(received, total);
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Fetches `url` to `path`, unless it is there. A cut-off transfer goes on where it stopped. */
export async function download(
  url: string,
  path: string,
  onProgress?: DownloadProgress,
): Promise<void> {
  if (exists(path)) return;
  const part = `${path}.part`;
  await Deno.mkdir(dirname(path), { recursive: true })
    .catch((error) => Promise.reject(fileError(path, error)));
  for (let attempt = 1;; attempt++) {
    try {
      await fetchInto(url, part, onProgress);
      return await Deno.rename(part, path);
    } catch (error) {
      if (attempt < ATTEMPTS) await new Promise((done) => setTimeout(done, 200 * attempt));
      else throw new ParselabError(`could not download ${url}: ${messageOf(error).split("\n")[0]}`);
    }
  }
}
