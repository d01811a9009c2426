/** The one filter that keeps dev and test sentences out of whatever is learned from. */
import { createHash } from "node:crypto";
import { range } from "../support/arrays.ts";
import { spelling } from "../treebank/spelling.ts";

type Words = readonly string[];

/** Shorter sentences recur by chance, and a parser must still learn them. */
export const LEAST_WORDS = 6;
/** Two treebanks may hold one passage, cut into other sentences. So many words in a row show it. */
const SHARED_RUN = 8;
/** Of a mark, in base 64. A sentence's chance of another's among a million is 1 in 10⁸. */
export const MARK_LENGTH = 8;

function lettersOf(words: Words): string {
  return words.map(spelling).join("").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Alike for copies that differ in case, punctuation or the splitting of words. */
export function markOf(words: Words): string {
  return createHash("sha256").update(lettersOf(words)).digest("base64").slice(0, MARK_LENGTH);
}

function runsOf(sentence: Words): string[] {
  const words = sentence.map((word) => lettersOf([word])).filter(Boolean);
  const starts = range(Math.max(0, words.length - SHARED_RUN + 1));
  return starts.map((start) => words.slice(start, start + SHARED_RUN).join(" "));
}

/** A sentence is a copy of another if they have one of these keys in common. */
const LIKENESS = {
  /** It is part of the definition of the catalogue's splits. */
  identical: (words: Words): string[] => [words.join(" ")],
  alike: (words: Words): string[] => [markOf(words)],
  overlapping: (words: Words): string[] => [markOf(words), ...runsOf(words)],
};
export type Likeness = keyof typeof LIKENESS;

export class HeldOut {
  /** How many copies it has kept out. */
  leftOut = 0;
  readonly #keysOf: (words: Words) => string[];
  readonly #keys: Set<string>;

  /** @param marks of further sentences, which are not at hand */
  constructor(likeness: Likeness, sentences: readonly Words[], marks: readonly string[] = []) {
    this.#keysOf = LIKENESS[likeness];
    this.#keys = new Set([...sentences.flatMap(this.#keysOf), ...marks]);
  }

  /** Whether a sentence may be learned from. */
  admits(words: Words): boolean {
    const isCopy = this.#keys.size > 0 && this.#keysOf(words).some((key) => this.#keys.has(key));
    if (isCopy) this.leftOut++;
    return !isCopy;
  }
}

export function longOnes(sentences: readonly Words[]): Words[] {
  return sentences.filter(({ length }) => length >= LEAST_WORDS);
}

export interface Filtered<Tree> {
  readonly corpus: Record<"train" | "dev" | "test", Tree[]>;
  /** The training trees that were copies. */
  readonly leftOut: number;
}

/** A corpus that trains on no copy of a dev or test sentence, unless that is a short one. */
export function withoutCopies<Tree>(
  corpus: Filtered<Tree>["corpus"],
  wordsIn: (tree: Tree) => Words,
  likeness: Likeness,
): Filtered<Tree> {
  const heldOut = new HeldOut(likeness, longOnes([...corpus.dev, ...corpus.test].map(wordsIn)));
  const train = corpus.train.filter((tree) => heldOut.admits(wordsIn(tree)));
  return { corpus: { ...corpus, train }, leftOut: heldOut.leftOut };
}
