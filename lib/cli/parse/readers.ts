/** A reader of sentences for each input format. Nothing here needs a model's weights. */
import type { Splitter } from "../../parsing/splitter.ts";
import { ParselabError, quote } from "../../support/errors.ts";
import type { Format } from "../../support/lines.ts";
import type { InputFormat } from "../../treebank/formats.ts";
import { fieldIndex, jsonlFormat, type TextRecord } from "../../treebank/records.ts";
import { tokensFormat } from "../../treebank/tokens.ts";
import type { Item, Settings } from "./item.ts";
import { bracketItems, conllItems } from "./tree_readers.ts";

export interface Reading extends Settings {
  /** It is called only for input that is to be split. */
  splitter(): Splitter;
}

function sentencesOf(record: TextRecord, splitter: Splitter): Item[] {
  const { line, fields } = record;
  if ("fault" in record) return [{ words: [], line, fields, fault: record.fault }];
  if (Array.isArray(record.text)) return [{ words: record.text, line, fields }];
  const sentences = splitter.split(record.text);
  if (sentences.length === 0) return [{ words: [], places: [], line, fields }];
  return sentences.map((sentence) => ({ ...sentence, line, fields }));
}

/**
 * Records with only the fields that `--carry` names. A name that none of them has is refused: in a
 * table at once, and in JSON Lines, whose records may differ, at the end.
 */
function carrying(
  records: Format<TextRecord>,
  wanted: readonly string[],
  isTable: boolean,
): Format<TextRecord> {
  return (source, emit) => {
    const met = new Set<string>();
    let sound = false;
    const check = (): void => {
      const absent = sound ? wanted.find((name) => fieldIndex([...met], name) < 0) : undefined;
      if (absent === undefined) return;
      const some = [...met].slice(0, 20).map(quote).join(", ") || "none";
      throw new ParselabError(
        `${source}: --carry names ${quote(absent)}, and the fields beside the text are: ${some}`,
      );
    };
    const reader = records(source, (record) => {
      const names = [...record.fields.keys()];
      const kept = wanted.map((name) => names[fieldIndex(names, name)]);
      for (const name of names) met.add(name);
      sound ||= "text" in record;
      if (isTable) check();
      emit({
        ...record,
        fields: new Map([...record.fields].filter(([name]) => kept.includes(name))),
      });
    });
    return {
      line: reader.line,
      end(lines): void {
        reader.end?.(lines);
        check();
      },
    };
  };
}

function recordItems(all: Format<TextRecord>, reading: Reading, isTable: boolean): Format<Item> {
  const records = reading.carry ? carrying(all, reading.carry, isTable) : all;
  const splitter = reading.splitter();
  return (source, emit) =>
    records(source, (record) => {
      for (const item of sentencesOf(record, splitter)) emit(item);
    });
}

/** Every file must have what `--given` takes from it. */
function checkGiven(format: InputFormat, { given }: Reading, source: string): void {
  if (format === "brackets") return;
  const misfit = (flag: string, needs: string): Error =>
    new ParselabError(`${source} is read as ${format}, and ${flag} needs ${needs}`);
  if (given?.includes("brackets")) throw misfit("--given brackets", "bracketed trees");
  if (given && format !== "conllu") throw misfit("--given tags", "bracketed trees or CoNLL-U");
}

export async function readerOf(
  format: InputFormat,
  reading: Reading,
  source: string,
): Promise<Format<Item>> {
  checkGiven(format, reading, source);
  const { field = "text" } = reading;
  switch (format) {
    case "text":
    case "lines":
      return reading.splitter()[format];
    case "tokens":
      return tokensFormat;
    case "brackets":
      return bracketItems(reading);
    case "conllu":
      return conllItems(reading);
    case "jsonl":
      return recordItems(jsonlFormat(field), reading, false);
    case "csv": {
      const { csvFormat } = await import("../../treebank/csv_records.ts");
      return recordItems(csvFormat(field), reading, true);
    }
  }
}
