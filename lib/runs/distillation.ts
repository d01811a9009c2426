/** What a run's spec says of a teacher, and of the text that it parses for the student. */
import { basename } from "node:path";
import type { Task } from "../corpora/catalogue.ts";
import { checkSettings, TEXT_SETTINGS, TextFiles } from "../corpora/sentences.ts";
import { SHIPPED, shippedFolder } from "../network/shipped.ts";
import { count, z } from "../support/schema.ts";
import { baseCard, baseFolder } from "./base.ts";
import { type DigestCache, type Located, locateText } from "./files.ts";
import { digestOf, hashOf } from "./hash.ts";

/** The teacher's trees are held in memory. */
export const MOST_DISTILLED = 1_000_000;

export const Distillation = z.strictObject({
  /** A model's folder, or a shipped name. */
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
  const teacher = baseFolder(given.teacher);
  const { weights, calibration, languages } = baseCard(given.teacher, task);
  const { input, field, conventions } = given;
  const text = await locateText(given.text, { input, field, conventions }, known, cache);
  checkSettings(text.formats, { field, conventions });
  const data: Record<string, string> = { teacher: weights, ...text.data };
  // Soft targets follow the temperature, which `calibrate` can change in any but a shipped model.
  if (given.soft && !SHIPPED.map(shippedFolder).includes(teacher)) {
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
