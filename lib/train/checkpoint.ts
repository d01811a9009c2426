/** The whole state of a training run in one safetensors file, replaced atomically. */
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { ParselabError } from "../support/errors.ts";
import { exists, readBytes, remove, writeAtomically } from "../support/files.ts";
import {
  decodeWeights,
  prefixed,
  under,
  weightChunks,
  type Weights,
} from "../support/safetensors.ts";
import { parseVersioned, z } from "../support/schema.ts";

const FORMAT = 1;

export const Curve = z.array(z.object({
  step: z.int(),
  epoch: z.number(),
  seconds: z.number(),
  loss: z.number(),
  dev: z.number(),
  megabytes: z.number().optional(),
}));

/** `mixed` is a run that was resumed on a processor of the other kind. */
export const Products = z.enum(["single", "tf32", "bfloat16", "8-bit", "mixed"]);
export type Products = z.infer<typeof Products>;

const Position = z.object({
  format: z.literal(FORMAT),
  step: z.int(),
  seconds: z.number(),
  words: z.number(),
  /** The summed loss since the last point of the curve. */
  loss: z.number(),
  curve: Curve,
  products: Products.optional(),
});
export type Position = Omit<z.infer<typeof Position>, "format">;

const PARTS = ["current", "best", "adam"] as const;
export type Checkpoint = Record<typeof PARTS[number], Weights> & { position: Position };

function checksumOf(weights: Weights, position: string): string {
  let sum = crc32(position);
  for (const [name, { values }] of weights) {
    sum = crc32(
      new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
      crc32(name, sum),
    );
  }
  return `${sum}`;
}

export async function writeCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  const weights = new Map(PARTS.flatMap((part) => [...prefixed(part, checkpoint[part])]));
  const position = JSON.stringify({ ...checkpoint.position, format: FORMAT });
  const checksum = checksumOf(weights, position);
  await writeAtomically(
    path,
    ReadableStream.from(weightChunks(weights, "F32", { position, checksum })),
  );
}

export const SHORTEST_PAUSE_MS = 10_000;
const BYTES_PER_MS = 5_000;

/**
 * The milliseconds of training until the next checkpoint, which is the most that a kill costs.
 * Writing takes a twentieth of the time at most, and 5 MB a second on average: on a fast disk
 * BERT-large's 5 GB would otherwise be written every few minutes.
 */
export function pauseAfter(bytes: number, writingMs: number): number {
  return Math.max(SHORTEST_PAUSE_MS, 20 * writingMs, bytes / BYTES_PER_MS);
}

export async function readCheckpoint(path: string): Promise<Checkpoint | undefined> {
  if (!exists(path)) return;
  try {
    const { weights, metadata } = decodeWeights(await readBytes(path), path);
    const [current, best, adam] = PARTS.map((part) => under(part, weights));
    const position = parseVersioned(metadata.position, Position, FORMAT, path);
    if (metadata.checksum !== checksumOf(weights, metadata.position)) {
      throw new ParselabError(`${path}: damaged, as its checksum shows`);
    }
    return { current, best, adam, position };
  } catch (error) {
    if (!(error instanceof ParselabError)) throw error;
    throw new ParselabError(`${error.message}. Delete this checkpoint to train from the start.`);
  }
}

export const checkpointIn = (folder: string): string => join(folder, "checkpoint.safetensors");

/** Removes a finished stage's checkpoint, and any half-written one that a kill left. */
export async function clearCheckpoint(folder: string): Promise<void> {
  for await (const { name } of Deno.readDir(folder)) {
    if (name.includes("checkpoint.safetensors")) await remove(join(folder, name));
  }
}
