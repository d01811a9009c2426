import { ParselabError, quote } from "../support/errors.ts";

/** The most words that a parser takes in one sentence. Decoding is cubic in them. */
export const MAX_WORDS = 1000;
/** The most characters in one word, and in one sentence's words together. */
const MAX_WORD_LENGTH = 5000;
export const MAX_SENTENCE_LENGTH = 50_000;

/** What a model reads. Tags, where present, are predicted ones. */
export interface Sentence {
  readonly words: readonly string[];
  readonly tags?: readonly string[];
  /** For a joint model: the treebank whose labels it is to get. */
  readonly treebank?: string;
}

/** Where a word stands in a text: `text.slice(start, end)`. */
export interface Place {
  readonly start: number;
  readonly end: number;
  /**
   * The same place in code points, where that differs. It is not enumerable, so a copy by spreading
   * and JSON both leave it out. Read it with `codePointRange`.
   */
  readonly codePoints?: Range;
}

interface Range {
  readonly start: number;
  readonly end: number;
}

/** A place that also knows where it is in code points. */
export function placeOf({ start, end }: Range, codePoints: Range): Place {
  if (codePoints.start === start && codePoints.end === end) return { start, end };
  return Object.defineProperty({ start, end }, "codePoints", { value: codePoints });
}

/** A place as Python and CoNLL-U's TokenRange count: in code points, not UTF-16 units. */
export function codePointRange({ start, end, codePoints }: Place): Range {
  return codePoints ?? { start, end };
}

/** One written token, such as "didn't", that stands for words `first` … `last`, counted from 1. */
export interface Multiword {
  readonly first: number;
  readonly last: number;
  readonly form: string;
}

/** A sentence as a file or a text has it. */
export interface Tokens {
  readonly words: string[];
  /** Where a token's words do not spell it, as "de le" for "du", each has the whole token's. */
  readonly places?: Place[];
  /** Absent where there are none. */
  readonly multiwords?: Multiword[];
  readonly line: number;
}

function wordFault(word: string): string | undefined {
  if (typeof word !== "string") return "is not a string";
  if (word.trim() === "") return `is blank (${quote(word)})`;
  if (/[\t\n\r]/.test(word)) return `holds a tab or a line break (${quote(word)})`;
  if (word.length > MAX_WORD_LENGTH) {
    return `has ${word.length} characters; the limit is ${MAX_WORD_LENGTH}`;
  }
}

/** Refuses words that no parser can take. `name` says which sentence they are. */
export function checkWords(words: readonly string[], name: string): void {
  if (!Array.isArray(words)) throw new ParselabError(`${name} is not a list of words`);
  if (words.length > MAX_WORDS) {
    throw new ParselabError(`${name} has ${words.length} words; the limit is ${MAX_WORDS}`);
  }
  let length = 0;
  for (const [i, word] of words.entries()) {
    const fault = wordFault(word);
    if (fault) throw new ParselabError(`${name}: word ${i + 1} ${fault}`);
    length += word.length;
  }
  if (length > MAX_SENTENCE_LENGTH) {
    throw new ParselabError(
      `${name} has ${length} characters; the limit is ${MAX_SENTENCE_LENGTH}`,
    );
  }
}
