import { createHash } from "node:crypto";
import { existsSync as exists } from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, notify, ParselabError } from "./errors.ts";

export { exists };

/** Turns the system's complaint about a file into a message that names the file. */
export function fileError(path: string, error: unknown): ParselabError {
  if (error instanceof ParselabError) return error;
  const cause = error instanceof Deno.errors.NotFound
    ? "no such file"
    : messageOf(error).replace(/ \(os error \d+\).*/s, "");
  return new ParselabError(`${path}: ${cause}`, { cause: error });
}

export async function readBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  return await Deno.readFile(path).catch((error) => Promise.reject(fileError(path, error)));
}

export function checkSize(name: string, bytes: number, most: number): void {
  if (bytes <= most) return;
  throw new ParselabError(`${name}: over the limit of ${(most / 1e6).toLocaleString("en")} MB`);
}

/** A short note's text, if the file is there. */
export function textOf(path: string): string | undefined {
  return exists(path) ? Deno.readTextFileSync(path).trim() : undefined;
}

/** Whether a file is HTML, which servers send in place of what they will not give. */
export async function isWebPage(path: string): Promise<boolean> {
  using file = await Deno.open(path).catch((error) => Promise.reject(fileError(path, error)));
  const start = new Uint8Array(1024);
  await file.read(start);
  const page = /^\s*(<[?!][^>]*>\s*)*<(!doctype html|html|head|body)[\s>]/i;
  return page.test(new TextDecoder().decode(start));
}

/** Readers see the old file or the new one, whenever the process is killed. */
export async function writeAtomically(
  path: string,
  data: string | Uint8Array | ReadableStream<Uint8Array>,
): Promise<void> {
  const draft = join(dirname(path), `.${basename(path)}.${crypto.randomUUID()}.tmp`);
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    await Deno.writeFile(draft, typeof data === "string" ? new TextEncoder().encode(data) : data);
    using file = await Deno.open(draft, { write: true });
    await file.syncData();
    await Deno.rename(draft, path);
  } catch (error) {
    await remove(draft).catch(() => {});
    throw fileError(path, error);
  }
}

/** Removes a file or a folder, if it is there. */
export async function remove(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** Runs `work` in one process at a time. The system frees the lock of a process that dies. */
export async function withLock<T>(path: string, what: string, work: () => Promise<T>): Promise<T> {
  using lock = await Deno.mkdir(dirname(path), { recursive: true })
    .then(() => Deno.open(path, { create: true, write: true }))
    .catch((error) => Promise.reject(fileError(path, error)));
  const timer = setTimeout(() => notify(`Waiting for another process, which is ${what}.`), 500);
  await lock.lock(true).finally(() => clearTimeout(timer));
  return await work();
}

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** The SHA-256 of a file of any size. */
export async function fileDigest(path: string): Promise<string> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of (await Deno.open(path)).readable) hash.update(chunk);
  } catch (error) {
    throw fileError(path, error);
  }
  return hash.digest("hex");
}

/**
 * Imports a large package. Deno cannot see the name here, and so does not fetch it ahead for a
 * program that runs without parselab's deno.json. A path is relative to `lib/support`.
 */
export function importOnDemand<Module>(specifier: string): Promise<Module> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
}
