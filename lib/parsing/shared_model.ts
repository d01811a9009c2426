/** A model as it is passed on: an archive, the address of one, or a repository on the hub. */
import { join } from "node:path";
import { pack, unpack } from "../corpora/archive.ts";
import { download, DownloadError, withAdvice } from "../corpora/download.ts";
import { openHubModel } from "../corpora/hub.ts";
import { holdsModel, readModel } from "../network/folder.ts";
import { ARCHIVE, CARD, decodeModel, type StoredModel, WEIGHTS } from "../network/stored.ts";
import { buildOnce } from "../support/build_once.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, fileDigest, readBytes, remove, sha256 } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";

const RECORD = "record.json";

/** Writes a model's folder as one .tar.gz, with its record if it has one. */
export async function packModel(folder: string, archive: string): Promise<void> {
  if (!ARCHIVE.test(archive)) {
    throw new ParselabError(`${archive}: an archive's name must end in .tar.gz`);
  }
  // A damaged model is better found by its sender.
  await readModel(folder);
  const files = [CARD, WEIGHTS, RECORD].filter((name) => exists(join(folder, name)));
  await pack(archive, files, folder);
}

async function unpackModel(archive: string, name: string, folder: string): Promise<void> {
  await unpack(archive, [CARD, WEIGHTS], folder, name);
  if (!holdsModel(folder) || !exists(join(folder, WEIGHTS))) {
    throw new ParselabError(`${name}: no ${CARD} and ${WEIGHTS} at its top, or in one folder`);
  }
}

async function modelIn(folder: string, name: string): Promise<StoredModel> {
  const card = await readBytes(join(folder, CARD));
  const weights = await readBytes(join(folder, WEIGHTS));
  return decodeModel({ card, weights }, name);
}

export async function readArchive(path: string): Promise<StoredModel> {
  const home = cachePath("shared-models", await fileDigest(path));
  return await modelIn(await buildOnce(home, (folder) => unpackModel(path, path, folder)), path);
}

/** An address is fetched once, and then needs no network. */
export async function readAddress(url: string): Promise<StoredModel> {
  const home = cachePath("shared-models", sha256(url));
  const archive = `${home}.tar.gz`;
  const folder = await buildOnce(home, async (folder) => {
    notify(`Fetching ${url}`);
    await download(url, archive).catch((error) => {
      throw error instanceof DownloadError ? withAdvice(error) : error;
    });
    try {
      await unpackModel(archive, url, folder);
      // What cannot be opened is not kept, since its owner may mend it.
      await modelIn(folder, url);
    } finally {
      await remove(archive);
    }
  });
  return await modelIn(folder, url);
}

/** @param reference `NAME` or `NAME@REVISION` */
export async function readRepository(reference: string): Promise<StoredModel> {
  const repository = await openHubModel(reference, CARD);
  const card = await readBytes(await repository.file(CARD));
  const weights = await readBytes(await repository.file(WEIGHTS));
  return decodeModel({ card, weights }, reference);
}
