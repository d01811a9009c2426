/** Brings a catalogued corpus into the cache, from its makers or a mirror, and verifies it. */
import { join } from "node:path";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, fileDigest, fileError, remove, sha256, withLock } from "../support/files.ts";
import { cachePath, folderSetting, packagePath } from "../support/paths.ts";
import { statusLine } from "../support/status.ts";
import { pack, unpack } from "./archive.ts";
import { type CorpusEntry, pathsOf, SPLITS } from "./catalogue.ts";
import { download, DownloadError, withAdvice } from "./download.ts";
import { cutSplits } from "./ud_many.ts";

/** One SHA-256 over each file's path and SHA-256, in order. A missing file counts as "missing". */
export async function corpusDigest(folder: string, paths: readonly string[]): Promise<string> {
  const lines: string[] = [];
  for (const path of paths) {
    const file = join(folder, path);
    lines.push(`${exists(file) ? await fileDigest(file) : "missing"}  ${path}\n`);
  }
  return sha256(lines.join(""));
}

async function isIntact(entry: CorpusEntry, folder: string): Promise<boolean> {
  const { undigested = [], digest } = entry;
  return undigested.every((path) => exists(join(folder, path))) &&
    await corpusDigest(folder, pathsOf(entry).filter((path) => !undigested.includes(path))) ===
      digest;
}

const GITHUB = "https://github.com/";

export function fileUrl({ source, commit }: CorpusEntry, path: string): string {
  const host = source!.replace(GITHUB, "https://raw.githubusercontent.com/");
  return `${host}/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`;
}

function archiveUrl({ source, commit }: CorpusEntry): string {
  return `${source!.replace(GITHUB, "https://codeload.github.com/")}/tar.gz/${commit}`;
}

function tokenFor({ source }: CorpusEntry): string | undefined {
  if (!source!.startsWith(GITHUB)) return undefined;
  return Deno.env.get("GITHUB_TOKEN")?.trim() || undefined;
}

function adviceOn(error: DownloadError, entry: CorpusEntry): string[] {
  const advice: string[] = [];
  if (tokenFor(entry) && error.final && error.answer!.status >= 400) {
    advice.push("GitHub also answers so if GITHUB_TOKEN has expired; try without it.");
  }
  if (!tokenFor(entry) && error.throttled) {
    advice.push("GitHub allows more requests if GITHUB_TOKEN is set.");
  }
  if (!error.throttled) {
    advice.push(`With no internet, set PARSELAB_MIRROR to a folder that ${howToMirror(entry)}.`);
  }
  return advice;
}

/** The ways to download a corpus. Each returns the folder, `draft` or one in it, with the files. */
const ROUTES = {
  async files(entry: CorpusEntry, draft: string): Promise<string> {
    const { cut, code, undigested = [] } = entry;
    const paths = cut ? [...cut.from, cut.test, ...undigested] : pathsOf(entry);
    using status = statusLine();
    for (const [i, path] of paths.entries()) {
      const progress = status.bytes(`${entry.id}, file ${i + 1} of ${paths.length}`);
      await download(fileUrl(entry, path), join(draft, path), progress, { token: tokenFor(entry) });
    }
    if (!cut) return draft;
    const texts = cutSplits(cut, (path) => Deno.readTextFileSync(join(draft, path)));
    for (const path of [...cut.from, cut.test]) await remove(join(draft, path));
    for (const split of SPLITS) {
      const path = `${code}.${split}.conllu`;
      if (pathsOf(entry).includes(path)) await Deno.writeTextFile(join(draft, path), texts[split]);
    }
    return draft;
  },
  async archive(entry: CorpusEntry, draft: string): Promise<string> {
    const [archive, files] = [join(draft, "repository.tar.gz"), join(draft, "files")];
    using status = statusLine();
    await download(archiveUrl(entry), archive, status.bytes(entry.id), { token: tokenFor(entry) });
    await unpack(archive, pathsOf(entry), files, archiveUrl(entry));
    return files;
  },
};

function downloadCorpus(entry: CorpusEntry, draft: string): Promise<string> {
  return ROUTES[entry.route ?? "files"](entry, draft).catch((error) => {
    throw error instanceof DownloadError ? withAdvice(error, ...adviceOn(error, entry)) : error;
  });
}

const archiveIn = (mirror: string, id: string): string => join(mirror, `${id}.tar.gz`);

function mirrorPath(mirror: string, { id, within = id }: CorpusEntry): string {
  const [own, shared] = [archiveIn(mirror, id), archiveIn(mirror, within)];
  return exists(own) || !exists(shared) ? own : shared;
}

const howToMirror = ({ id }: CorpusEntry): string =>
  `\`parselab data mirror FOLDER ${id}\` wrote on another machine`;

async function unpackMirror(archive: string, entry: CorpusEntry, draft: string): Promise<string> {
  if (!exists(archive)) {
    throw new ParselabError(
      `PARSELAB_MIRROR is set, but has no ${archive}. Copy in the file that ${howToMirror(entry)}.`,
    );
  }
  await unpack(archive, pathsOf(entry), draft);
  return draft;
}

const folderOf = ({ id, digest }: CorpusEntry): string =>
  cachePath("corpora", `${id}-${digest.slice(0, 8)}`);

/** Whether a corpus can be had without a download. */
export function isAtHand(entry: CorpusEntry): boolean {
  const mirror = folderSetting("PARSELAB_MIRROR");
  return !entry.source || exists(folderOf(entry)) ||
    (mirror !== undefined && exists(mirrorPath(mirror, entry)));
}

/** The folder that holds the corpus's files, whose digest has just been checked. */
export async function fetchCorpus(entry: CorpusEntry): Promise<string> {
  if (entry.linked) {
    if (await isIntact(entry, entry.linked)) return entry.linked;
    throw new ParselabError(
      `${entry.linked}: the files of ${entry.id} have changed or moved; \`data link\` them again`,
    );
  }
  if (!entry.source) {
    if (await isIntact(entry, packagePath("data"))) return packagePath("data");
    throw new ParselabError(`the files of ${entry.id} differ from the catalogue's digest`);
  }
  const folder = folderOf(entry);
  if (await isIntact(entry, folder)) return folder;
  return await withLock(`${folder}.lock`, `fetching ${entry.id}`, async () => {
    if (await isIntact(entry, folder)) return folder;
    const mirror = folderSetting("PARSELAB_MIRROR");
    const draft = `${folder}.partial`;
    const origin = mirror ? mirrorPath(mirror, entry) : entry.source!;
    notify(`Fetching ${entry.id} (${entry.licence}) from ${mirror ? "the mirror" : origin}`);
    try {
      const files =
        await (mirror ? unpackMirror(origin, entry, draft) : downloadCorpus(entry, draft));
      if (!await isIntact(entry, files)) {
        throw new ParselabError(
          `${origin}: the files of ${entry.id} do not have the catalogue's digest; nothing was kept`,
        );
      }
      await remove(folder);
      await Deno.rename(files, folder);
      await remove(draft);
      return folder;
    } catch (error) {
      const resumable = error instanceof Error && error.cause instanceof DownloadError;
      if (!resumable) await remove(draft).catch(() => {});
      throw fileError(folder, error);
    }
  });
}

/** Writes an open corpus into a folder that PARSELAB_MIRROR can name, and returns the archive's path. */
export async function mirrorCorpus(entry: CorpusEntry, mirror: string): Promise<string> {
  const archive = archiveIn(mirror, entry.id);
  await pack(archive, pathsOf(entry), await fetchCorpus(entry));
  return archive;
}
