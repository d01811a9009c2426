/**
 * Models on the Hugging Face hub, under the settings of its own clients. A branch moves, so the
 * commit that a name stood for at its first use is kept, and every file comes from that commit.
 */
import { homedir } from "node:os";
import { join } from "node:path";
import { notify, ParselabError, quote } from "../support/errors.ts";
import {
  checkSize,
  exists,
  fileDigest,
  remove,
  textOf,
  withLock,
  writeAtomically,
} from "../support/files.ts";
import { cachePath, userPath } from "../support/paths.ts";
import { LARGEST_JSON } from "../support/schema.ts";
import { statusLine } from "../support/status.ts";
import { download, type DownloadProgress } from "./download.ts";
import { type Access, DownloadError, headersOf, withAdvice } from "./http.ts";

/** `NAME` or `NAME@REVISION`, where a revision is a branch, a tag or a commit. */
export const HUB_NAME = /^(\w[\w.-]*(?:\/\w[\w.-]*)?)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;
const FILE_NAME = /^\w[\w.-]*(\/\w[\w.-]*)*$/;
const COMMIT = /^[0-9a-f]{40}$/;

export interface HubModel {
  /** The name, without its revision. */
  readonly name: string;
  /** Unknown where an earlier version cached the files, or the server names no commit. */
  readonly commit?: string;
  /**
   * The path of one of the model's files, which is downloaded if need be.
   * @param advice what to do if the model has no such file
   */
  file(name: string, advice?: string): Promise<string>;
  /** The same, or undefined if the model has no such file (offline: if no cache has it). */
  optionalFile(name: string): Promise<string | undefined>;
  /** The SHA-256 of one of the model's files. */
  digest(name: string): Promise<string>;
}

function setting(...names: string[]): string | undefined {
  return names.map((name) => Deno.env.get(name)?.trim()).find(Boolean);
}

function isOn(...names: string[]): boolean {
  return /^(1|on|yes|true)$/i.test(setting(...names) ?? "");
}

function pathSetting(...names: string[]): string | undefined {
  const path = setting(...names);
  return path && userPath(path.replace(/^~(?=\/|$)/, homedir));
}

function clientsHome(): string {
  const caches = pathSetting("XDG_CACHE_HOME") ?? join(homedir(), ".cache");
  return pathSetting("HF_HOME") ?? join(caches, "huggingface");
}

/** Where the hub's own clients cache a model. It is only read. */
function clientsFolder(name: string): string {
  const cache = pathSetting("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") ?? join(clientsHome(), "hub");
  return join(cache, `models--${name.replace("/", "--")}`);
}

