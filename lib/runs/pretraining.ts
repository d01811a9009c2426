/** Pre-training as a run: its spec and its hash. */
import { basename } from "node:path";
import { LanguageModelSettings } from "../models/language_model/entry.ts";
import { PRETRAINED } from "../models/registry.ts";
import { WordOrderSettings } from "../models/word_order/entry.ts";
import { TrainingSettings } from "../network/training.ts";
import { fileDigest } from "../support/files.ts";
import { rereadable } from "../support/pipes.ts";
import { validate, z } from "../support/schema.ts";
import { withChanges } from "./changes.ts";
import { hashOf, TRAINING_REVISION } from "./hash.ts";
import type { Choices } from "./specify.ts";

/** Raised when a change to the holding out, counting or shuffling of text alters results. */
export const TEXT_REVISION = 1;

const common = {
  text: z.array(z.string()).min(1),
  training: TrainingSettings,
  seed: z.int().nonnegative(),
  precision: z.enum(["F32", "F16"]),
};
const PretrainingSpec = z.discriminatedUnion("task", [
  z.strictObject({ task: z.literal("language-model"), ...common, model: LanguageModelSettings }),
  z.strictObject({ task: z.literal("word-order"), ...common, model: WordOrderSettings }),
]);
export type PretrainingSpec = Readonly<z.infer<typeof PretrainingSpec>>;

export interface PretrainingChoices extends Pick<Choices, "scale" | "steps" | "seed" | "set"> {
  /** Files of one tokenised sentence a line. */
  readonly text: readonly string[];
}

export function specifyPretraining(
  task: PretrainingSpec["task"],
  choices: PretrainingChoices,
): PretrainingSpec {
  const { text, scale = "compact", seed = 1 } = choices;
  const precision = scale === "paper" ? "F32" : "F16";
  const spec = { task, text, ...PRETRAINED[task].presets[scale], seed, precision };
  const check = (spec: unknown): PretrainingSpec =>
    validate(PretrainingSpec, spec, "the run's settings");
  return check(withChanges(spec, choices, check));
}

export interface Pretraining {
  readonly spec: PretrainingSpec;
  readonly portable: PretrainingSpec;
  readonly data: Record<string, string>;
  readonly hash: string;
}

/** @param digests of its text's files, which need not be at hand */
export function pretrainingOf(spec: PretrainingSpec, digests: readonly string[]): Pretraining {
  const data = Object.fromEntries(digests.map((digest, i) => [`text.${i}`, digest]));
  const portable = { ...spec, text: spec.text.map((path) => basename(path)) };
  const revisions = [TRAINING_REVISION, TEXT_REVISION, PRETRAINED[spec.task].revision];
  return { spec, portable, data, hash: hashOf({ spec: portable, data, revisions }) };
}

export async function identifyPretraining(given: PretrainingSpec): Promise<Pretraining> {
  const text = await Promise.all(given.text.map(rereadable));
  return pretrainingOf({ ...given, text }, await Array.fromAsync(text, (path) => fileDigest(path)));
}
