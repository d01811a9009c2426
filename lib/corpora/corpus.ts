/** A corpus as train, dev and test trees: from the catalogue, or from the user's own files. */
import { join } from "node:path";
import { notify, ParselabError } from "../support/errors.ts";
import { openBytes, parseItems, readLines } from "../support/lines.ts";
import { checkOptions } from "../support/options.ts";
import { z } from "../support/schema.ts";
import { zipMember } from "../support/zip.ts";
import { ancoraFormat } from "../treebank/ancora.ts";
import { bracketFormat, publishedFormat } from "../treebank/brackets.ts";
import { conllFormat, requireHeads } from "../treebank/conll.ts";
import { ctbFormat, ctbText } from "../treebank/ctb.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import { resolveConventions } from "../treebank/named_conventions.ts";
import { inPennStyle } from "../treebank/penn_style.ts";
import {
  convertAll,
  prepareAll,
  reportEmpty,
  TREE_OPTIONS,
  type TreeOptions,
} from "../treebank/prepare.ts";
import { checkWords } from "../treebank/sentence.ts";
import { sinicaFormat } from "../treebank/sinica.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import {
  catalogueEntry,
  type CorpusEntry,
  type Split,
  SPLITS,
  type Task,
  TASKS,
} from "./catalogue.ts";
import { fetchCorpus } from "./fetch.ts";
import { type Filtered, withoutCopies } from "./held_out.ts";
import { treebankFiles } from "./own_files.ts";
import { pooled } from "./pooled.ts";

/** A file or a folder, or several. */
const Paths = z.union([z.string(), z.array(z.string()).min(1)]);

/** The user's own files. */
export const OwnCorpus = z.strictObject({
  train: Paths,
  dev: Paths,
  test: Paths.optional(),
  /** A name or a JSON file, for `resolveConventions`. */
  conventions: z.string().optional(),
  functionTags: z.boolean().optional(),
});
export type OwnCorpus = z.infer<typeof OwnCorpus>;

/** A catalogue id, or the user's own files. */
export const CorpusSource = z.union([z.string(), OwnCorpus]);
export type CorpusSource = z.infer<typeof CorpusSource>;

type OwnFiles = Partial<Record<Split, string | readonly string[]>>;

export type Corpus<T> = Record<Split, T[]>;

export function bySplit<T>(make: (split: Split) => T[]): Corpus<T> {
  return Object.fromEntries(SPLITS.map((split) => [split, make(split)])) as Corpus<T>;
}

export interface TreeOf {
  constituency: Phrase;
  dependency: DependencyTree;
}

/** All that reading a catalogued corpus needs. */
type Description = Omit<CorpusEntry, "digest" | "sentences">;

const FORMATS = {
  brackets: publishedFormat,
  ancora: ancoraFormat,
  sinica: sinicaFormat,
  ctb: ctbFormat,
};

interface Reading extends TreeOptions {
  /** Absent for the user's own files. */
  readonly entry?: Description;
  readonly onEmpty?: (lines: number[]) => void;
}

interface Notation<T> {
  read(lines: string[], path: string, reading: Reading): { tree: T; line: number }[];
  words(tree: T): string[];
}

const NOTATIONS: { [T in Task]: Notation<TreeOf[T]> } = {
  constituency: {
    read(lines, path, reading): { tree: Phrase; line: number }[] {
      const { entry, conventions, onEmpty } = reading;
      const format = entry ? FORMATS[entry.notation ?? "brackets"] : bracketFormat;
      const trees = convertAll(parseItems(lines, format, path), conventions, path);
      return prepareAll(trees, onEmpty, reading);
    },
    words: wordsOf,
  },
  dependency: {
    read(lines, path): { tree: DependencyTree; line: number }[] {
      const sentences = parseItems(lines, conllFormat, path);
      for (const sentence of sentences) requireHeads(sentence, path);
      return sentences;
    },
    words: formsOf,
  },
};

