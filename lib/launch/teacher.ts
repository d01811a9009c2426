/** A teacher's trees for unlabelled text, for a student to learn from beside the gold ones. */
import { catalogueEntry, type Task } from "../corpora/catalogue.ts";
import { loadCorpus, type TreeOf } from "../corpora/corpus.ts";
import { sentencesOf } from "../corpora/text.ts";
import { wordsIn } from "../evaluate/calibration.ts";
import type { Opened } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { type Distillation, MOST_DISTILLED } from "../runs/distillation.ts";
import { hashOf } from "../runs/hash.ts";
import type { Run } from "../runs/identify.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { readVersioned, z } from "../support/schema.ts";
import type { Watch } from "../train/progress.ts";
import { keyOf, overlapOf } from "./overlap.ts";

/** The sentences that are parsed, and kept, at a time. */
const CHUNK = 2000;
const Chunk = z.object({ format: z.literal(1), trees: z.array(z.unknown()) });

/** The text's sentences, without any that the student is scored on. */
async function usableSentences(
  { text, sentences: wanted, without = [] }: Distillation,
  heldOut: readonly string[][],
): Promise<string[][]> {
  const excluded = new Set(heldOut.map(keyOf));
  for (const id of without) {
    const { dev, test } = await loadCorpus(catalogueEntry(id).task, id);
    for (const tree of [...dev, ...test]) excluded.add(keyOf(wordsIn(tree)));
  }
  const sentences: string[][] = [];
  let leftOut = 0;
  reading: for await (const run of sentencesOf(text)) {
    for (const words of run) {
      if (excluded.has(keyOf(words))) leftOut++;
      else sentences.push(words);
      if (sentences.length === wanted) break reading;
    }
    if (sentences.length > MOST_DISTILLED) {
      throw new ParselabError(
        `the text has over ${MOST_DISTILLED} sentences; choose fewer with --sentences`,
      );
    }
  }
  if (sentences.length === 0) {
    throw new ParselabError(`${text.join(", ")}: no sentence but those of the dev and test sets`);
  }
  if (leftOut > 0) notify(`Left out of the text: ${leftOut} dev or test sentence(s).`);
  return sentences;
}

/** Each chunk is kept in the cache, so that a kill loses little, and other students find it. */
async function treesOf(teacher: Opened, digest: string, sentences: string[][]): Promise<unknown[]> {
  const path = cachePath("taught", `${hashOf([digest, teacher.language, sentences])}.json`);
  if (!exists(path)) {
    const trees = teacher.analyser.best(sentences.map((words) => ({ words })));
    await writeAtomically(path, JSON.stringify({ format: 1, trees }));
  }
  return (await readVersioned(path, Chunk, 1)).trees;
}

/** @param heldOut the words of the run's dev and test sentences */
export async function taughtTrees<T extends Task>(
  { spec, data }: Run,
  heldOut: readonly string[][],
  { signal }: Watch,
): Promise<TreeOf[T][]> {
  if (!spec.distil) return [];
  using model = await openModel(spec.distil.teacher);
  const teacher = model.in(spec.distil.language);
  if (spec.task === "constituency" && teacher.functionTags !== spec.functionTags) {
    throw new ParselabError("a teacher and its student must both keep function tags, or neither");
  }
  const sentences = await usableSentences(spec.distil, heldOut);
  await overlapOf({ sizes: [sentences.length], read: () => sentences });
  const trees: unknown[] = [];
  for (const chunk of range(Math.ceil(sentences.length / CHUNK))) {
    signal?.throwIfAborted();
    const some = sentences.slice(chunk * CHUNK, (chunk + 1) * CHUNK);
    trees.push(...await treesOf(teacher, data.teacher, some));
    notify(`The teacher has parsed ${trees.length} of ${sentences.length} sentences.`);
  }
  return trees as TreeOf[T][];
}

/** The gold examples, as often as the run asks, and then the teacher's. */
export function mixed<Example>({ spec }: Run, gold: Example[], taught: Example[]): Example[] {
  return [...range(spec.distil?.goldRepeats ?? 1).flatMap(() => gold), ...taught];
}