function token(): string | undefined {
  if (isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return undefined;
  return setting("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN") ??
    textOf(pathSetting("HF_TOKEN_PATH") ?? join(clientsHome(), "token"));
}

/** A mirror that fetches a model on demand may be silent for long, and the variables allow for it. */
function accessFor(stage: "ETAG" | "DOWNLOAD", usualSeconds?: number): Access {
  const seconds = Number(setting(`HF_HUB_${stage}_TIMEOUT`));
  return { token: token(), stallSeconds: seconds > 0 ? seconds : usualSeconds };
}

function urlOf(name: string, revision: string, file: string): string {
  const site = (setting("HF_ENDPOINT") ?? "https://huggingface.co").replace(/\/+$/, "");
  return `${site}/${name}/resolve/${encodeURIComponent(revision)}/${file}`;
}

function explain(error: unknown, name: string): unknown {
  if (!(error instanceof DownloadError)) return error;
  if (!error.final || error.answer!.status < 400) return withAdvice(error);
  // The hub answers alike for a model that is private and one that does not exist.
  const access = token() ? "your token must give access to it" : "set HF_TOKEN";
  return withAdvice(error, `Check the name ${name}. If the model is private or gated, ${access}.`);
}

/** Which files a name stands for. */
interface Snapshot {
  readonly name: string;
  readonly revision: string;
  readonly commit?: string;
  /** Our folder for them, unless it holds another commit's. */
  readonly folder?: string;
  /** Why nothing can be downloaded, if that is so. */
  readonly closed?: string;
}

function suffixOf(revision: string): string {
  return revision === "main" ? "" : `@${encodeURIComponent(revision)}`;
}

async function snapshotOf(name: string, revision: string, probe: string): Promise<Snapshot> {
  const suffix = suffixOf(revision);
  const folder = cachePath("hub", name + suffix);
  const pin = join(folder, ".commit");
  const offline = isOn("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE");
  const closed = offline ? "HF_HUB_OFFLINE forbids a download" : undefined;
  const pinned = (): Snapshot => {
    return { name, revision, folder, closed, commit: textOf(pin) || undefined };
  };
  /** What the caches hold, when the hub cannot be asked. */
  const cached = (closed: string): Snapshot | undefined => {
    const commit = textOf(join(clientsFolder(name), "refs", revision));
    if (commit && COMMIT.test(commit)) return { name, revision, commit, closed };
    return undefined;
  };

  if (COMMIT.test(revision)) {
    const main = cachePath("hub", name);
    const isMain = textOf(join(main, ".commit")) === revision;
    return { name, revision, folder: isMain ? main : folder, closed, commit: revision };
  }
  if (exists(pin)) return pinned();
  if (closed) return cached(closed) ?? { name, revision, folder, closed };

  let headers: Headers;
  try {
    headers = await headersOf(urlOf(name, revision, probe), accessFor("ETAG", 10));
  } catch (error) {
    const snapshot = error instanceof DownloadError ? cached(error.message) : undefined;
    if (snapshot) return snapshot;
    throw explain(error, name + suffix);
  }
  const commit = headers.get("x-repo-commit") ?? "";
  await withLock(`${folder}.lock`, `downloading ${name}`, async () => {
    if (exists(pin)) return;
    // Files of an unknown commit must not be mixed with this one's.
    for (const file of exists(folder) ? Deno.readDirSync(folder) : []) {
      if (file.isFile) await remove(join(folder, file.name));
    }
    await writeAtomically(pin, COMMIT.test(commit) ? commit : "");
  });
  return pinned();
}

/** Downloads a file to `path`, and says whether the model has it. */
async function fetchFile(snapshot: Snapshot, file: string, path: string): Promise<boolean> {
  const { name, revision, commit } = snapshot;
  const url = urlOf(name, commit ?? revision, file);
  let headers: Headers;
  try {
    headers = await headersOf(url, accessFor("ETAG"));
  } catch (error) {
    const answer = error instanceof DownloadError ? error.answer : undefined;
    const code = answer?.headers.get("x-error-code") ?? "EntryNotFound";
    if (answer?.status === 404 && code === "EntryNotFound") return false;
    throw error;
  }
  notify(`Fetching ${file} of ${name}`);
  using status = statusLine();
  const draft = `${path}.unchecked`;
  const show = status.bytes(file);
  const watch: DownloadProgress = (received, total) => {
    if (file.endsWith(".json")) checkSize(`${file} of ${name}`, total ?? received, LARGEST_JSON);
    show(received, total);
  };
  await download(url, draft, watch, accessFor("DOWNLOAD"));
  // The hub's tag for a large file is its SHA-256.
  const tag = headers.get("x-linked-etag") ?? headers.get("etag") ?? "";
  const expected = commit && /^"([0-9a-f]{64})"$/.exec(tag)?.[1];
  if (expected && expected !== await fileDigest(draft)) {
    await remove(draft);
    throw new ParselabError(`${url} arrived damaged, and was not kept; run the command again`);
  }
  await Deno.rename(draft, path);
  return true;
}

async function find(snapshot: Snapshot, file: string): Promise<string | undefined> {
  if (!FILE_NAME.test(file)) throw new ParselabError(`${quote(file)} cannot name a model's file`);
  const { name, commit, folder, closed } = snapshot;
  const ours = folder && join(folder, file);
  if (ours && exists(ours)) return ours;
  const theirs = commit && join(clientsFolder(name), "snapshots", commit, file);
  if (theirs && exists(theirs)) return theirs;
  if (!ours || closed) return undefined;
  const absent = join(folder, ".absent", file);
  if (exists(absent)) return undefined;
  if (commit && exists(join(clientsFolder(name), ".no_exist", commit, file))) return undefined;
  return await withLock(`${folder}.lock`, `downloading ${name}`, async () => {
    if (exists(ours) || await fetchFile(snapshot, file, ours)) return ours;
    await writeAtomically(absent, "");
    return undefined;
  }).catch((error) => Promise.reject(explain(error, name)));
}

function splitReference(reference: string): { name: string; revision: string } {
  const match = HUB_NAME.exec(reference);
  if (!match) throw new ParselabError(`${quote(reference)} is not NAME or NAME@REVISION`);
  return { name: match[1], revision: match[2] ?? "main" };
}

/** A file that our cache holds under this very name and revision, found without any request. */
export function cachedHubFile(
  reference: string,
  file: string,
): { name: string; commit?: string; path: string } | undefined {
  const { name, revision } = splitReference(reference);
  const folder = cachePath("hub", name + suffixOf(revision));
  const commit = COMMIT.test(revision) ? revision : textOf(join(folder, ".commit")) || undefined;
  return exists(join(folder, file)) ? { name, commit, path: join(folder, file) } : undefined;
}

/**
 * Opens `NAME` or `NAME@REVISION`. What is cached needs no network.
 * @param probe a file that it must have, which is asked for to learn the commit
 */
export async function openHubModel(reference: string, probe = "config.json"): Promise<HubModel> {
  const { name, revision } = splitReference(reference);
  const snapshot = await snapshotOf(name, revision, probe);
  const file = async (wanted: string, advice = ""): Promise<string> => {
    const path = await find(snapshot, wanted);
    if (path) return path;
    if (!snapshot.closed) {
      throw new ParselabError(`${reference} has no ${wanted} on the hub. ${advice}`.trim());
    }
    throw new ParselabError(`${wanted} of ${reference} is not cached, and ${snapshot.closed}`);
  };
  return {
    name,
    commit: snapshot.commit,
    file,
    optionalFile: (wanted) => find(snapshot, wanted),
    digest: async (wanted) => await fileDigest(await file(wanted)),
  };
}
