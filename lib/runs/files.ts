/** The files that a run reads: where they are, what a record calls them, and their digests. */
import { basename } from "node:path";
import { SPLITS, type Task } from "../corpora/catalogue.ts";
import { type CorpusSource, type OwnCorpus, readCorpus } from "../corpora/corpus.ts";
import { corpusDigest } from "../corpora/fetch.ts";
import { treebankFiles } from "../corpora/own_files.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { formatOf, type TextReading } from "../corpora/sentences.ts";
import type { WordsSpec } from "../network/description.ts";
import { notify } from "../support/errors.ts";
import { exists, fileDigest } from "../support/files.ts";
import { userPath } from "../support/paths.ts";
import { rereadable } from "../support/pipes.ts";
import type { InputFormat } from "../treebank/formats.ts";
import { isConventionsName, resolveConventions } from "../treebank/named_conventions.ts";
import { isPublishedGlove } from "../words/glove.ts";
import { digestOf, hashOf } from "./hash.ts";

/** A part of a spec: with absolute paths, and with each path cut to its file's name. */
export interface Located<Part> {
  readonly absolute: Part;
  readonly portable: Part;
  /** Digests, by what each file is for. */
  readonly data: Record<string, string>;
}

/** Digests by path. Runs that are identified together share them, so each file is read once. */
export type DigestCache = Map<string, Promise<string>>;

/** Of a file, or of the descriptions and weights in a model's folder. */
function contentDigest(path: string, cache: DigestCache): Promise<string> {
  const compute = (): Promise<string> => {
    if (!exists(path) || !Deno.statSync(path).isDirectory) return fileDigest(path);
    const names = Array.from(Deno.readDirSync(path), ({ name }) => name);
    return corpusDigest(
      path,
      names.filter((name) => /\.(json|safetensors|hdf5)$/.test(name)).sort(),
    );
  };
  if (!cache.has(path)) cache.set(path, compute());
  return cache.get(path)!;
}

/** A record can be found without the files that only its training needs. */
async function digestOrKnown(
  path: string,
  known: string | undefined,
  cache: DigestCache,
): Promise<string> {
  return known && !exists(path) ? known : await contentDigest(path, cache);
}

const alone = (paths: string[]): string | string[] => paths.length === 1 ? paths[0] : paths;

export async function locateCorpus(
  corpus: CorpusSource,
  task: Task,
  cache: DigestCache,
): Promise<Located<CorpusSource>> {
  if (typeof corpus === "string") {
    const data = { corpus: corporaIn(corpus).map(digestOf).join("+") };
    return { absolute: corpus, portable: corpus, data };
  }
  const absolute = {} as OwnCorpus;
  const portable = {} as OwnCorpus;
  const data: Record<string, string> = {};
  for (const split of SPLITS) {
    if (!corpus[split]) continue;
    const paths = await Promise.all([corpus[split]].flat().map(rereadable));
    const files = await treebankFiles(paths, task);
    const digests = await Array.fromAsync(files, (file) => contentDigest(file, cache));
    absolute[split] = alone(paths);
    portable[split] = alone(paths.map((path) => basename(path)));
    data[`corpus.${split}`] = digests.length === 1 ? digests[0] : hashOf(digests);
  }
  const { conventions } = corpus;
  if (conventions !== undefined) {
    data["corpus.conventions"] = hashOf(resolveConventions(conventions));
    absolute.conventions = isConventionsName(conventions) ? conventions : userPath(conventions);
    portable.conventions = basename(conventions);
  }
  const key = hashOf([task, data]);
  if (!cache.has(key)) {
    cache.set(key, readCorpus(task, absolute, false, notify).then(({ leftOut }) => `${leftOut}`));
  }
  return {
    absolute,
    portable,
    data: { ...data, ...leftOutOf("corpus", Number(await cache.get(key))) },
  };
}

/** A run that leaves sentences out must never find the record of one that learned them. */
export function leftOutOf(role: string, count: number): Record<string, string> {
  return count > 0 ? { [`${role}.leftOut`]: `${count}` } : {};
}

/** Unlabelled text. A file's format is hashed, unless it is that of one tokenised sentence a line. */
export async function locateText(
  given: readonly string[],
  reading: TextReading,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<string[]> & { formats: InputFormat[] }> {
  const absolute = await Promise.all(given.map(rereadable));
  const data: Record<string, string> = {};
  const formats: InputFormat[] = [];
  for (const [i, path] of absolute.entries()) {
    data[`text.${i}`] = await digestOrKnown(path, known[`text.${i}`], cache);
    const format = exists(path) ? await formatOf(path, reading) : "tokens";
    formats.push(format);
    if (format !== "tokens") data[`text.${i}.format`] = format;
  }
  const { conventions } = reading;
  if (conventions !== undefined) data["text.conventions"] = hashOf(resolveConventions(conventions));
  return { absolute, portable: absolute.map((path) => basename(path)), data, formats };
}

/**
 * @param owner `words`, or `tagger`
 * @param known digests that stand in for files that are absent, so that a record is found without them
 */
export async function locateWords(
  words: readonly WordsSpec[],
  owner: string,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<WordsSpec[]>> {
  const absolute = [...words];
  const portable = [...words];
  const data: Record<string, string> = {};
  for (const [i, part] of words.entries()) {
    if (typeof part.file !== "string" || isPublishedGlove(part.file)) continue;
    const role = `${owner}.${i}`;
    const file = await rereadable(part.file);
    absolute[i] = { ...part, file };
    portable[i] = { ...part, file: basename(file) };
    data[role] = await digestOrKnown(file, known[role], cache);
  }
  return { absolute, portable, data };
}