/** The trees of a catalogued corpus whose files are in `folder`. */
export async function readEntry(
  entry: Description,
  folder: string,
  { functionTags }: Pick<TreeOptions, "functionTags"> = {},
): Promise<Corpus<unknown>> {
  const reading = { entry, conventions: entry.conventions ?? {}, functionTags };
  const notation: Notation<unknown> = NOTATIONS[entry.task];
  const { rotation, longest } = entry;
  const corpus: Corpus<unknown> = { train: [], dev: [], test: [] };
  const read = async (name: string, splitOf: (i: number, all: number) => Split): Promise<void> => {
    const path = join(folder, entry.folder + name);
    const bytes = rotation?.member ? zipMember(path, rotation.member) : openBytes(path);
    const lines = await readLines(path, entry.notation === "ctb" ? ctbText(bytes) : bytes);
    for (const [first, last] of entry.brokenLines?.[name] ?? []) lines.fill("", first - 1, last);
    notation.read(lines, path, reading).forEach(({ tree, line }, i, { length }) => {
      const split = splitOf(i, length);
      const words = notation.words(tree);
      if (words.length > (longest?.[split] ?? Infinity)) return;
      checkWords(words, `${path}:${line}: the sentence`);
      corpus[split].push(tree);
    });
  };
  if (rotation) {
    const { file, run, cycle } = rotation;
    await read(file, (i) => cycle[Math.floor(i / run) % cycle.length]);
  }
  for (const name of entry.tenths ?? []) {
    await read(
      name,
      (i, all) => i + 1 <= 0.8 * all ? "train" : i + 1 <= 0.9 * all ? "dev" : "test",
    );
  }
  for (const split of SPLITS) {
    for (const name of entry.files?.[split] ?? []) await read(name, () => split);
  }
  return finished(entry, corpus);
}

function joined(entry: Description, parts: readonly Corpus<unknown>[]): Corpus<unknown> {
  return finished(entry, bySplit((split) => parts.flatMap((part) => part[split])));
}

function finished(entry: Description, read: Corpus<unknown>): Corpus<unknown> {
  const { words }: Notation<unknown> = NOTATIONS[entry.task];
  const corpus = entry.removeOverlap ? withoutCopies(read, words, "identical").corpus : read;
  if (!entry.pennStyle) return corpus;
  return bySplit((split) => corpus[split].flatMap((tree) => inPennStyle(tree as Phrase) ?? []));
}

type Tell = typeof notify;

/** The files of one split. Those of a folder that hold no trees are named in a note. */
async function filesOf(
  paths: string | readonly string[],
  task: Task,
  tell?: Tell,
): Promise<string[]> {
  const skipped: string[] = [];
  const files = await treebankFiles(paths, task, (path) => skipped.push(path));
  if (skipped.length > 0) {
    const shown = skipped.slice(0, 10).join(", ") + (skipped.length > 10 ? ", …" : "");
    tell?.(`Left out ${skipped.length} file(s) that are no ${task} treebank: ${shown}`);
  }
  return files;
}

async function readOwn<T extends Task>(
  task: T,
  splits: OwnFiles,
  { conventions, functionTags }: TreeOptions,
  tell?: Tell,
): Promise<Filtered<TreeOf[T]>> {
  const notation: Notation<TreeOf[T]> = NOTATIONS[task];
  const corpus: Corpus<TreeOf[T]> = { train: [], dev: [], test: [] };
  const reading: Reading = {
    conventions: conventions === undefined ? undefined : resolveConventions(conventions),
    functionTags,
  };
  for (const split of SPLITS) {
    const paths = splits[split];
    if (paths === undefined) continue;
    const files = await filesOf(paths, task, tell);
    for (const path of files) {
      const items = notation.read(await readLines(path), path, {
        ...reading,
        onEmpty: tell && reportEmpty(path),
      });
      for (const [i, { tree, line }] of items.entries()) {
        checkWords(notation.words(tree), `${path}:${line}: sentence ${i + 1}`);
        corpus[split].push(tree);
      }
      if (items.length > 0) continue;
      if (files.length === 1) throw new ParselabError(`${path}: the file has no sentences`);
      tell?.(`${path}: the file has no sentences`);
    }
    if (corpus[split].length === 0) {
      throw new ParselabError(`${[paths].flat().join(", ")}: no file there holds ${task} trees`);
    }
  }
  return withoutCopies(corpus, notation.words, "alike");
}

