/** A model as it is passed on: an archive, the address of one, or a repository on the hub. */
import { basename, dirname, join, relative } from "node:path";
import { pack, unpack } from "../corpora/archive.ts";
import { downloadIfChanged, partOf } from "../corpora/download.ts";
import { DownloadError, withAdvice } from "../corpora/http.ts";
import { openHubModel } from "../corpora/hub.ts";
import { checkModel, holdsModel } from "../network/folder.ts";
import { ARCHIVE, CARD, WEIGHTS } from "../network/stored.ts";
import { buildOnce } from "../support/build_once.ts";
import { notify, ParselabError } from "../support/errors.ts";
import {
  exists,
  fileDigest,
  remove,
  sha256,
  textOf,
  withLock,
  writeAtomically,
} from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { statusLine } from "../support/status.ts";

const FILES = [CARD, WEIGHTS, "record.json"];
/** How long a server may be silent about a model that is already cached. */
const PATIENCE_SECONDS = 10;

const home = (...parts: string[]): string => cachePath("shared-models", ...parts);

/** Writes a model's folder as one .tar.gz, with its record if it has one. */
export async function packModel(folder: string, archive: string): Promise<void> {
  if (!ARCHIVE.test(archive)) {
    throw new ParselabError(`${archive}: an archive's name must end in .tar.gz`);
  }
  // A damaged model is better found by its sender.
  await checkModel(folder);
  await pack(archive, FILES, folder);
}

/** @param name what messages call the archive. Nothing is kept of one that is refused. */
export async function folderOfArchive(archive: string, name = archive): Promise<string> {
  return await buildOnce(home(await fileDigest(archive)), async (folder) => {
    await unpack(archive, FILES, folder, name);
    if (!holdsModel(folder) || !exists(join(folder, WEIGHTS))) {
      throw new ParselabError(`${name}: no ${CARD} and ${WEIGHTS} at its top, or in one folder`);
    }
    await checkModel(folder, name);
  });
}

/** What an address held when it was last fetched. */
interface Fetched {
  readonly version: string;
  /** Within the cache's folder of shared models, which may be copied elsewhere. */
  readonly folder: string;
}

async function fetchAnew(url: string, archive: string, last?: Fetched): Promise<Fetched> {
  if (!last) notify(`Fetching ${url}`);
  using status = statusLine();
  const access = { stallSeconds: last && PATIENCE_SECONDS };
  try {
    await remove(archive);
    const version = await downloadIfChanged(
      url,
      archive,
      last?.version,
      status.bytes("model"),
      access,
    );
    if (!exists(archive)) return last!;
    return { version, folder: relative(home(), await folderOfArchive(archive, url)) };
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    // A part of a download shows that the cached model is no longer the one there.
    if (!last || error.final || exists(partOf(archive))) throw withAdvice(error);
    notify(`${url} cannot be reached, so the model that was last fetched from it is used.`);
    return last;
  } finally {
    await remove(archive);
  }
}

/** The server is asked each time whether the file has changed. */
export async function folderOfAddress(url: string): Promise<string> {
  // It is not quoted, since nothing tells which part of it is the password.
  if (!URL.canParse(url)) {
    throw new ParselabError(
      "the model's address is not valid; in a password, write / ? # as %2F %3F %23",
    );
  }
  const [note, archive, lock] = ["json", "tar.gz", "lock"].map((end) =>
    home(`${sha256(url)}.${end}`)
  );
  return await withLock(lock, "fetching the same model", async () => {
    const last: Fetched | null = JSON.parse(textOf(note) ?? "null");
    const now = await fetchAnew(
      url,
      archive,
      last && holdsModel(home(last.folder)) ? last : undefined,
    );
    if (now !== last) await writeAtomically(note, JSON.stringify(now));
    return home(now.folder);
  });
}

/** @param reference `NAME` or `NAME@REVISION` */
export async function folderOfRepository(reference: string): Promise<string> {
  const repository = await openHubModel(reference, CARD);
  const paths = [await repository.file(CARD), await repository.file(WEIGHTS)];
  if (dirname(paths[0]) === dirname(paths[1])) return dirname(paths[0]);
  // The cache of the hub's own clients had only one of the two.
  return await buildOnce(home(await fileDigest(paths[0])), async (folder) => {
    await Deno.mkdir(folder);
    for (const path of paths) await Deno.copyFile(path, join(folder, basename(path)));
  });
}
