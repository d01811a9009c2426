/**
 * The catalogue's dev and test sentences, which unlabelled text must not teach. Their marks come
 * with parselab, so no corpus is fetched for this, and every machine leaves out the same ones.
 */
import { wordsIn } from "../evaluate/calibration.ts";
import { packagePath } from "../support/paths.ts";
import { readVersioned, z } from "../support/schema.ts";
import { catalogue, catalogueEntry } from "./catalogue.ts";
import { type Corpus, loadCorpus } from "./corpus.ts";
import { longOnes, MARK_LENGTH, markOf } from "./held_out.ts";

export const MARKS_FILE = packagePath("data", "held_out.json");

/** By corpus: the digest of its files, and its sentences' marks end to end. */
const Marks = z.object({
  format: z.literal(1),
  corpora: z.record(z.string(), z.object({ digest: z.string(), marks: z.string() })),
});

/** The open corpora. Those that are cut from UD's files are all held out with `ud-many`. */
export function markedCorpora(): string[] {
  return catalogue().filter(({ linked, cut }) => !linked && !cut).map(({ id }) => id);
}

export async function wordsOfCorpus(id: string): Promise<Corpus<string[]>> {
  const { train, dev, test } = await loadCorpus(catalogueEntry(id).task, id);
  return { train: train.map(wordsIn), dev: dev.map(wordsIn), test: test.map(wordsIn) };
}

/** From the corpus itself. */
export async function marksOfCorpus(id: string): Promise<string[]> {
  const { dev, test } = await wordsOfCorpus(id);
  const marks = new Set(longOnes([...dev, ...test]).map(markOf));
  marks.delete(markOf([])); // Any line of punctuation has it.
  return [...marks].sort();
}

/** Those of every open corpus. */
export async function shippedMarks(): Promise<string[]> {
  const { corpora } = await readVersioned(MARKS_FILE, Marks, 1);
  const mark = new RegExp(`.{${MARK_LENGTH}}`, "g");
  return Object.values(corpora).flatMap(({ marks }) => marks.match(mark) ?? []);
}
