/** `serve`: a model that stays open, and answers each line of standard input with one of JSON. */
import { Buffer, isUtf8 } from "node:buffer";
import { inLanguage, type OpenModel } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { messageOf, notify, ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import { type Fields, jsonFields } from "../treebank/records.ts";
import { checkWords } from "../treebank/sentence.ts";
import { print, refuseOutput } from "./output.ts";
import { jsonObject } from "./parse/fields.ts";
import { type Flags, type Settings, settingsOf } from "./parse/settings.ts";
import { asJson, resultsOf } from "./parse/writers.ts";

/** A reply is one string, and some twenty times as long as its request. */
const MEGABYTES = 8;
const LF = 0x0a;

const Request = z.object({
  text: z.string().optional(),
  words: z.array(z.string()).optional(),
  language: z.string().optional(),
  id: z.unknown().optional(),
});

/** Unlike a file's reader, it ends a line only at LF and goes on past any. One too long is undefined. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer | undefined> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  const hold = (piece: Uint8Array): void => {
    length += piece.length;
    if (length <= MEGABYTES * 2 ** 20) pieces.push(piece);
  };
  const release = (): Buffer | undefined => {
    const line = length <= MEGABYTES * 2 ** 20 ? Buffer.concat(pieces) : undefined;
    pieces = [];
    length = 0;
    return line;
  };
  for await (let chunk of bytes) {
    for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF)) {
      hold(chunk.subarray(0, end));
      yield release();
      chunk = chunk.subarray(end + 1);
    }
    hold(chunk);
  }
  if (length > 0) yield release();
}

function fieldsOf(line: Buffer | undefined): Fields {
  if (!line) throw new ParselabError(`the line is over ${MEGABYTES} MB; send the text in parts`);
  if (!isUtf8(line)) throw new ParselabError("the line is not UTF-8 text");
  return jsonFields(line.toString().trim());
}

/** Each as `parse --json` writes it. */
function sentencesFor(fields: Fields, opened: OpenModel, settings: Settings): string[] {
  const request = Object.fromEntries([...fields].map(([name, json]) => [name, JSON.parse(json)]));
  checkOptions("a request", request, Object.keys(Request.shape));
  const { text, words, language = settings.language } = validate(Request, request, "the request");
  if ((text === undefined) === (words === undefined)) {
    throw new ParselabError('a request has either "text" or "words"');
  }
  const model = inLanguage(opened, language);
  const items = words ? [{ words, line: 1 }] : splitterOf(model, language).split(text!);
  const entries = items.map((item, i) => ({ ...item, number: i + 1 }));
  for (const { words, number } of entries) checkWords(words, `sentence ${number}`);
  return resultsOf(model, entries, settings).map((result, i) =>
    asJson(entries[i], result, settings)
  );
}

function replyTo(line: Buffer | undefined, opened: OpenModel, settings: Settings): string {
  let id: Fields = new Map();
  try {
    const fields = fieldsOf(line);
    id = new Map([...fields].filter(([name]) => name === "id"));
    const sentences = sentencesFor(fields, opened, settings).join();
    return jsonObject(`"sentences":[${sentences}]`, id, notify);
  } catch (error) {
    // Even a fault of ours is answered, or the caller would wait for ever.
    return jsonObject(`"error":${JSON.stringify(messageOf(error))}`, id, notify);
  }
}

export async function serve(name: string, flags: Flags): Promise<void> {
  refuseOutput("-");
  using opened = await openModel(name);
  // Without the flag, each request to a model of many languages names its own.
  if (flags.language !== undefined) inLanguage(opened, flags.language);
  const settings = settingsOf({ ...flags, json: true }, opened.about.task, notify);
  for await (const line of linesOf(Deno.stdin.readable)) print(replyTo(line, opened, settings));
}
