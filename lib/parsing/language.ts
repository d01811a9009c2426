/** The language that a model parses, and the refusal of any other. */
import CORPORA from "../../data/corpora.json" with { type: "json" };
import { corpusFacts, type Task } from "../corpora/catalogue.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { SHIPPED } from "../network/shipped.ts";
import { ParselabError } from "../support/errors.ts";
import { localeOf } from "../treebank/raw_text.ts";
import type { Opened, OpenModel } from "./model.ts";

/** What the catalogue says of each treebank that a model learned from: of a user's own, nothing. */
export function treebanksOf({ language, training }: Opened): ReturnType<typeof corpusFacts>[] {
  return corporaIn(language?.corpus ?? training.corpus).map(corpusFacts);
}

/** Where to find a parser of a language. */
function howToGet(task: Task, code: string, name: string): string {
  if (SHIPPED.includes(`${code}-${task}`)) return `${code}-${task} parses ${name}`;
  const id = Object.entries(CORPORA)
    .find(([, entry]) => entry.task === task && entry.code === code)?.[0];
  const data = id ? `--corpus ${id}` : "--train FILE --dev FILE";
  return `No shipped model parses ${name}; train one${id ? "" : " on a treebank of yours"} with: ` +
    `parselab train ${task} ${data} --segment --out my-${code}`;
}

/** The code of a model's language. Only a model of a user's own files may be of any that is `given`. */
export function languageOf(model: Opened, given?: string): string {
  if (model.language) return model.language.code;
  const [own] = treebanksOf(model);
  if (!own) return given === undefined ? "en" : localeOf(given).toString();
  const names = [own.code, own.language, own.id].map((name) => name.toLowerCase());
  if (given === undefined || names.includes(`${given}`.toLowerCase())) return own.code;
  const { language: code } = localeOf(given);
  if (code === localeOf(own.code).language) return own.code;
  const name = new Intl.DisplayNames("en", { type: "language" }).of(code)!;
  throw new ParselabError(
    `the model parses ${own.language}, not ${name}. ${howToGet(model.task, code, name)}`,
  );
}

/** A model's parser for a language, which it must have. */
export function inLanguage<T extends Task>(model: OpenModel<T>, given?: string): Opened<T> {
  const parser = model.in(given);
  languageOf(parser, given);
  return parser;
}
