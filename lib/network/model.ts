/** What training and parsing ask of a model. */
import type { GivenBracket } from "../decode/given.ts";
import type { Ranked } from "../decode/k_best.ts";
import type { Parameters } from "../engine/parameters.ts";
import type { tf } from "../engine/tf.ts";
import type { Random } from "../support/random.ts";
import type { z } from "../support/schema.ts";
import type { Sentence } from "../treebank/sentence.ts";
import type { WordRepresentation } from "./representation.ts";

/** The size of a whole batch, which divides the loss of each of its parts. */
export interface BatchSize {
  readonly sentences: number;
  readonly words: number;
}

export interface BatchFacts extends BatchSize {
  /** The update that the batch makes, counted from 1. */
  readonly step: number;
}

/** Scores, loss and decoding, as separate steps. `Analysis` is a tree or a list of tags. */
export interface Model<Analysis, Scores = unknown> {
  /** `noise` is given in training alone. */
  score(sentences: readonly Sentence[], noise?: Random): Scores;
  loss(scores: Scores, gold: readonly Analysis[], batch: BatchFacts): tf.Tensor;
  decode(scores: Scores): Analysis[];
}

export interface Example<Analysis> extends Sentence {
  readonly gold: Analysis;
  /** A soft target: equally likely analyses, of which `gold` is the first. */
  readonly draws?: readonly Analysis[];
}

/** Every analysis that training will see, each beside its sentence, as `fit` takes them. */
export function allTargets<Analysis>(
  examples: readonly Example<Analysis>[],
): [analyses: Analysis[], sentences: Sentence[]] {
  const each = examples.flatMap((example) =>
    (example.draws ?? [example.gold]).map((gold) => ({ ...example, gold }))
  );
  return [each.map(({ gold }) => gold), each.map(inputOf)];
}

/** A family of models. Settings and inventory (labels, tags) are JSON, and are stored. */
export interface Blueprint<Analysis, Settings = unknown, Inventory = unknown> {
  readonly settings: z.ZodType<Settings>;
  readonly inventory: z.ZodType<Inventory>;
  build(
    settings: Settings,
    inventory: Inventory,
    words: WordRepresentation,
    parameters: Parameters,
  ): Model<Analysis>;
}

/** One whose inventory comes from annotated examples. */
export interface Architecture<Analysis, Settings = unknown, Inventory = unknown>
  extends Blueprint<Analysis, Settings, Inventory> {
  fit(gold: readonly Analysis[], sentences: readonly Sentence[]): Inventory;
  /** A trained model's inventory with what is new in another. Known labels keep their numbers. */
  extend?(known: Inventory, found: Inventory): Inventory;
}

/** What a trained parser can read from a batch's scores. */
export interface Decoding<Analysis, Scores = unknown> {
  score(sentences: readonly Sentence[]): Scores;
  /** Each sentence's best analysis that holds what is given of it. */
  best(scores: Scores, given: readonly (Given | undefined)[]): Analysis[];
  /** Each sentence's best analysis with its confidences, once for each temperature. */
  confident(scores: Scores, temperatures: readonly number[], softening: number): Analysis[][];
  kBest(scores: Scores, k: number): Ranked<Analysis>[][];
  /** The k best that differ in what they attach where. `sentences` are those that were scored. */
  readings(scores: Scores, k: number, sentences: readonly Sentence[]): Ranked<Analysis>[][];
}

/** What a user already knows of a sentence. */
export interface Given {
  readonly tags?: readonly string[];
  readonly brackets?: readonly GivenBracket[];
}

/** The part of an example that a model may read, so that no gold can reach its scores. */
export function inputOf({ words, tags, treebank, parsed }: Sentence): Sentence {
  return { words, tags, ...(treebank && { treebank }), ...(parsed && { parsed }) };
}
