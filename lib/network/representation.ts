/** The one interface between words and every model that reads them. */
import { gather, indices } from "../engine/ops.ts";
import type { Parameters } from "../engine/parameters.ts";
import type { tf } from "../engine/tf.ts";
import { Layout, rowsFor } from "../nn/layout.ts";
import type { Random } from "../support/random.ts";
import type { Weights } from "../support/safetensors.ts";
import type { z } from "../support/schema.ts";
import type { Sentence } from "../treebank/sentence.ts";

export interface WordRepresentation {
  readonly width: number;
  /**
   * A vector for START, each word and STOP, sentence after sentence: [Σ (n + 2), width].
   * `noise` is given in training alone, and is the only source of randomness allowed.
   */
  embed(sentences: readonly Sentence[], noise?: Random): tf.Tensor;
}

/** A way of representing words. Settings and state are JSON, and are stored with a model. */
export interface WordsKind<Settings = unknown, State = unknown> {
  /** Raised when a change alters results, so that runs are not mistaken for earlier ones. */
  readonly revision: number;
  /** A user's code, whose fingerprint stands in for a revision. */
  readonly definition?: object;
  /** A setting called `file` is a path: a run is identified by that file's contents. */
  readonly settings: z.ZodType<Settings>;
  readonly state: z.ZodType<State>;
  /** What it learns from the training sentences before training, and any pre-trained weights. */
  fit(
    settings: Settings,
    sentences: readonly Sentence[],
  ): Fitted<State> | Promise<Fitted<State>>;
  /** A trained model's state with what is new in other sentences. Known rows keep their numbers. */
  extend?(settings: Settings, known: State, sentences: readonly Sentence[]): State;
  build(settings: Settings, state: State, parameters: Parameters): WordRepresentation;
}

export interface Fitted<State> {
  readonly state: State;
  readonly weights?: Weights;
}

/** The rows that `embed` returns. */
export function layoutOf(sentences: readonly Sentence[]): Layout {
  return new Layout(sentences.map(({ words }) => rowsFor(words.length)));
}

/** The first rows of every symbol table. */
export const UNKNOWN = 0;
export const START = 1;
export const STOP = 2;
export const SPECIAL_SYMBOLS = 3;

/** One table row for each row that `embed` returns, given those of each sentence's words. */
export function symbolRows(
  sentences: readonly Sentence[],
  ofWords: (sentence: Sentence) => number[],
): number[] {
  const rows: number[] = [];
  for (const sentence of sentences) rows.push(START, ...ofWords(sentence), STOP);
  return rows;
}

/** What `embed` returns, from a table of [symbols, width] and each word's row in it. */
export function lookUp(
  table: tf.Tensor,
  sentences: readonly Sentence[],
  rowOf: (word: string) => number,
): tf.Tensor {
  return gather(table, indices(symbolRows(sentences, ({ words }) => words.map((w) => rowOf(w)))));
}
