/** The formats of input, and their readers. The flags tell which, or else a name, or first lines. */
import { Buffer } from "node:buffer";
import { fileError } from "../support/files.ts";
import { type Format, openBytes, sourceName } from "../support/lines.ts";
import { COMMENT_LINE } from "./brackets.ts";
import { tokensFormat } from "./raw_text.ts";
import { mayOpenForeign, recogniseTrees, refuseForeign } from "./recognise.ts";
import { jsonlFormat, opensJson, type TextRecord } from "./records.ts";
import type { Tokens } from "./sentence.ts";

const PROSE = ["text", "lines", "markdown", "html"] as const;
/** The formats whose text must be split into words. */
export const UNTOKENISED = [...PROSE, "jsonl", "csv"] as const;
export const INPUT_FORMATS = [...UNTOKENISED, "tokens", "conllu", "brackets"] as const;
export type InputFormat = typeof INPUT_FORMATS[number];

/** What finds the sentences of a file of running text, of one with a sentence a line, or of a text. */
export interface TextSplitter extends Record<"text" | "lines", Format<Tokens>> {
  split(text: string): Tokens[];
}

/** @param splitter is called only for a format that needs it */
export async function proseReader(
  format: typeof PROSE[number] | "tokens",
  splitter: () => TextSplitter,
): Promise<Format<Tokens>> {
  if (format === "tokens") return tokensFormat;
  if (format === "text" || format === "lines") return splitter()[format];
  const { markupFormat } = await import("./text/markup.ts");
  return markupFormat(format, (text) => splitter().split(text));
}

export async function recordReader(
  format: "jsonl" | "csv",
  { field = "text" }: FormatFlags,
): Promise<Format<TextRecord>> {
  if (format === "jsonl") return jsonlFormat(field);
  return (await import("./csv_records.ts")).csvFormat(field);
}

/** What a user says of an input: its format, and the field of a record that holds the text. */
export interface FormatFlags {
  readonly input?: InputFormat;
  readonly field?: string;
}

const ENDINGS: [RegExp, InputFormat][] = [
  [/\.conll\w*$/i, "conllu"],
  [/\.(mrg|ptb|trees?|psd)$/i, "brackets"],
  [/\.(jsonl?|ndjson)$/i, "jsonl"],
  [/\.[ct]sv$/i, "csv"],
  [/\.(md|markdown|mdown|mkd)$/i, "markdown"],
  [/\.x?html?$/i, "html"],
];
/** An input that this many bytes leave in doubt is prose. */
const LOOK_AHEAD = 2 ** 16;
/** A labelled phrase or a tagged word, which a transcript's ((door slams)) is not. */
const LABELLED = /\([^\s()]+\s*\(|\([^\s()a-z]+\s+[^\s()]+\s*\)/;
/** A line that only opens brackets, as the first of an indented tree or of indented JSON may. */
const OPENING = /^\s*((\(\s*)+([^\s()]+\s*)?|([[{]\s*)+)$/;
const PAGE = /^\s*<(!doctype\s+html|html[\s>])/i;
/** A table's header with a column `text`. Prose has a space after its commas. */
const HEADER = /^(?!.*[,;|] )(?=.*[,;|\t])(.*[,;|\t])?"?text"?([,;|\t].*)?$/i;

export function holdsRecords(format?: InputFormat): boolean {
  return format === "jsonl" || format === "csv";
}

/** The format that is known before a file is opened. */
export function namedFormat(path: string, { input }: FormatFlags): InputFormat | undefined {
  const name = path.replace(/\.gz$/i, "");
  return input ?? ENDINGS.find(([ending]) => ending.test(name))?.[1];
}

/** The format of an input that starts with these lines, unless more are needed to tell. */
function formatOfLines(
  lines: readonly string[],
  { field }: FormatFlags,
  source: string,
): InputFormat | undefined {
  if (PAGE.test(lines.join("\n"))) return "html";
  refuseForeign(lines, source);
  const body = lines.filter((line) => line.trim() !== "" && !COMMENT_LINE.test(line));
  if (body.length === 0 || mayOpenForeign(body)) return;
  if (opensJson(body.join("\n"))) return "jsonl";
  const trees = recogniseTrees(lines);
  if (trees === "conll") return "conllu";
  if (trees === "brackets" && LABELLED.test(body.join("\n"))) return "brackets";
  if (body.every((line) => OPENING.test(line))) return;
  return field !== undefined || HEADER.test(body[0].slice(0, 1000)) ? "csv" : "text";
}

export interface Source {
  readonly format: InputFormat;
  readonly bytes: AsyncIterable<Uint8Array>;
}

/**
 * Opens an input. It waits for no more lines than it needs, so that a pipe is answered at once.
 *
 * @param isFile if so, it is closed until its bytes are read, and any number may be held
 */
export async function openSource(
  path: string,
  flags: FormatFlags,
  isFile = false,
): Promise<Source> {
  const source = sourceName(path);
  const rest = openBytes(path);
  const seen: Uint8Array[] = [];
  let format = namedFormat(path, flags);
  try {
    while (!format) {
      const { value } = await rest.next();
      if (value) seen.push(value);
      const start = Buffer.concat(seen);
      const lines = new TextDecoder().decode(start).split(/\r\n|\n|\r/);
      const enough = !value || start.length >= LOOK_AHEAD;
      format = enough
        ? formatOfLines(lines, flags, source) ?? "text"
        : formatOfLines(lines.slice(0, -1), flags, source);
    }
  } catch (error) {
    throw fileError(source, error);
  } finally {
    if (!format || isFile) await rest.return(undefined);
  }
  return { format, bytes: isFile ? openBytes(path) : resumed(seen, rest) };
}

async function* resumed(
  seen: readonly Uint8Array[],
  rest: AsyncGenerator<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  try {
    yield* seen;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}
