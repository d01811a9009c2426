/** The one walk through a user's folder. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ParselabError } from "./errors.ts";
import { fileError } from "./files.ts";

/** What is at a path, after links, or why that cannot be known. */
export interface Found {
  readonly path: string;
  readonly info: Deno.FileInfo | ParselabError;
}

function faultAt(path: string, error: unknown): ParselabError {
  try {
    const target = Deno.readLinkSync(path);
    if (error instanceof Deno.errors.NotFound) {
      return new ParselabError(`${path}: a link to ${target}, which does not exist`);
    }
  } catch { /* It is no link. */ }
  return fileError(path, error);
}

/**
 * A path itself if it is no folder, and else all under it but folders and hidden names, sorted by
 * name. What cannot be read keeps its place, so that the caller may refuse it or pass over it.
 *
 * @param seen stops a loop of links
 */
export function filesAt(path: string, seen = new Set<string>()): Found[] {
  let names: string[];
  try {
    const info = Deno.statSync(path);
    if (!info.isDirectory) return [{ path, info }];
    const real = Deno.realPathSync(path);
    if (seen.has(real)) return [];
    seen.add(real);
    names = readdirSync(path).filter((name) => !name.startsWith(".")).sort();
  } catch (error) {
    return [{ path, info: faultAt(path, error) }];
  }
  return names.flatMap((name) => filesAt(join(path, name), seen));
}
