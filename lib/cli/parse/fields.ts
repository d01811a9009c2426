/** A record's other fields, as they are written beside each of its results. */
import { quote } from "../../support/errors.ts";
import type { Fields } from "../../treebank/records.ts";

/** The keys of our own JSON, whatever the flags, so that a field's name does not depend on them. */
const JSON_KEYS =
  /^(file|line|words|offsets|error|tags|trees?|phrases|heads|labels|confidences?|lemmas|features|xpos)$/;
const CSV_KEYS =
  /^(file|sentence|id|form|lemma|[ux]pos|feats|head|deprel|(tree_)?confidence|error)$/;
/** Comments that we write, or that UD's tools give a meaning, some by their start alone. */
const COMMENT_KEYS =
  /^(sent_id|parallel_id|newdoc|newpar|global\.)|^(text|error|rank|score|confidence)$/;

type Note = (message: string) => void;

/** Fields under names that are distinct, and none of ours. */
function renamed(
  fields: Fields,
  taken: RegExp,
  note: Note,
  spell = (name: string): string => name,
): Fields {
  const result = new Map<string, string>();
  for (const [name, json] of fields) {
    let key = spell(name);
    while (taken.test(key) || result.has(key) || (key !== name && fields.has(key))) {
      key = `input_${key}`;
    }
    if (key !== name) note(`The field ${quote(name)} is written as ${quote(key)}.`);
    result.set(key, json);
  }
  return result;
}

/** Writes a record's fields once, however many sentences share them. */
function onceEach<T>(write: (fields: Fields, note: Note) => T): typeof write {
  const written = new WeakMap<Fields, T>();
  return (fields, note) => {
    if (!written.has(fields)) written.set(fields, write(fields, note));
    return written.get(fields)!;
  };
}

const jsonMembers = onceEach((fields, note) =>
  [...renamed(fields, JSON_KEYS, note)]
    .map(([name, json]) => `${JSON.stringify(name)}:${json},`).join("")
);

function escaped(json: string, pattern: RegExp): string {
  const code = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, "0");
  return json.replace(pattern, (unit) => `\\u${code(unit)}`);
}

/** A record's fields, then `own` members: on one line, even for Python's `splitlines`. */
export function jsonObject(own: string, fields: Fields | undefined, note: Note): string {
  const json = `{${fields ? jsonMembers(fields, note) : ""}${own}}`;
  return escaped(json, /[\x85\u2028\u2029]/g);
}

/** From each field's name to that of its column in a table. */
export function fieldColumns(names: readonly string[], note: Note): Fields {
  const columns = renamed(new Map(names.map((name) => [name, name])), CSV_KEYS, note);
  return new Map([...columns].map(([column, name]) => [name, column]));
}

/** A string as itself, null as nothing, and any other value as JSON. */
export function cellOf(json = "null"): string {
  return json.startsWith('"') || json === "null" ? JSON.parse(json) ?? "" : json;
}

/** Whether a comment can hold a text as it is. CoNLL-U also requires composed accents. */
function fits(text: string): boolean {
  return !/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(text) && text === text.normalize();
}

/** A CoNLL-U comment. A string that a line would alter, and any other value, is written as JSON. */
export function comment(name: string, json: string): string {
  const text: string = json.startsWith('"') ? JSON.parse(json) : "";
  if (fits(text) && text === text.trim() && /^[^"]/.test(text)) return `# ${name} = ${text}`;
  return `# ${name} = ${fits(json) ? json : escaped(json, /[^ -~]/g)}`;
}

export const fieldComments: (fields: Fields, note: Note) => string[] = onceEach((fields, note) => {
  const spell = (name: string): string => name.normalize().replace(/[\s=\p{Cc}]+|^$/gu, "_");
  return [...renamed(fields, COMMENT_KEYS, note, spell)].map(([name, json]) => comment(name, json));
});
