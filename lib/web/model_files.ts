/** A model's bytes, from the files that a page has been given. */
import { parseTarGzip } from "npm:nanotar@0.3.0";
import { ARCHIVE, CARD, type ModelBytes, WEIGHTS } from "../network/stored.ts";
import { messageOf, ParselabError } from "../support/errors.ts";

async function membersOf(archive: File): Promise<File[]> {
  try {
    const members = await parseTarGzip(await archive.arrayBuffer());
    // Deeper ones are no rivals: `train` keeps a folder's earlier models in previous/HASH.
    return members.filter(({ name }) => /^(\.\/)?([^/]+\/)?[^/]+$/.test(name)).map((
      { name, data = "" },
    ) => new File([data as BlobPart], name.split("/").at(-1)!));
  } catch (error) {
    throw new ParselabError(`${archive.name}: not a whole .tar.gz archive (${messageOf(error)})`);
  }
}

/** @param given a model's two files, or the one archive that `parselab pack` makes of them */
export async function modelIn(given: readonly File[]): Promise<ModelBytes> {
  const isArchive = given.length === 1 && ARCHIVE.test(given[0].name);
  const files = isArchive ? await membersOf(given[0]) : given;
  const bytesOf = async (wanted: string): Promise<Uint8Array<ArrayBuffer>> => {
    const found = files.filter(({ name }) => name === wanted);
    if (found.length === 1) return new Uint8Array(await found[0].arrayBuffer());
    throw new ParselabError(
      `${given.map(({ name }) => name).join(", ")}: a model is one ${CARD} and one ${WEIGHTS}, ` +
        "given together or in a .tar.gz archive",
    );
  };
  return { card: await bytesOf(CARD), weights: await bytesOf(WEIGHTS) };
}
