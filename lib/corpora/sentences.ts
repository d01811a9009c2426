/** The sentences of unlabelled text, from files in any format that `parse` reads. */
import { Buffer } from "node:buffer";
import { errorAt, ParselabError } from "../support/errors.ts";
import { fileError } from "../support/files.ts";
import { stopIfAsked } from "../support/interrupt.ts";
import { type Format, streamItems } from "../support/lines.ts";
import { z } from "../support/schema.ts";
import { conllFormat } from "../treebank/conll.ts";
import { formsOf } from "../treebank/dependency.ts";
import {
  type FormatFlags,
  INPUT_FORMATS,
  type InputFormat,
  openSource,
  proseReader,
  recordReader,
  type TextSplitter,
  UNTOKENISED,
} from "../treebank/formats.ts";
import { readTrees } from "../treebank/prepare.ts";
import { lineFormat, splitText, textFormat } from "../treebank/raw_text.ts";
import type { TextRecord } from "../treebank/records.ts";
import { checkWords, type Tokens } from "../treebank/sentence.ts";
import { spelling } from "../treebank/spelling.ts";
import { wordsOf } from "../treebank/tree.ts";

export const TextFiles = z.array(z.string(), 'give a list of files, as in ["text.txt"]').min(1);

/** How a run's text is written, where its files do not show that. As the flags of `parse`. */
export const TEXT_SETTINGS = {
  input: z.enum(INPUT_FORMATS).optional(),
  field: z.string().optional(),
  conventions: z.string().optional(),
};

export interface TextReading extends FormatFlags {
  /** Those of bracketed trees. */
  readonly conventions?: string;
  /** Whose rules split running text, unless there is a `splitter`. English by default. */
  readonly language?: string;
  splitter?(): TextSplitter;
  readonly signal?: AbortSignal;
}

const HEAD_BYTES = 2 ** 16;

async function headOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  let head = Buffer.alloc(0);
  for await (const chunk of bytes) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= HEAD_BYTES) break;
  }
  return head.toString();
}

/** After a word or a no-break space. Inside a line, a stop after few letters may end an abbreviation. */
const JOINED_MARK =
  /([\p{L}\p{N}\u00a0][,;:!?।؟،]|(\p{L}{3}|\u00a0)\.)["'”’)]*(?!\S)|\p{L}\.["'”’)]*$|\p{L}[。，、！？]/gmu;
const LONE_MARK = /(?<![^ \t\r\n])[,;:!?.।؟،。，、！？](?!\S)/gu;

/** Tokenised text sets its punctuation apart. */
function isTokenised(text: string): boolean {
  return (text.match(JOINED_MARK)?.length ?? 0) <= (text.match(LONE_MARK)?.length ?? 0);
}

/** As `parse` tells it, except that text which is already tokenised keeps its tokens and lines. */
export async function formatOf(path: string, reading: TextReading): Promise<InputFormat> {
  const { format, bytes } = await openSource(path, reading, true);
  if (format !== "text" || reading.input) return format;
  const head = await headOf(bytes).catch((error) => Promise.reject(fileError(path, error)));
  return isTokenised(head) ? "tokens" : "text";
}

/** A setting that no file needs shows that the user means another format, or another file. */
export function checkSettings(formats: readonly InputFormat[], reading: TextReading): void {
  const uses: [keyof TextReading, readonly InputFormat[]][] = [
    ["field", ["jsonl", "csv"]],
    ["conventions", ["brackets"]],
    ["language", UNTOKENISED],
  ];
  for (const [name, fitting] of uses) {
    if (reading[name] === undefined || formats.some((format) => fitting.includes(format))) continue;
    throw new ParselabError(
      `--${name} does not apply to text that is read as ${
        formats[0]
      }; --input names another format`,
    );
  }
}

function splitterFor({ splitter, language = "en" }: TextReading): TextSplitter {
  return splitter?.() ?? {
    text: textFormat(language),
    lines: lineFormat(language),
    split: (text) => splitText(text, language),
  };
}

function inRecords(records: Format<TextRecord>, splitter: TextSplitter): Format<Tokens> {
  return (source, emit) =>
    records(source, (record) => {
      const { line } = record;
      if ("fault" in record) throw errorAt(source, line, record.fault);
      const { text } = record;
      for (const { words } of Array.isArray(text) ? [{ words: text }] : splitter.split(text)) {
        if (words.length > 0) emit({ words, line });
      }
    });
}

async function readerOf(
  format: Exclude<InputFormat, "brackets">,
  reading: TextReading,
): Promise<Format<Tokens>> {
  const splitter = (): TextSplitter => splitterFor(reading);
  switch (format) {
    case "conllu":
      return (source, emit) =>
        conllFormat(source, ({ tree, line }) => emit({ words: formsOf(tree), line }));
    case "jsonl":
    case "csv":
      return inRecords(await recordReader(format, reading), splitter());
    default:
      return await proseReader(format, splitter);
  }
}

async function* wordsIn(path: string, reading: TextReading): AsyncGenerator<string[][]> {
  const format = await formatOf(path, reading);
  if (format === "brackets") {
    const sentences = (await readTrees(path, { conventions: reading.conventions })).map(wordsOf);
    sentences.forEach((words, i) => checkWords(words, `${path}: tree ${i + 1}`));
    return yield sentences;
  }
  for await (const run of streamItems(path, await readerOf(format, reading))) {
    for (const { words, line } of run) checkWords(words, `${path}:${line}: the sentence`);
    yield run.map(({ words }) => words);
  }
}

/** The files' sentences, some at a time, spelt as models see them. */
export async function* sentencesOf(
  paths: readonly string[],
  reading: TextReading = {},
): AsyncGenerator<string[][]> {
  for (const path of paths) {
    for await (const run of wordsIn(path, reading)) {
      await stopIfAsked(reading.signal);
      yield run.map((words) => words.map(spelling));
    }
  }
}
