/** A teacher's trees for unlabelled text, for a student to learn from beside the gold ones. */
import type { Task } from "../corpora/catalogue.ts";
import { noteLeftOut, type TreeOf } from "../corpora/corpus.ts";
import type { Example } from "../network/model.ts";
import type { Input } from "../parsing/analyser.ts";
import { inLanguage } from "../parsing/language.ts";
import type { Opened } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { hashOf } from "../runs/hash.ts";
import type { Run } from "../runs/identify.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { Random } from "../support/random.ts";
import { readVersioned, z } from "../support/schema.ts";
import { stopIfAsked } from "../support/stop.ts";
import type { Watch } from "../train/progress.ts";
import { drawTrees } from "../train/soft_targets.ts";
import { usableSentences } from "./teacher_text.ts";

/** The sentences that are parsed, and kept, at a time. */
const CHUNK = 2000;
/** Those that are parsed before an interrupt is heard. */
const PIECE = 100;
const Chunk = z.object({ format: z.literal(1), trees: z.array(z.unknown()) });

/** A soft target is drawn from so many of the teacher's best trees. */
const CANDIDATES = 16;

/** What a student learns from for some sentences, and all else that this depends on. */
interface Targets {
  readonly key: unknown[];
  of(inputs: Input[], random: Random): unknown[][];
}

function hardTargets({ analyser }: Opened): Targets {
  return { key: ["hard"], of: (inputs) => analyser.best(inputs).map((tree) => [tree]) };
}

function softTargets({ analyser, calibration }: Opened): Targets {
  if (!calibration) {
    throw new ParselabError("soft targets need a teacher with a temperature; see `calibrate`");
  }
  const { temperature } = calibration;
  return {
    key: ["soft", temperature],
    of: (inputs, random) =>
      analyser.kBest(inputs, CANDIDATES).map((ranked) => drawTrees(ranked, temperature, random)),
  };
}

function inPieces<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));
}

/** Each chunk is kept in the cache, so that a kill loses little, and other students find it. */
async function chunkOf(
  sentences: string[][],
  targets: Targets,
  teacher: unknown,
  signal?: AbortSignal,
): Promise<unknown[]> {
  const path = cachePath("taught", `${hashOf([teacher, targets.key, sentences])}.json`);
  if (!exists(path)) {
    const random = new Random("soft targets");
    const trees: unknown[] = [];
    for (const piece of inPieces(sentences, PIECE)) {
      await stopIfAsked(signal);
      trees.push(...targets.of(piece.map((words) => ({ words })), random));
    }
    await writeAtomically(path, JSON.stringify({ format: 1, trees }));
  }
  return (await readVersioned(path, Chunk, 1)).trees;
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
): Promise<{ taught: TreeOf[T][][]; leftOut?: number }> {
  if (!spec.distil) return { taught: [] };
  const { language, input, field, conventions, soft } = spec.distil;
  // Every processor has single precision, so the run's hash need not say which parsed.
  using model = await openModel(spec.distil.teacher, "single");
  const teacher = inLanguage(model, language);
  if (spec.task === "constituency" && teacher.functionTags !== spec.functionTags) {
    throw new ParselabError("a teacher and its student must both keep function tags, or neither");
  }
  const targets = soft ? softTargets(teacher) : hardTargets(teacher);
  const { sentences, leftOut } = await usableSentences(spec.distil, {
    input,
    field,
    conventions: conventions ??
      (typeof spec.corpus === "string" ? undefined : spec.corpus.conventions),
    splitter: () => splitterOf(teacher, language),
    signal,
  }, heldOut);
  noteLeftOut(leftOut, "unlabelled");
  const trees: unknown[] = [];
  for (const chunk of inPieces(sentences, CHUNK)) {
    trees.push(...await chunkOf(chunk, targets, [data.teacher, teacher.language?.corpus], signal));
    notify(`The teacher has parsed ${trees.length} of ${sentences.length} sentences.`);
  }
  return { taught: trees as TreeOf[T][][], leftOut };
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
