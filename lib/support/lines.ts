/** The one place where bytes become lines of text. Every format's reader is fed from here. */
import { Buffer, isUtf8 } from "node:buffer";
import { errorAt, ParselabError } from "./errors.ts";
import { fileError } from "./files.ts";
import { binaryFault } from "./signatures.ts";

const MAX_LINE_BYTES = 64 * 2 ** 20;
/** A line longer than this goes in pieces to a reader that takes them. */
const PART_BYTES = 2 ** 16;
const LINE_END = /\r\n|\n|\r/;
const [TAB, LF, CR, SPACE] = new TextEncoder().encode("\t\n\r ");

/** A reader of one format. It hands each finished item to the `emit` that it was made with. */
export interface LineReader {
  line(text: string, number: number): void;
  /**
   * A reader that has this may get a very long line in pieces: the leading ones here, each ending
   * in a space or tab, and the last, which may be empty, in `line`. Joined, they are the line.
   */
  part?(text: string, number: number): void;
  /** No more is at hand just now, so a reader that works in batches should not wait for it. */
  pause?(): void;
  end?(lines: number): void;
  /** Whether a NUL may stand in a line, as in scraped prose. Elsewhere it shows a damaged file. */
  readonly takesNul?: boolean;
}
export type Format<T> = (source: string, emit: (item: T) => void) => LineReader;

/** The name of a file in messages. */
export function sourceName(path: string): string {
  return path === "-" ? "standard input" : path;
}

/** The bytes of a file, or of standard input for `-`, decompressed if they are gzip. */
export async function* openBytes(path: string): AsyncGenerator<Uint8Array> {
  const stream = path === "-" ? Deno.stdin.readable : (await Deno.open(path)).readable;
  const chunks = stream.values();
  const first = (await chunks.next()).value;
  if (!first) return;
  const all = (async function* (): AsyncGenerator<Uint8Array> {
    try {
      yield first;
      yield* chunks;
    } finally {
      await chunks.return?.();
    }
  })();
  if (first[0] !== 0x1f || first[1] !== 0x8b) return yield* all;
  const [{ pipeline }, { createGunzip }] = [await import("node:stream"), await import("node:zlib")];
  yield* pipeline(all, createGunzip(), () => {});
}

/** Passes bytes on, unless they start as a known kind of file that is no text. */
async function* checked(
  bytes: AsyncIterable<Uint8Array>,
  source: string,
): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const chunk of bytes) {
    const fault = isFirst &&
      binaryFault(Buffer.from(chunk.subarray(0, 2 ** 16)).toString("latin1"));
    if (fault) throw new ParselabError(`${source}: ${fault}`);
    isFirst = false;
    yield chunk;
  }
}

/** Whole lines, with their ends, or else a leading piece of one line. */
interface Run {
  readonly bytes: Buffer;
  readonly isPart: boolean;
}

/** The place just after the last of two bytes in a chunk, or 0 if it has neither. */
function afterLast(chunk: Uint8Array, one: number, other: number): number {
  return Math.max(chunk.lastIndexOf(one), chunk.lastIndexOf(other)) + 1;
}

/** Cuts bytes into runs as they arrive. No cut falls inside a character. */
async function* runsOf(
  bytes: AsyncIterable<Uint8Array>,
  inParts: boolean,
  tooLong: () => Error,
): AsyncGenerator<Run> {
  let pending: Uint8Array[] = [];
  let pendingBytes = 0;
  let lastByte = LF;
  for await (const arrived of bytes) {
    // A CR ends its line at once, so the LF of a CRLF that two chunks share is left over.
    const chunk = lastByte === CR && arrived[0] === LF ? arrived.subarray(1) : arrived;
    lastByte = arrived.at(-1) ?? lastByte;
    const linesEnd = afterLast(chunk, LF, CR);
    const isPart = linesEnd === 0 && inParts && pendingBytes + chunk.length >= PART_BYTES;
    const end = isPart ? afterLast(chunk, SPACE, TAB) : linesEnd;
    if (end > 0) {
      yield { bytes: Buffer.concat([...pending, chunk.subarray(0, end)]), isPart };
      pending = [];
      pendingBytes = 0;
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
    if (pendingBytes > MAX_LINE_BYTES) throw tooLong();
  }
  if (lastByte === LF || lastByte === CR) return;
  yield { bytes: Buffer.concat([...pending, Buffer.of(LF)]), isPart: false };
}

/** The lines of a run, up to any that is not text, and what is wrong with that one. */
function decode(run: Buffer, takesNul = false): { lines: string[]; fault?: string } {
  const isText = (bytes: Buffer): boolean => isUtf8(bytes) && (takesNul || !bytes.includes(0));
  if (isText(run)) return { lines: splitLines(run.toString()) };
  const all = splitLines(run.toString("latin1")).map((line) => Buffer.from(line, "latin1"));
  const bad = all.findIndex((line) => !isText(line));
  const fault = isUtf8(all[bad])
    ? "not UTF-8 text: it holds a NUL character; remove those, or convert the file from UTF-16"
    : "not UTF-8 text; save or convert the file as UTF-8";
  return { lines: all.slice(0, bad).map((line) => line.toString()), fault };
}

function splitLines(text: string): string[] {
  const lines = text.split(LINE_END);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Files joined with `cat` carry byte-order marks past their first line. */
function withoutMark(line: string): string {
  return line.charCodeAt(0) === 0xfeff ? line.slice(1) : line;
}

/**
 * Reads a file piece by piece, yielding the items that each piece completes. The items before a
 * fault are yielded before it is thrown.
 */
export async function* streamItems<T>(
  path: string,
  format: Format<T>,
  bytes: AsyncIterable<Uint8Array> = openBytes(path),
): AsyncGenerator<T[]> {
  const source = sourceName(path);
  const items: T[] = [];
  const reader = format(source, (item) => items.push(item));
  let number = 1;
  let midLine = false;
  const tooLong = (): Error => errorAt(source, number, "the line is over 64 MB");
  try {
    for await (const run of runsOf(checked(bytes, source), reader.part !== undefined, tooLong)) {
      const { lines, fault } = decode(run.bytes, reader.takesNul);
      for (const line of lines) {
        const text = midLine ? line : withoutMark(line);
        midLine = run.isPart;
        if (run.isPart) reader.part!(text, number);
        else {
          reader.line(text, number);
          number += 1;
        }
      }
      reader.pause?.();
      if (fault) throw errorAt(source, number, fault);
      if (items.length > 0) yield items.splice(0);
    }
    reader.end?.(number - 1);
  } catch (error) {
    if (items.length > 0) yield items.splice(0);
    throw fileError(source, error);
  }
  if (items.length > 0) yield items;
}

export async function readItems<T>(
  path: string,
  format: Format<T>,
  bytes?: AsyncIterable<Uint8Array>,
): Promise<T[]> {
  return (await Array.fromAsync(streamItems(path, format, bytes))).flat() as T[];
}

/** The lines of a file. */
export function readLines(path: string, bytes?: AsyncIterable<Uint8Array>): Promise<string[]> {
  return readItems<string>(path, (_, emit) => ({ line: (text) => emit(text) }), bytes);
}

/** Reads items from text that is already in memory. */
export function parseItems<T>(text: string | string[], format: Format<T>, source = "text"): T[] {
  const items: T[] = [];
  const lines = typeof text === "string" ? splitLines(text).map(withoutMark) : text;
  const reader = format(source, (item) => items.push(item));
  lines.forEach((line, i) => reader.line(line, i + 1));
  reader.end?.(lines.length);
  return items;
}
