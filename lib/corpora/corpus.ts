/** A corpus as train, dev and test trees: from the catalogue, or from the user's own files. */
import { join } from "node:path";
import { notify, ParselabError } from "../support/errors.ts";
import { parseItems, readLines } from "../support/lines.ts";
import { z } from "../support/schema.ts";
import { bracketFormat } from "../treebank/brackets.ts";
import { conllFormat, requireHeads } from "../treebank/conll.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import { prepareAll, reportEmpty } from "../treebank/prepare.ts";
import { checkWords } from "../treebank/sentence.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import { catalogueEntry, type CorpusEntry, type Split, SPLITS, type Task } from "./catalogue.ts";
import { fetchCorpus } from "./fetch.ts";

/** A catalogue id, or the user's own files. */
export const CorpusSource = z.union([
  z.string(),
  z.strictObject({ train: z.string(), dev: z.string(), test: z.string().optional() }),
]);
export type CorpusSource = z.infer<typeof CorpusSource>;

export type Corpus<T> = Record<Split, T[]>;
export interface TreeOf {
  constituency: Phrase;
  dependency: DependencyTree;
}

interface Notation<T> {
  read(lines: string[], path: string, catalogued: boolean): { tree: T; line: number }[];
  words(tree: T): string[];
}

const NOTATIONS: { [T in Task]: Notation<TreeOf[T]> } = {
  constituency: {
    read: (lines, path, catalogued) =>
      prepareAll(
        parseItems(lines, bracketFormat, path),
        catalogued ? undefined : reportEmpty(path),
      ),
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

/** The training trees whose sentence, of six words or more, is not also held out. */
function withoutOverlap<T>(corpus: Corpus<T>, { words }: Notation<T>): T[] {
  const heldOut = new Set([...corpus.dev, ...corpus.test].map((tree) => words(tree).join(" ")));
  return corpus.train.filter((tree) => {
    const sentence = words(tree);
    return sentence.length < 6 || !heldOut.has(sentence.join(" "));
  });
}

async function readCatalogued<T>(entry: CorpusEntry, notation: Notation<T>): Promise<Corpus<T>> {
  const folder = await fetchCorpus(entry), corpus: Corpus<T> = { train: [], dev: [], test: [] };
  const read = async (name: string): Promise<T[]> => {
    const path = join(folder, entry.folder + name), lines = await readLines(path);
    for (const [first, last] of entry.brokenLines?.[name] ?? []) lines.fill("", first - 1, last);
    return notation.read(lines, path, true).map(({ tree }) => tree);
  };
  if (entry.rotation) {
    const { file, run, cycle } = entry.rotation;
    (await read(file)).forEach((tree, i) => {
      corpus[cycle[Math.floor(i / run) % cycle.length]].push(tree);
    });
  }
  for (const split of SPLITS) {
    for (const name of entry.files?.[split] ?? []) {
      corpus[split] = corpus[split].concat(await read(name));
    }
  }
  return entry.removeOverlap ? { ...corpus, train: withoutOverlap(corpus, notation) } : corpus;
}

async function readOwn<T>(
  files: Partial<Record<Split, string>>,
  notation: Notation<T>,
): Promise<Corpus<T>> {
  const corpus: Corpus<T> = { train: [], dev: [], test: [] };
  for (const split of SPLITS) {
    const path = files[split];
    if (path === undefined) continue;
    corpus[split] = notation.read(await readLines(path), path, false).map(({ tree, line }, i) => {
      checkWords(notation.words(tree), `${path}:${line}: sentence ${i + 1}`);
      return tree;
    });
    if (corpus[split].length === 0) throw new ParselabError(`${path}: the file has no sentences`);
  }
  const shared = corpus.train.length - withoutOverlap(corpus, notation).length;
  if (shared > 0) {
    notify(
      `Warning: ${shared} training sentence(s) are also in dev or test, which inflates scores.`,
    );
  }
  return corpus;
}

/** Reads a corpus, downloading a catalogued one if the cache lacks it. */
export async function loadCorpus<T extends Task>(
  task: T,
  source: string | Partial<Record<Split, string>>,
): Promise<Corpus<TreeOf[T]>> {
  if (typeof source !== "string") return await readOwn(source, NOTATIONS[task]);
  const entry = catalogueEntry(source);
  if (entry.task !== task) throw new ParselabError(`${source} is a ${entry.task} treebank`);
  return await readCatalogued(entry, NOTATIONS[task]);
}
