/** A model's two files in a folder. */
import { join } from "node:path";
import type { Calibration } from "../evaluate/calibration.ts";
import { exists, fileDigest, readBytes, writeAtomically } from "../support/files.ts";
import type { Precision } from "../support/safetensors.ts";
import { readJsonBytes } from "../support/schema.ts";
import {
  CARD,
  type Card,
  checkWeights,
  decodeCard,
  decodeModel,
  encodeCard,
  encodeModel,
  type ModelBytes,
  type StoredModel,
  WEIGHTS,
} from "./stored.ts";

export function holdsModel(folder: string): boolean {
  return exists(join(folder, CARD));
}

export async function readCard(folder: string): Promise<Card> {
  const path = join(folder, CARD);
  return decodeCard(await readJsonBytes(path), path);
}

export async function weightsDigest(folder: string): Promise<string> {
  return (await readCard(folder)).weights;
}

function writeCard(folder: string, card: Card): Promise<void> {
  return writeAtomically(join(folder, CARD), encodeCard(card));
}

/** The card is written last, and names the weights, so a half-written model never opens. */
export async function writeModelBytes(folder: string, bytes: ModelBytes): Promise<void> {
  await writeAtomically(join(folder, WEIGHTS), bytes.weights);
  await writeAtomically(join(folder, CARD), bytes.card);
}

export function writeModel(
  folder: string,
  model: StoredModel,
  precision: Precision,
): Promise<void> {
  return writeModelBytes(folder, encodeModel(model, precision));
}

export async function readModelBytes(folder: string): Promise<ModelBytes> {
  const card = await readJsonBytes(join(folder, CARD));
  const weights = await readBytes(join(folder, WEIGHTS));
  return { card, weights };
}

/** @param name what messages call the model */
export async function readModel(folder: string, name = folder): Promise<StoredModel> {
  return decodeModel(await readModelBytes(folder), name);
}

/** Refuses a damaged model, without holding its weights in memory. */
export async function checkModel(folder: string, name = folder): Promise<void> {
  const card = decodeCard(await readJsonBytes(join(folder, CARD)), `${name}/${CARD}`);
  checkWeights(card, await fileDigest(join(folder, WEIGHTS)), name);
}

/** With `corpus`, it is that of one treebank of a joint model. */
export async function writeCalibration(
  folder: string,
  calibration: Calibration,
  corpus?: string,
): Promise<void> {
  const card = await readCard(folder);
  const languages = card.languages?.map((one) =>
    one.corpus === corpus ? { ...one, calibration } : one
  );
  await writeCard(folder, { ...card, ...(corpus && languages ? { languages } : { calibration }) });
}
