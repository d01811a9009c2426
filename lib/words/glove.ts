/** GloVe as its makers publish it (Pennington, Socher & Manning 2014; public domain). */
import type { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import { download } from "../corpora/download.ts";
import { messageOf, ParselabError } from "../support/errors.ts";
import { remove, withLock } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { statusLine } from "../support/status.ts";

/** Whether `name` is one of the published sets, and no path. */
export function isPublishedGlove(name: string): boolean {
  return /^glove\.(6B\.(50|100|200|300)d|(42|840)B\.300d)$/.test(name);
}

/** One member of a zip archive, checked against its checksum. A damaged archive is deleted. */
async function* member(archive: string, name: string): AsyncGenerator<Uint8Array> {
  const { open } = await import("npm:yauzl-promise@4.0.0");
  try {
    const zip = await open(archive);
    try {
      for await (const entry of zip) {
        if (entry.filename !== name) continue;
        const bytes: Readable = await entry.openReadStream({ validateCrc32: false });
        let checksum = 0;
        for await (const chunk of bytes) {
          checksum = crc32(chunk, checksum);
          yield chunk;
        }
        if (checksum === entry.crc32) return;
      }
    } finally {
      await zip.close();
    }
    throw new Error(`it has no intact ${name}`);
  } catch (error) {
    await remove(archive);
    throw new ParselabError(`${archive} was damaged (${messageOf(error)}); run again to fetch it`);
  }
}

/** The text of a published set, downloaded if need be. Undefined for any other name. */
export async function publishedVectors(
  name: string,
  site = "https://nlp.stanford.edu/data",
): Promise<AsyncIterable<Uint8Array> | undefined> {
  if (!isPublishedGlove(name)) return;
  const file = name.startsWith("glove.6B") ? "glove.6B.zip" : `${name}.zip`;
  const archive = cachePath("vectors", file);
  using status = statusLine();
  await withLock(
    `${archive}.lock`,
    `downloading ${file}`,
    () => download(`${site}/${file}`, archive, status.bytes(file)),
  );
  return member(archive, `${name}.txt`);
}
