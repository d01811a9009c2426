/** Scores as functions of per-sentence counts, which records keep and the bootstrap resamples. */
import { range, sum } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { frequencies } from "../support/vocabulary.ts";

/** Named columns, each with a number for every sentence. */
export type Counts = Record<string, number[]>;
export type Totals = Record<string, number>;

export interface Evaluation<Scores = Record<string, number>> {
  /** How the sentences were scored. Figures under different rules do not compare. */
  readonly rule: string;
  /** Percentages, for a parser. */
  readonly scores: Scores;
  readonly counts: Counts;
  /** In a dependency parser's record: the totals for each band of gold arcs' lengths. */
  readonly byArcLength?: Record<string, Totals>;
}

export function percent(part: number, whole: number): number {
  return whole > 0 ? 100 * part / whole : 0;
}

/** A score of the totals, which says what columns it reads. */
type Formula = ((totals: Totals) => number) & { readonly columns: readonly string[] };

function formula(columns: string[], of: (...totals: number[]) => number): Formula {
  return Object.assign((t: Totals) => of(...columns.map((name) => t[name])), { columns });
}

/** Over gold words it is an accuracy, and over predicted ones F1. */
function attachment(right: string): Formula {
  return formula(
    [right, "words", "predictedWords"],
    (matched, gold, predicted = gold) => percent(2 * matched, gold + predicted),
  );
}

/** An F1 of CoNLL 2018, from the columns of the matches and of each side's items. */
function aligned(...columns: [matched: string, gold: string, predicted: string]): Formula {
  return formula(columns, (matched, gold, predicted) => {
    if (matched !== undefined) return percent(2 * matched, gold + predicted);
    throw new ParselabError("this measure follows only from the counts of scoreConll18");
  });
}

const ORDERS = [1, 2, 3, 4];

/** Corpus BLEU (Papineni et al. 2002) of reorderings, which need no brevity penalty. */
function bleu(system: string): Formula {
  return formula(
    ORDERS.flatMap((n) => [`${system}${n}`, `grams${n}`]),
    (...t) => 100 * ORDERS.reduce((p, n) => p * t[2 * n - 2] / (t[2 * n - 1] || 1), 1) ** 0.25,
  );
}

export const METRICS = {
  f1: formula(
    ["matched", "gold", "predicted"],
    (m, gold, predicted) => percent(2 * m, gold + predicted),
  ),
  precision: formula(["matched", "predicted"], percent),
  recall: formula(["matched", "gold"], percent),
  uas: attachment("attached"),
  las: attachment("labelled"),
  tokens: aligned("matchedTokens", "tokens", "predictedTokens"),
  sentences: aligned("matchedSentences", "sentences", "predictedSentences"),
  words: aligned("matchedWords", "words", "predictedWords"),
  upos: aligned("upos", "words", "predictedWords"),
  ufeats: aligned("ufeats", "words", "predictedWords"),
  lemmas: aligned("lemmas", "words", "predictedWords"),
  clas: aligned("clas", "content", "predictedContent"),
  mlas: aligned("mlas", "content", "predictedContent"),
  blex: aligned("blex", "content", "predictedContent"),
  /** Of a pre-trained model, in nats a word. */
  loss: formula(["nats", "words"], (nats, words) => nats / words),
  perplexity: formula(["nats", "words"], (nats, words) => Math.exp(nats / words)),
  /** Of a word-ordering model, beside a uniform choice among the words left and a random order. */
  uniformLoss: formula(["uniform", "words"], (nats, words) => nats / words),
  bleu: bleu("ordered"),
  randomBleu: bleu("shuffled"),
  /** The share of words whose connection is a dependency arc. */
  overlap: formula(["linked", "words"], percent),
};
export type Metric = keyof typeof METRICS;

export function totals(counts: Counts): Totals {
  return Object.fromEntries(Object.entries(counts).map(([name, column]) => [name, sum(column)]));
}

/** The counts of the sentences from `from` up to `to`. */
export function sliceCounts(counts: Counts, from: number, to: number): Counts {
  const sliced = Object.entries(counts).map(([name, column]) => [name, column.slice(from, to)]);
  return Object.fromEntries(sliced);
}

export function scoresOf<M extends Metric>(counts: Counts, ...metrics: M[]): Record<M, number> {
  const all = totals(counts);
  return Object.fromEntries(metrics.map((m) => [m, METRICS[m](all)])) as Record<M, number>;
}

export function columns<K extends string>(
  rows: readonly Record<K, number>[],
  ...keys: K[]
): Counts {
  return Object.fromEntries(keys.map((key) => [key, rows.map((row) => row[key])]));
}

type Sentences = readonly (readonly string[])[];

function grams(words: readonly string[], n: number): Map<string, number> {
  const starts = range(Math.max(0, words.length - n + 1));
  return frequencies(starts.map((i) => words.slice(i, i + n).join("\t")));
}

/** For BLEU: each sentence's n-grams as `grams1`…, and each system's matches by its name. */
export function bleuCounts(references: Sentences, systems: Record<string, Sentences>): Counts {
  return Object.fromEntries(ORDERS.flatMap((n) => {
    const wanted = references.map((words) => grams(words, n));
    const matches = (words: readonly string[], i: number): number =>
      sum(Array.from(grams(words, n), ([gram, k]) => Math.min(k, wanted[i].get(gram) ?? 0)));
    return [
      [`grams${n}`, wanted.map((counts) => sum(counts.values()))],
      ...Object.entries(systems).map(([name, found]) => [`${name}${n}`, found.map(matches)]),
    ];
  }));
}

/** Bands of sentences' lengths. Each runs from its number up to the next. */
export const LENGTHS = [0, 11, 21, 31, 41];
/** Likewise of phrases and arcs; the root's arc has length 0. */
export const WIDTHS = [0, 1, 2, 3, 7, 15];

export function band(starts: number[], value: number): number {
  return starts.findLastIndex((start) => start <= value);
}

export function bandName(starts: number[], k: number): string {
  const from = Math.max(1, starts[k]);
  const to = starts[k + 1] - 1;
  return to === 0 ? "root" : from === to ? `${to}` : to ? `${from}–${to}` : `${from}+`;
}