/**
 * `loadCorpus`, with the count of the training trees that it leaves out.
 *
 * @param tell hears the notes on a user's files. A run reads them several times, and tells once.
 */
export async function readCorpus<T extends Task>(
  task: T,
  source: string | OwnFiles & TreeOptions,
  functionTags?: boolean,
  tell?: Tell,
): Promise<Filtered<TreeOf[T]>> {
  const conventions = typeof source === "string" ? undefined : source.conventions;
  if (task === "dependency" && (functionTags || conventions !== undefined)) {
    throw new ParselabError("conventions and function tags apply only to constituency treebanks");
  }
  if (typeof source !== "string") {
    return await readOwn(task, source, { conventions, functionTags }, tell);
  }
  const read = async (id: string): Promise<Corpus<TreeOf[T]>> => {
    const entry = catalogueEntry(id);
    if (entry.task !== task) throw new ParselabError(`${id} is a ${entry.task} treebank`);
    if (entry.pennStyle && functionTags) {
      throw new ParselabError(`${id} has no function tags; ${entry.parts!.join()} has them`);
    }
    const corpus = entry.parts
      ? joined(entry, await Array.fromAsync(entry.parts, read))
      : await readEntry(entry, await fetchCorpus(entry), { functionTags });
    return corpus as Corpus<TreeOf[T]>;
  };
  if (source.includes(",")) return await pooled(source.split(","), read);
  return { corpus: await read(source), leftOut: 0 };
}

export function noteLeftOut(count: number, what: "training" | "unlabelled"): void {
  if (count > 0) notify(`${count} ${what} sentence(s) are also in dev or test, and are left out.`);
}

/**
 * Reads a corpus: a catalogued one, which is downloaded if the cache lacks it, or your own. Each of
 * your splits is a file, a folder, or a list of those. Ids joined by commas are pooled into one.
 * Your training sentences of six words or more that are also in dev or test are left out.
 *
 * @example
 * ```ts
 * import { equal, match } from "node:assert/strict";
 * import { formatTree, loadCorpus } from "./lib/mod.ts";
 *
 * equal((await loadCorpus("dependency", "ud-sample")).train.length, 100);
 *
 * const { train } = await loadCorpus("constituency", {
 *   train: "data/sample/historical/train",
 *   dev: "data/sample/historical/dev",
 *   conventions: "penn-historical",
 *   functionTags: true,
 * });
 * match(formatTree(train[0]), /NP-SBJ/);
 * ```
 */
export async function loadCorpus<T extends Task>(
  task: T,
  source: string | OwnFiles & TreeOptions,
  options: Pick<TreeOptions, "functionTags"> = {},
): Promise<Corpus<TreeOf[T]>> {
  if (!TASKS.includes(task) || !source || Array.isArray(source)) {
    throw new ParselabError(
      'loadCorpus takes "constituency" or "dependency", then a corpus\'s id or { train, dev, test }',
    );
  }
  const own = typeof source === "string" ? {} : source;
  checkOptions("loadCorpus", options, ["functionTags"]);
  checkOptions("loadCorpus", own, [...SPLITS, ...TREE_OPTIONS]);
  const functionTags = options.functionTags ?? own.functionTags;
  const { corpus, leftOut } = await readCorpus(task, source, functionTags, notify);
  noteLeftOut(leftOut, "training");
  return corpus;
}
