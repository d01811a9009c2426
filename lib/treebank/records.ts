/** Texts that stand in one field of a record, such as a row of a table, beside other fields. */
import { errorAt, messageOf, ParselabError, quote } from "../support/errors.ts";
import type { Format } from "../support/lines.ts";

/** Each field's value as JSON, so that a number of any length is written back as it was read. */
export type Fields = ReadonlyMap<string, string>;

interface Located {
  /** The line on which the record starts. */
  readonly line: number;
  /** All but the text. */
  readonly fields: Fields;
}

/** Running text, or a sentence's words. A broken record has a fault, and spoils no other. */
export type TextRecord = Located & ({ text: string | string[] } | { fault: string });

/** The place of a name among others: exactly, or else but for case, padding and accents' coding. */
export function fieldIndex(names: readonly string[], wanted: string): number {
  if (names.includes(wanted)) return names.indexOf(wanted);
  const plain = (name: string): string => name.trim().toLowerCase().normalize();
  return names.map(plain).indexOf(plain(wanted));
}

export function noSuchField(names: readonly string[], wanted: string): string {
  const some = names.slice(0, 20).map(quote).join(", ") || "nothing";
  return `no field is called ${quote(wanted)}; name the text with --field (found: ${some})`;
}

/** TypeScript does not yet declare JSON's access to source text. */
const SourceJson = JSON as unknown as {
  parse(
    text: string,
    revive: (key: string, value: unknown, at: { source: string }) => unknown,
  ): unknown;
  rawJSON(source: string): unknown;
};

/** The fields of a JSON object. Numbers keep their digits: a 64-bit id does not fit a double. */
export function jsonFields(json: string): Map<string, string> {
  if (json.startsWith("[")) throw new ParselabError("a list, not an object a line");
  if (!json.startsWith("{")) {
    throw new ParselabError(`${quote(json)} is not a JSON object on one line`);
  }
  try {
    const object = SourceJson.parse(
      json,
      (_, value, { source }) => typeof value === "number" ? SourceJson.rawJSON(source) : value,
    );
    return new Map(Object.entries(object!).map(([name, value]) => [name, JSON.stringify(value)]));
  } catch (error) {
    const cause = error instanceof RangeError ? "nested too deeply" : messageOf(error);
    throw new ParselabError(`not a JSON object on one line: ${cause.replace(/ \(line 1 .*/, "")}`);
  }
}

function jsonRecord(json: string, line: number, field: string): TextRecord {
  let fields = new Map<string, string>();
  const broken = (fault: string): TextRecord => ({ line, fields, fault });
  try {
    fields = jsonFields(json);
  } catch (error) {
    return broken(messageOf(error));
  }
  const names = [...fields.keys()];
  const name = names[fieldIndex(names, field)];
  if (name === undefined) return broken(noSuchField(names, field));
  const text: unknown = JSON.parse(fields.get(name)!) ?? "";
  fields.delete(name);
  const isWords = Array.isArray(text) && text.every((word) => typeof word === "string");
  if (typeof text === "string" || isWords) return { line, fields, text };
  return broken(`the field ${quote(name)} is neither a string nor a list of words`);
}

/** An object's first key, or a list's first strings. Prose in brackets has neither. */
const JSON_OPENING =
  /^\s*((\[\s*)*\{\s*"[^"]*"\s*:|(\[\s*)+"([^"\\]|\\.)*"\s*(,\s*("|$)|\]\s*([,[\]]|$)|$))/;

/** Whether a text starts as JSON does, be it JSON Lines or not. */
export function opensJson(text: string): boolean {
  return JSON_OPENING.test(text.slice(0, 10_000));
}

/** Why a file with this first line is JSON of another layout, whose lines are no records. */
function layoutFault(first: string): string | undefined {
  const wanted = "and parselab reads JSON Lines, an object a line";
  if (first.startsWith("[")) return `the file is a JSON array, ${wanted}; jq -c '.[]' converts it`;
  if (first === "{") return `the file is indented JSON, ${wanted}; jq -c . converts it`;
}

/** JSON Lines: an object a line. A text that is null is empty. */
export function jsonlFormat(field: string): Format<TextRecord> {
  return (source, emit) => {
    let started = false;
    return {
      line(text, line): void {
        const json = text.trim();
        if (json === "") return;
        const fault = !started && layoutFault(json);
        if (fault) throw errorAt(source, line, fault);
        started = true;
        emit(jsonRecord(json, line, field));
      },
    };
  };
}
