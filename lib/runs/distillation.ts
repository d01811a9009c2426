/** What a run's spec says of a teacher, and of the text that it parses for the student. */
import { basename } from "node:path";
import type { Task } from "../corpora/catalogue.ts";
import { weightsDigest } from "../network/folder.ts";
import { rereadable } from "../support/pipes.ts";
import { count, z } from "../support/schema.ts";
import { baseCard, baseFolder } from "./base.ts";
import { type DigestCache, digestOrKnown, type Located } from "./files.ts";
import { digestOf } from "./hash.ts";

/** The teacher's trees are held in memory. */
export const MOST_DISTILLED = 1_000_000;

export const Distillation = z.strictObject({
  /** A model's folder, or a shipped name. */
  teacher: z.string(),
  /** If that is a joint model, the text's language. */
  language: z.string().optional(),
  /** Files of one tokenised sentence a line. */
  text: z.array(z.string()).min(1),
  /** Use only the first so many sentences. */
  sentences: count.max(MOST_DISTILLED).optional(),
  /** Catalogued corpora whose training sentences follow the text. Their trees are not used. */
  corpora: z.array(z.string()).optional(),
  /** Learn from trees drawn by the teacher's probabilities, and not from its best tree alone. */
  soft: z.boolean().optional(),
  /** How often a gold tree is seen for each time that one of the teacher's is; 1 by default. */
  goldRepeats: count.max(100).optional(),
  /** Catalogued corpora whose dev and test sentences are left out, as the student's own always are. */
  without: z.array(z.string()).optional(),
});
export type Distillation = z.infer<typeof Distillation>;

export async function locateDistillation(
  given: Distillation,
  task: Task,
  known: Record<string, string>,
  cache: DigestCache,
): Promise<Located<Distillation>> {
  const teacher = baseFolder(given.teacher);
  baseCard(given.teacher, task);
  const text = await Promise.all(given.text.map(rereadable));
  const data: Record<string, string> = { teacher: await weightsDigest(teacher) };
  for (const [i, path] of text.entries()) {
    data[`text.${i}`] = await digestOrKnown(path, known[`text.${i}`], cache);
  }
  for (const id of given.corpora ?? []) data[`text.${id}`] = digestOf(id);
  return {
    absolute: { ...given, teacher, text },
    portable: { ...given, teacher: basename(teacher), text: text.map((path) => basename(path)) },
    data,
  };
}
