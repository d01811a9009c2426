/**
 * How a trained annotator goes on with a few trees, without forgetting the words that they lack.
 * Its first treebank is not at hand, so it rehearses on sentences made up of the words that it
 * knows, labelled as it labels them now (Robins 1995).
 */
import type { Parameters } from "../engine/parameters.ts";
import type { Example } from "../network/model.ts";
import type { StoredNetwork } from "../network/stored.ts";
import type { TrainingSettings } from "../network/training.ts";
import { mean, range, sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { z } from "../support/schema.ts";
import { type Annotation, ANNOTATIONS, type Column } from "../treebank/annotation.ts";
import { spelling } from "../treebank/spelling.ts";
import { scheduleOf } from "./schedule.ts";

export type Labelled = Example<Annotation>;

/** So many trees need no rehearsal. Fewer are repeated, and as many sentences are made up. */
const ENOUGH = 4000;
/** Rare words come up more often than in text, since they are the first to be forgotten. */
const EXPONENT = 0.6;
const LONGEST = 20;
/** A word table may keep no capitals, so this share of the words, and each first one, gets one. */
const CAPITALISED = 0.1;
/** A word's own vector can change without harm to any other word, so it learns faster. */
const WORD_RATE = 5;
/** The heads must raise a new class from far below the others. */
const HEAD_RATE = 3;

const WordTable = z.object({ words: z.array(z.string()), counts: z.array(z.number()) });

const keyOf = (word: string): string => spelling(word).toLowerCase();

/** @param corrected the keys of words that are to change, and so must not be rehearsed */
function madeUpSentences(
  base: StoredNetwork,
  count: number,
  corrected: ReadonlySet<string>,
): string[][] {
  const pool = base.description.vocabularies.flatMap((state) => {
    const { words = [], counts = [] } = WordTable.safeParse(state).data ?? {};
    return words.flatMap((word, i) =>
      corrected.has(keyOf(word)) ? [] : Array<string>(Math.round(counts[i] ** EXPONENT)).fill(word)
    );
  });
  if (pool.length === 0) return [];
  const random = new Random("rehearsal");
  const wordAt = (place: number): string => {
    const word = pool[random.below(pool.length)];
    const isCapital = place === 0 || random.uniform() < CAPITALISED;
    return isCapital ? word.replace(/^./u, (first) => first.toUpperCase()) : word;
  };
  return range(count).map(() => range(1 + random.below(LONGEST)).map(wordAt));
}

/** What a user leaves blank is no correction. A word may well have no features, however. */
function withBlanksKept({ words, gold }: Labelled, before: Annotation): Labelled {
  const columns = ANNOTATIONS.filter((one) => one !== "feats" && gold[one] && before[one]);
  const kept = (column: Column): string[] =>
    gold[column]!.map((value, i) => value === "_" ? before[column]![i] : value);
  return {
    words,
    gold: { ...gold, ...Object.fromEntries(columns.map((one) => [one, kept(one)])) },
  };
}

/** The user's sentences, how often to repeat them, and others that keep what `base` knows and they do not correct. */
export async function rehearsal(
  base: StoredNetwork,
  annotate: (sentences: (readonly string[])[]) => Promise<Annotation[]>,
  examples: readonly Labelled[],
  settings: TrainingSettings,
): Promise<{ own: Labelled[]; repeats: number; madeUp: Labelled[] }> {
  const before = await annotate(examples.map(({ words }) => words));
  const own = examples.map((example, s) => withBlanksKept(example, before[s]));
  const correctedIn = (column: Column): string[] =>
    own.flatMap(({ words, gold }, s) =>
      words.filter((_, i) => gold[column] && gold[column][i] !== before[s][column]![i])
    );
  // A column that differs in most words follows another scheme, and the old one is to be forgotten.
  const size = sum(own.map(({ words }) => words.length));
  const columns = ANNOTATIONS.filter((one) => before[0][one] && correctedIn(one).length < size / 2);
  // Each made-up sentence goes through the encoder, so none is made that training would not reach.
  const { steps = Infinity } = scheduleOf(settings, 1);
  const enough = Math.min(ENOUGH, steps * settings.batchSentences);
  if (columns.length === 0 || own.length >= enough) return { own, repeats: 1, madeUp: [] };

  const corrected = new Set(columns.flatMap(correctedIn).map(keyOf));
  const sentences = madeUpSentences(base, enough - own.length, corrected);
  const madeUp = (await annotate(sentences)).map((all, s) => ({
    words: sentences[s],
    gold: Object.fromEntries(columns.map((column) => [column, all[column]])),
  }));
  return { own, repeats: Math.floor(enough / own.length), madeUp };
}

/** Settings whose epochs are those of the user's own trees, whatever is added to them. */
export function paced(settings: TrainingSettings, trees: number): TrainingSettings {
  const { schedule, batchSentences } = settings;
  if (schedule.kind !== "linear") return settings;
  const { steps } = scheduleOf(settings, Math.ceil(trees / batchSentences));
  return { ...settings, schedule: { ...schedule, length: steps!, unit: "steps" } };
}

/** Lets few trees move little of what all words share, and keeps new classes from a head start. */
export function steady({ all }: Parameters, base: StoredNetwork, trees: number): void {
  const table = `words.${base.description.words.findIndex(({ kind }) => kind === "table")}.`;
  for (const [name, parameter] of all) {
    const isHead = ANNOTATIONS.some((column) => name.startsWith(`${column}.`));
    const rate = name.startsWith(table)
      ? WORD_RATE
      : isHead
      ? HEAD_RATE
      : Math.min(1, trees / ENOUGH);
    Object.assign(parameter, { rate });

    // Trained classes score far below zero where they do not fit, so a fresh one would often win.
    const known = base.weights.get(name)?.shape.at(-1);
    if (!isHead || known === undefined) continue;
    const values = parameter.read();
    const classes = parameter.shape.at(-1)!;
    for (let start = 0; start < values.length; start += classes) {
      values.fill(mean([...values.subarray(start, start + known)]), start + known, start + classes);
    }
    parameter.assign(values);
  }
}
