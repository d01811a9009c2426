import { z } from "npm:zod@4.6.7";
import { messageOf, ParselabError } from "./errors.ts";
import { checkSize, fileError, readBytes } from "./files.ts";

export { z };

export const count = z.int().positive();
/** A file may claim any size, and these are looped over before any weight can disprove them. */
export const layerCount = z.int().nonnegative().max(1000);
export const tableRows = count.max(5_000_000);
export const dropoutRate = z.number().min(0).lt(1);

/** `value` as the schema's type, or an error that names `what` and the field at fault. */
export function validate<S extends z.ZodType>(
  schema: S,
  value: unknown,
  what: string,
): z.output<S> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0];
  throw new ParselabError(`${what}: ${path.length ? `${path.join(".")}: ` : ""}${message}`);
}

function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ParselabError(`${source}: damaged, not valid JSON (${messageOf(error)})`);
  }
}

/** The largest vocabularies take a fifth of this. */
export const LARGEST_JSON = 200e6;

/** A JSON file's bytes. One of an absurd size is refused unread. */
export async function readJsonBytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const { size } = await Deno.stat(path).catch((error) => Promise.reject(fileError(path, error)));
  checkSize(path, size, LARGEST_JSON);
  return await readBytes(path);
}

export async function readJson(path: string): Promise<unknown> {
  return parseJson(new TextDecoder().decode(await readJsonBytes(path)), path);
}

/** Parses stored JSON that carries a format version, and refuses a later one by name. */
export function parseVersioned<S extends z.ZodType>(
  text: string,
  schema: S,
  version: number,
  source: string,
): z.output<S> {
  const value = parseJson(text, source) as { format?: unknown } | null;
  if (typeof value?.format === "number" && value.format > version) {
    throw new ParselabError(
      `${source}: format ${value.format} is newer than this parselab reads (${version}); upgrade`,
    );
  }
  return validate(schema, value, source);
}

export async function readVersioned<S extends z.ZodType>(
  path: string,
  schema: S,
  version: number,
): Promise<z.output<S>> {
  return parseVersioned(new TextDecoder().decode(await readBytes(path)), schema, version, path);
}
