/** The segmenter, which finds sentences and words in text: its settings at each scale. */
import type { Blueprint } from "../../network/model.ts";
import { TrainingSettings } from "../../network/training.ts";
import { count, dropoutRate, z } from "../../support/schema.ts";
import { Pattern } from "../../treebank/conventions.ts";
import type { Entry } from "../entry.ts";
import { KITAEV_ADAM, type Scale } from "../presets.ts";
import type { Cuts } from "./characters.ts";

export const SegmenterSettings = z.strictObject({
  /** The width of a character's vector. */
  embedding: count,
  hidden: count,
  layers: count,
  dropout: dropoutRate,
  /**
   * The most `words` of its treebank that it lists, and the most pairs of characters and words that
   * have `vectors`. With none it reads only characters, and ends no word inside a token.
   */
  lexicon: z.strictObject({ words: count, vectors: count }).optional(),
  /** Leaves English text to the rules, and only adds the ends of sentences that have no mark. */
  afterRules: z.boolean().optional(),
});
export type SegmenterSettings = z.infer<typeof SegmenterSettings>;

export const SegmenterSpec = z.strictObject({
  settings: SegmenterSettings,
  /** A "sentence" of its batches is a window of text, and a "word" is a character. */
  training: TrainingSettings,
  /** The characters in a training window. */
  window: count,
  /** Matches "rumah nya" if the treebank sets apart two words that are written as one. */
  glued: Pattern.optional(),
  seed: z.int().nonnegative(),
});
export type SegmenterSpec = z.infer<typeof SegmenterSpec>;

/** Its length is in steps, so that it costs the same on a treebank of any size. */
function segmenter(hidden: number, steps: number, batchSentences: number): SegmenterSpec {
  const lexicon = { words: 20_000, vectors: 2000 };
  return {
    settings: { embedding: hidden / 2, hidden, layers: 1, dropout: 0.2, lexicon },
    training: {
      batchSentences,
      sortedBatches: 1,
      subBatchWords: 20_000,
      learningRate: 1e-2,
      warmupSteps: 50,
      adam: KITAEV_ADAM,
      // A dev set has too few sentences to choose between checks.
      keepLast: true,
      schedule: { kind: "linear", length: steps, unit: "steps", checks: 5 },
    },
    window: 100,
    // Its own seed, so that the parsers of one treebank share a segmenter.
    seed: 1,
  };
}

export const SEGMENTER: Record<Scale, SegmenterSpec> = {
  paper: segmenter(64, 10_000, 32),
  compact: segmenter(64, 2000, 32),
  smoke: segmenter(32, 250, 8),
};

export const segmenterEntry: Entry<SegmenterSettings, Blueprint<Cuts>> = {
  revision: 2,
  settings: SegmenterSettings,
  load: async () => (await import("./model.ts")).segmenter,
};
