/** The annotator, which gives words their tags, features and lemmas: its settings at each scale. */
import { WordsSpec } from "../../network/description.ts";
import { TrainingSettings } from "../../network/training.ts";
import { count, dropoutRate, z } from "../../support/schema.ts";
import { BUCKETED, COMMON_WORDS, epochs, KITAEV_ADAM, type Scale } from "../presets.ts";

export const ANNOTATOR_REVISION = 2;

export const AnnotatorSettings = z.strictObject({
  /** What the parser's states are narrowed to; by default, twice `hidden`. With 0 it reads none. */
  narrow: z.int().nonnegative().optional(),
  /** Of a BiLSTM between those and the heads. It may have no layers. */
  hidden: count,
  layers: z.int().nonnegative(),
  dropout: dropoutRate,
});
export type AnnotatorSettings = z.infer<typeof AnnotatorSettings>;

export const AnnotatorSpec = z.strictObject({
  /** What it reads beside the parser's encoder. */
  words: z.array(WordsSpec).min(1),
  settings: AnnotatorSettings,
  training: TrainingSettings,
  /** A column that scores less than this on dev is not given. */
  leastAccuracy: z.number().min(0).max(100).optional(),
  seed: z.int().nonnegative(),
});
export type AnnotatorSpec = z.infer<typeof AnnotatorSpec>;

function annotator(hidden: number, length: number, leastSteps: number): AnnotatorSpec {
  return {
    words: [
      { kind: "table", plain: true, ...COMMON_WORDS, width: hidden / 2 },
      { kind: "characters", plain: true, embedding: 32, hidden, layers: 1, dropout: 0 },
    ],
    settings: { hidden, layers: 1, dropout: 0.3 },
    training: {
      ...BUCKETED,
      batchSentences: 16,
      learningRate: 5e-3,
      warmupSteps: 50,
      adam: KITAEV_ADAM,
      schedule: epochs(length, 4, leastSteps),
    },
    seed: 1,
  };
}

/**
 * For a parser that knows only its treebank. Its states fit the training sentences far better than
 * any others, and on a small treebank they cost the tags a point. So the annotator reads none.
 */
export const OWN_WORDS_ANNOTATOR: Record<Scale, AnnotatorSpec> = {
  paper: alone(annotator(256, 30, 6000)),
  compact: alone(annotator(96, 8, 2000)),
  smoke: alone(annotator(16, 1, 40)),
};

function alone({ settings, training, ...rest }: AnnotatorSpec): AnnotatorSpec {
  return {
    ...rest,
    settings: { ...settings, narrow: 0 },
    training: { ...training, learningRate: 8e-3 },
  };
}

export const ANNOTATOR: Record<Scale, AnnotatorSpec> = {
  paper: annotator(256, 30, 6000),
  compact: annotator(64, 8, 2000),
  smoke: annotator(16, 1, 40),
};
