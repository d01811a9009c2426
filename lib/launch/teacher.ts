/** A teacher's trees for unlabelled text, for a student to learn from beside the gold ones. */
import type { Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import type { Example } from "../network/model.ts";
import type { Opened } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { hashOf } from "../runs/hash.ts";
import type { Run } from "../runs/identify.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { Random } from "../support/random.ts";
import { readVersioned, z } from "../support/schema.ts";
import type { Watch } from "../train/progress.ts";
import { drawTrees } from "../train/soft_targets.ts";
import { overlapOf } from "./overlap.ts";
import { usableSentences } from "./teacher_text.ts";

/** The sentences that are parsed, and kept, at a time. */
const CHUNK = 2000;
const Chunk = z.object({ format: z.literal(1), trees: z.array(z.unknown()) });

/** A soft target is drawn from so many of the teacher's best trees. */
const CANDIDATES = 16;

/** Each chunk is kept in the cache, so that a kill loses little, and other students find it. */
async function cached(key: unknown[], parse: () => unknown[]): Promise<unknown[]> {
  const path = cachePath("taught", `${hashOf(key)}.json`);
  if (!exists(path)) await writeAtomically(path, JSON.stringify({ format: 1, trees: parse() }));
  return (await readVersioned(path, Chunk, 1)).trees;
}

async function hardTargets(
  { analyser, language }: Opened,
  digest: string,
  sentences: string[][],
): Promise<unknown[]> {
  const parse = (): unknown[] => analyser.best(sentences.map((words) => ({ words })));
  const trees = await cached([digest, language, sentences], parse);
  return trees.map((tree) => [tree]);
}

function softTargets(
  { analyser, language, calibration }: Opened,
  digest: string,
  sentences: string[][],
): Promise<unknown[]> {
  if (!calibration) {
    throw new ParselabError("soft targets need a teacher with a temperature; see `calibrate`");
  }
  const { temperature } = calibration;
  const random = new Random("soft targets");
  const parse = (): unknown[] =>
    analyser.kBest(sentences.map((words) => ({ words })), CANDIDATES)
      .map((ranked) => drawTrees(ranked, temperature, random));
  return cached([digest, language, sentences, temperature], parse);
}

/**
 * For each sentence of the text, the teacher's best tree, or else the trees of a soft target.
 *
 * @param heldOut the words of the run's dev and test sentences
 */
export async function taughtTrees<T extends Task>(
  { spec, data }: Run,
  heldOut: readonly string[][],
  { signal }: Watch,
): Promise<TreeOf[T][][]> {
  if (!spec.distil) return [];
  using model = await openModel(spec.distil.teacher);
  const teacher = model.in(spec.distil.language);
  if (spec.task === "constituency" && teacher.functionTags !== spec.functionTags) {
    throw new ParselabError("a teacher and its student must both keep function tags, or neither");
  }
  const sentences = await usableSentences(spec.distil, heldOut);
  await overlapOf({ sizes: [sentences.length], read: () => sentences });
  const targetsOf = spec.distil.soft ? softTargets : hardTargets;
  const trees: unknown[] = [];
  for (const chunk of range(Math.ceil(sentences.length / CHUNK))) {
    signal?.throwIfAborted();
    const some = sentences.slice(chunk * CHUNK, (chunk + 1) * CHUNK);
    trees.push(...await targetsOf(teacher, data.teacher, some));
    notify(`The teacher has parsed ${trees.length} of ${sentences.length} sentences.`);
  }
  return trees as TreeOf[T][][];
}

/**
 * The gold examples, as often as the run asks, and then the teacher's.
 *
 * @param taught for each sentence, an example for each of the teacher's trees
 */
export function mixed<Analysis>(
  { spec }: Run,
  gold: Example<Analysis>[],
  taught: Example<Analysis>[][],
): Example<Analysis>[] {
  const repeated = range(spec.distil?.goldRepeats ?? 1).flatMap(() => gold);
  const joined = taught.map((all) =>
    all.length === 1 ? all[0] : { ...all[0], draws: all.map(({ gold }) => gold) }
  );
  return [...repeated, ...joined];
}
