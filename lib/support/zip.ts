import type { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import { messageOf, ParselabError } from "./errors.ts";
import { remove } from "./files.ts";

/** One member of a downloaded zip archive, checked against its checksum. A damaged archive is deleted. */
export async function* zipMember(archive: string, name: string): AsyncGenerator<Uint8Array> {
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
