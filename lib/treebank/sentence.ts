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
  /** For a part that learns over a finished parser. */
  readonly parsed?: Parsed;
}

/** What a parser makes of a sentence. */
export interface Parsed {
  readonly relations: readonly string[];
  /** Its encoder's, for START, each word and STOP: [n + 2, width]. */
  readonly states: ArrayLike<number>;
}

/** Where a word stands in a text: `text.slice(start, end)`. */
export interface Place {
  readonly start: number;
  readonly end: number;
  /** It is not enumerable, so a copy by spreading and JSON both leave it out. See `settingOf`. */
  readonly setting?: Setting;
}

/** What CoNLL-U tells of a word's place. */
export interface Setting {
  /** The place as Python and TokenRange count: in code points, not UTF-16 units. */
  readonly codePoints: readonly [start: number, end: number];
  /** Whether the next word follows with no space, be that in the next sentence, or past markup. */
  readonly joined: boolean;
  readonly opensParagraph: boolean;
}

export function placeOf(start: number, end: number, setting: Setting): Place {
  return Object.defineProperty({ start, end }, "setting", { value: setting });
}

export function codePointRange(place: Place): Place {
  const [start, end] = settingOf([place], 0).codePoints;
  return { start, end };
}

/** That of a sentence's word. A place that has none shows only whether the next one touches it. */
export function settingOf(places: readonly Place[], index: number): Setting {
  const { start, end, setting } = places[index];
  return setting ??
    { codePoints: [start, end], joined: end === places[index + 1]?.start, opensParagraph: false };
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

/** Python takes some control characters for space, and so do UD's tools. */
export function isBlank(word: string): boolean {
  return !/[^\s\p{Cc}]/u.test(word);
}

function wordFault(word: string): string | undefined {
  if (typeof word !== "string") return "is not a string";
  // A control character is a word of some treebanks, so only readers of text drop it.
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
