/** Takes each file's sentences to the parser in batches, and writes their results in order. */
import type { Opened } from "../../parsing/model.ts";
import { splitterOf } from "../../parsing/splitter.ts";
import { ParselabError } from "../../support/errors.ts";
import { sourceName, streamItems } from "../../support/lines.ts";
import { annotatedIn, withoutAnnotation } from "../../treebank/annotation.ts";
import type { DependencyTree } from "../../treebank/dependency.ts";
import { checkWords } from "../../treebank/sentence.ts";
import type { InputFile, Progress } from "./files.ts";
import { type Item, readerOf } from "./readers.ts";
import type { Settings } from "./settings.ts";
import { type Entry, resultsOf, type Writer } from "./writers.ts";

/** The first trees go out at once; later sentences are parsed in larger, quicker batches. */
const FIRST_BATCH = 8;
const BATCH_TREES = 4000;
/** Small files share a batch, until it has this many sentences. */
const SHARED_BATCH = 256;
/** Results are written whenever they come to so many characters. */
const WRITE_AT = 2 ** 20;

function faultOf({ fault, words }: Item, number: number): string | undefined {
  try {
    checkWords(words, `sentence ${number}`);
    return fault;
  } catch (error) {
    if (!(error instanceof ParselabError)) throw error;
    return error.message;
  }
}

function filledColumns(tree: DependencyTree): string[] {
  const extra = tree.words.flatMap(({ extra = {} }) => Object.entries(extra));
  return [
    ...annotatedIn(tree).map((column) => column.toUpperCase()),
    ...extra.filter(([, value]) => value !== "_").map(([name]) => name),
  ];
}

export class Job {
  #waiting: Entry[] = [];
  readonly #batch: number;
  /** The columns in which CoNLL-U input has had a value. */
  readonly #filled = new Set<string>();
  #sentences = 0;
  #written = 0;
  #refused = 0;
  #brokenFiles = 0;

  constructor(
    private readonly model: Opened,
    private readonly settings: Settings,
    private readonly progress: Progress,
    private readonly writer: Writer,
    private readonly write: (text: string) => void,
  ) {
    this.#batch = BATCH_TREES / (settings.k ?? 1);
    // A model that cannot give what the flags ask for says so before any input is read.
    resultsOf(model, [], settings);
  }

  async read(file: InputFile): Promise<void> {
    let previous: Item | undefined;
    for await (const items of this.#itemsOf(file)) {
      if (items instanceof ParselabError) return this.refuseFile(items);
      for (const item of items) {
        this.#add(item, file, !previous || previous.fields !== item.fields);
        previous = item;
      }
      // Whoever writes to a pipe may be waiting for the answer.
      if (file.size === undefined || this.#waiting.length >= SHARED_BATCH) this.#flush();
    }
    if (!previous) this.progress.tell(`${sourceName(file.path)} holds no sentence.`);
  }

  refuseFile({ message }: ParselabError): void {
    this.#refuse(message);
    this.#brokenFiles += 1;
  }

  /** Writes the last results, and fails if anything was refused. */
  end(): void {
    this.#flush();
    const copied = this.#copied();
    if (copied) this.progress.tell(`Copied from the input, not predicted: ${copied}.`);
    const failures = [
      ...this.#refused > 0 ? [`${this.#refused} of ${this.#sentences} sentence(s) refused`] : [],
      ...this.#brokenFiles > 0 ? [`${this.#brokenFiles} file(s) not read to the end`] : [],
    ];
    if (failures.length > 0) throw new ParselabError(failures.join(", and "));
  }

  /** A file's sentences as they arrive, and then the fault that ends it early, if one does. */
  async *#itemsOf({ path, open }: InputFile): AsyncGenerator<Item[] | ParselabError> {
    const { model, settings, progress } = this;
    try {
      const { format, bytes } = await open();
      const reader = await readerOf(
        format,
        settings,
        () => splitterOf(model, settings.language),
        sourceName(path),
      );
      yield* streamItems(path, reader, progress.watch(bytes));
    } catch (error) {
      if (!(error instanceof ParselabError)) throw error;
      yield error;
    }
  }

  /** @param first whether it is the first sentence of its file or record */
  #add(item: Item, { path, name, oneOfMany }: InputFile, first: boolean): void {
    this.#sentences += 1;
    const fault = faultOf(item, this.#sentences);
    if (fault) {
      this.#refuse(`${sourceName(path)}:${item.line}: ${fault}`, " (--keep-going goes on past it)");
      this.#refused += 1;
    }
    const tree = item.tree && this.settings.predictAll ? withoutAnnotation(item.tree) : item.tree;
    for (const column of tree ? filledColumns(tree) : []) this.#filled.add(column);
    // A table always has its column of files.
    const file = oneOfMany || this.settings.output === "csv" ? name : undefined;
    const document = item.fields ? `${file ?? "line"}:${item.line}` : file;
    const opens = first ? document : undefined;
    this.#waiting.push({ ...item, tree, fault, opens, number: this.#sentences, file });
    const batch = this.#written === 0 ? Math.min(FIRST_BATCH, this.#batch) : this.#batch;
    if (this.#waiting.length >= batch) this.#flush();
  }

  #refuse(message: string, hint = ""): void {
    if (this.settings.keepGoing) return this.progress.tell(`Refused: ${message}`);
    this.#flush(); // The sentences before it are still parsed.
    throw new ParselabError(message + hint);
  }

  #flush(): void {
    const entries = this.#waiting.splice(0);
    if (entries.length === 0) return;
    const results = resultsOf(this.model, entries, this.settings);
    this.progress.makeWay();
    let text = "";
    for (const [i, entry] of entries.entries()) {
      for (const piece of this.writer(entry, results[i])) {
        text += piece;
        if (text.length < WRITE_AT) continue;
        this.write(text);
        text = "";
      }
    }
    this.write(text);
    this.#written += entries.length;
    this.progress.show(this.#written);
  }

  /** The columns of CoNLL-U input that reach the output unchanged, and would score 100 there. */
  #copied(): string {
    const { task, given } = this.settings;
    if (task !== "dependency") return "";
    // Of the input's own columns, a model replaces UPOS alone.
    if (this.model.predicts.includes("upos") && !given?.includes("tags")) {
      this.#filled.delete("UPOS");
    }
    return [...this.#filled].sort().join(", ");
  }
}
