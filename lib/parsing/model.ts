/** An open model: a parser for each of its languages, and the refusal of any other language. */
import CORPORA from "../../data/corpora.json" with { type: "json" };
import { corpusFacts, type Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { MANY, SHIPPED } from "../network/shipped.ts";
import type { Language, StoredModel } from "../network/stored.ts";
import { notify, ParselabError } from "../support/errors.ts";
import type { Column } from "../treebank/annotation.ts";
import type { TextSplitter } from "../treebank/formats.ts";
import { localeOf } from "../treebank/raw_text.ts";
import type { Analyser } from "./analyser.ts";

/** A parser for one language. */
export interface Opened<T extends Task = Task>
  extends Pick<StoredModel, "training" | "calibration" | "functionTags"> {
  readonly task: T;
  readonly analyser: Analyser<TreeOf[T]>;
  readonly segmenter?: TextSplitter;
  /** The columns of CoNLL-U that its tagger and its annotator fill. */
  readonly predicts: readonly Column[];
  /** Which of a joint model's it is. */
  readonly language?: Language;
}

function named(languages: readonly Language[], given?: string): Language[] {
  return languages.filter(({ corpus, code, name }) =>
    [corpus, code, name].some((one) => one.toLowerCase() === given?.toLowerCase())
  );
}

/** The index of a joint model's language, which is named by its code, its English name or its treebank. */
export function pickLanguage(languages: readonly Language[], given?: string): number {
  if (given === undefined && languages.length === 1) return 0;
  let found = named(languages, given);
  // As in pt-BR.
  if (found.length === 0) found = named(languages, given?.split(/[-_]/)[0]);
  if (found.length === 1) return languages.indexOf(found[0]);
  const list = (some: readonly Language[]): string =>
    some.map(({ code, corpus }) => `${code} (${corpus})`).join(", ");
  throw new ParselabError(
    found.length > 1
      ? `the model has several treebanks of that language; name one: ${list(found)}`
      : `the language must be one of this joint model's: ${list(languages)}`,
  );
}

export interface About<T extends Task = Task>
  extends Pick<StoredModel, "training" | "calibration" | "languages"> {
  readonly task: T;
}
export type Opener<T extends Task = Task> = (language?: Language) => Opened<T>;

/** A language that a dependency parser of many did not learn, if `given` is a language's code. */
function otherLanguage(languages: readonly Language[], given?: string): Language | undefined {
  const code = given?.match(/^[a-z]{2,3}(?=$|[-_])/i)?.[0].toLowerCase();
  if (!code || named(languages, given).length + named(languages, code).length > 0) return;
  const name = new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code);
  return name === undefined ? undefined : { corpus: code, code, name };
}

/** A model as a parser for each of its languages. They share weights, and are disposed of together. */
export class OpenModel<T extends Task = Task> implements Disposable {
  readonly about: About<T>;
  readonly #opened = new Map<string | undefined, Opened<T>>();

  /** A language's own parts are opened when it is first asked for. */
  constructor(
    { task, training, calibration, languages }: About<T>,
    private readonly open: Opener<T>,
    private readonly networks: DisposableStack,
  ) {
    this.about = { task, training, ...languages ? { languages } : { calibration } };
    if (!languages) this.in();
  }

  in(given?: string): Opened<T> {
    if (this.networks.disposed) {
      throw new ParselabError("this parser has been disposed of; call loadParser again");
    }
    const { task, languages } = this.about;
    // Relations are the same in every language, and phrase labels are a treebank's own.
    const other = languages && task === "dependency" ? otherLanguage(languages, given) : undefined;
    const language = other ?? languages?.[pickLanguage(languages, given)];
    if (!this.#opened.has(language?.corpus)) {
      if (other) {
        notify(
          `The model has not learned ${other.name}. It gives arcs between Unicode's words, and no tags or lemmas.`,
        );
      }
      this.#opened.set(language?.corpus, this.open(language));
    }
    return this.#opened.get(language?.corpus)!;
  }

  [Symbol.dispose](): void {
    this.networks.dispose();
  }
}

/** What the catalogue says of each treebank that a model learned from: of a user's own, nothing. */
export function treebanksOf({ language, training }: Opened): ReturnType<typeof corpusFacts>[] {
  return corporaIn(language?.corpus ?? training.corpus).map(corpusFacts);
}

/** Where to find a parser of a language. */
function howToGet(task: Task, code: string, name: string): string {
  if (SHIPPED.includes(`${code}-${task}`)) return `${code}-${task} parses ${name}`;
  if (corporaIn(MANY[task]).some((id) => corpusFacts(id)?.code === code)) {
    return `multi-${task} parses ${name}`;
  }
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
