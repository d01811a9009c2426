/** A teacher's trees for unlabelled text, which a student learns from beside the gold ones. */
import { basename } from "node:path";
import { shippedMarks, wordsOfCorpus } from "../corpora/benchmarks.ts";
import type { Task } from "../corpora/catalogue.ts";
import { noteLeftOut, type TreeOf } from "../corpora/corpus.ts";
import { HeldOut } from "../corpora/held_out.ts";
import {
  checkSettings,
  sentencesOf,
  TEXT_SETTINGS,
  TextFiles,
  type TextReading,
} from "../corpora/sentences.ts";
import type { Example } from "../network/model.ts";
import { shippedFolder, studiedFolder } from "../network/shipped.ts";
import type { Input } from "../parsing/analyser.ts";
import { folderAtHand } from "../parsing/locate.ts";
import { inLanguage, type Opened } from "../parsing/model.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { stopIfAsked } from "../support/interrupt.ts";
import { cachePath } from "../support/paths.ts";
import { Random } from "../support/random.ts";
import { count, readVersioned, z } from "../support/schema.ts";
import type { Watch } from "../train/progress.ts";
import { drawTrees } from "../train/soft_targets.ts";
import { baseCard } from "./base.ts";
import { type DigestCache, type Located, locateText } from "./files.ts";
import { digestOf, hashOf } from "./hash.ts";
import type { Run } from "./identify.ts";

/** The teacher's trees are held in memory. */
const MOST_DISTILLED = 1_000_000;

export const Distillation = z.strictObject({
  /** Any name that `loadParser` takes. */
  teacher: z.string(),
  /** The text's language: one of a joint teacher's, and whose rules split running text. */
  language: z.string().optional(),
  /** Files that `parse` reads, or of one tokenised sentence a line. */
  text: TextFiles,
  ...TEXT_SETTINGS,
  /** Use only the first so many sentences. */
  sentences: count.max(MOST_DISTILLED).optional(),
  /** Catalogued corpora whose training sentences follow the text. Their trees are not used. */
  corpora: z.array(z.string()).optional(),
  /** Learn from trees drawn by the teacher's probabilities, and not from its best tree alone. */
  soft: z.boolean().optional(),
  /** How often a gold tree is seen for each time that one of the teacher's is; 1 by default. */
  goldRepeats: count.max(100).optional(),
  /** Catalogued corpora whose dev and test sentences are left out however short, as the student's own are. */
  without: z.array(z.string()).optional(),
});
export type Distillation = z.infer<typeof Distillation>;

export async function locateDistillation(
  given: Distillation,
  task: Task,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<Distillation>> {
  const teacher = folderAtHand(given.teacher);
  const { weights, calibration, languages } = baseCard(given.teacher, task);
  const { input, field, conventions } = given;
  const text = await locateText(given.text, { input, field, conventions }, known, cache);
  checkSettings(text.formats, { field, conventions });
  const data: Record<string, string> = { teacher: weights, ...text.data };
  // Soft targets follow the temperature, which `calibrate` can change in any model but our own.
  const ours = [shippedFolder, studiedFolder].map((folderOf) => folderOf(basename(teacher)));
  if (given.soft && !ours.includes(teacher)) {
    data["teacher.calibration"] = hashOf([calibration, languages]);
  }
  for (const id of given.corpora ?? []) data[`text.${id}`] = digestOf(id);
  return {
    absolute: { ...given, teacher, text: text.absolute },
    portable: {
      ...given,
      teacher: basename(teacher),
      text: text.portable,
      conventions: conventions && basename(conventions),
    },
    data,
  };
}

/**
 * The sentences that the teacher parses, without any that the student is scored on.
 *
 * @param ownHeldOut the words of the run's dev and test sentences
 */
async function usableSentences(
  { text, sentences: wanted, corpora = [], without = [] }: Distillation,
  reading: TextReading,
  ownHeldOut: readonly string[][],
): Promise<{ sentences: string[][]; leftOut: number }> {
  let heldOut = ownHeldOut;
  for (const id of without) {
    await stopIfAsked(reading.signal);
    const { dev, test } = await wordsOfCorpus(id);
    heldOut = heldOut.concat(dev, test);
  }
  const ofText = new HeldOut("alike", heldOut, await shippedMarks());
  const sentences: string[][] = [];
  files: for await (const run of sentencesOf(text, reading)) {
    for (const words of run) {
      if (ofText.admits(words)) sentences.push(words);
      if (sentences.length === wanted) break files;
    }
    if (sentences.length > MOST_DISTILLED) {
      throw new ParselabError(
        `the text has over ${MOST_DISTILLED} sentences; choose fewer with --sentences`,
      );
    }
  }
  if (sentences.length === 0) {
    const but = ofText.leftOut > 0 ? " but those of dev and test sets" : "";
    throw new ParselabError(`${text.join(", ")}: no sentence${but}`);
  }

  const ofCorpora = new HeldOut("overlapping", corpora.length > 0 ? heldOut : []);
  for (const id of corpora) {
    await stopIfAsked(reading.signal);
    for (const words of (await wordsOfCorpus(id)).train) {
      if (ofCorpora.admits(words)) sentences.push(words);
    }
  }
  return { sentences, leftOut: ofText.leftOut + ofCorpora.leftOut };
}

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
  const { openModel } = await import("../parsing/named.ts");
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
