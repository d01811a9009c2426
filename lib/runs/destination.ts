/** The folder to which a trained model goes. Nothing that is already there is lost. */
import { dirname, join } from "node:path";
import {
  holdsModel,
  readCard,
  readModelBytes,
  weightsDigest,
  writeModelBytes,
} from "../network/folder.ts";
import { CARD, decodeCard, encodeCard, WEIGHTS } from "../network/stored.ts";
import { notify, ParselabError } from "../support/errors.ts";
import {
  exists,
  fileDigest,
  fileError,
  readBytes,
  remove,
  sha256,
  withLock,
  writeAtomically,
} from "../support/files.ts";
import { type Terms, withTerms } from "./provenance.ts";
import { readRecord, type RunRecord, writeRecord } from "./record.ts";

const RECORD = "record.json";
/** In the folder itself, since those who write there may have different caches. */
const LOCK = ".lock";

/** Writes and removes a file where the folder is, or will be made. */
export async function checkWritable(folder: string): Promise<void> {
  let nearest = folder;
  while (!exists(nearest)) nearest = dirname(nearest);
  if (!Deno.statSync(nearest).isDirectory) {
    throw new ParselabError(`${nearest}: is a file, and a model needs a folder`);
  }
  try {
    await Deno.remove(await Deno.makeTempFile({ dir: nearest, prefix: ".", suffix: ".tmp" }));
  } catch (error) {
    throw fileError(`${folder} cannot be written`, error);
  }
}

/**
 * Refuses a folder that holds someone else's weights, or a model or record that is damaged or of a
 * later format. Weights that are `source`'s pass: a copy from there was cut off before its card.
 */
async function checkContents(folder: string, source: string): Promise<void> {
  const owners = await Promise.all([folder, source].filter(holdsModel).map(weightsDigest));
  if (exists(join(folder, RECORD))) await readRecord(join(folder, RECORD));
  const path = join(folder, WEIGHTS);
  if (!exists(path) || owners.includes(await fileDigest(path))) return;
  const cause = holdsModel(folder) ? "damaged" : "not a parselab model's";
  throw new ParselabError(`${path}: ${cause}; move it away, or choose another folder`);
}

function alone(folder: string, work: () => Promise<void>): Promise<void> {
  return withLock(join(folder, LOCK), `writing a model to ${folder}`, work);
}

/** It leaves no lock in a folder that it refuses. */
export async function checkDestination(folder: string, source: string): Promise<void> {
  try {
    await checkContents(folder, source);
  } catch (error) {
    if (!exists(join(folder, LOCK))) throw error;
    // Another run may have been between its two files.
    await alone(folder, () => checkContents(folder, source));
  }
}

/** Copies a folder's model into `previous`, unless it is the one that is about to be written. */
async function keepPrevious(folder: string, nextCard: Uint8Array): Promise<void> {
  if (!holdsModel(folder) || !exists(join(folder, WEIGHTS))) return;
  const bytes = await readModelBytes(folder);
  const card = await readCard(folder);
  // Weights that are not the card's are those of a copy that was cut off, after this had been done.
  if (sha256(bytes.card) === sha256(nextCard) || sha256(bytes.weights) !== card.weights) return;
  const kept = join(folder, "previous", sha256(bytes.card).slice(0, 8));
  if (exists(join(folder, RECORD))) {
    await writeAtomically(join(kept, RECORD), await readBytes(join(folder, RECORD)));
  }
  await writeModelBytes(kept, bytes);
  notify(`${folder} held another model, which is kept in ${kept}`);
}

/** Copies a model, with its record if it has one, out of the cache. */
export async function deliver(
  { folder: source, record }: { folder: string; record?: RunRecord<unknown> },
  folder: string,
  terms: Terms,
): Promise<void> {
  const bytes = await readModelBytes(source);
  const own = decodeCard(bytes.card, join(source, CARD));
  const card = encodeCard({ ...own, training: withTerms(own.training, terms) });
  await alone(folder, async () => {
    await checkContents(folder, source);
    await keepPrevious(folder, card);
    await writeModelBytes(folder, { ...bytes, card });
    await (record ? writeRecord(join(folder, RECORD), record) : remove(join(folder, RECORD)));
  });
}
