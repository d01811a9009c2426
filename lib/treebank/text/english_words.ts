/** Where the English treebanks split a run of characters that holds no space. */
import { MAX_SENTENCE_LENGTH } from "../sentence.ts";
import {
  ABBREVIATIONS,
  AFTER_TIME,
  DAYS,
  NUMBERED,
  OPENERS,
  PREFIXES,
  TITLES,
  UNITS,
} from "./english_lists.ts";

/** UD splits "well-known" in three. The Penn Treebank, and most of MASC 1, keep it whole. */
export type TokenStyle = "ud" | "penn";

const anyOf = (words: Iterable<string>): string => `(?:${[...words].join("|")})`;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}\p{Cf}]--\s]`;
const ENDS = `(?!${LETTER})`;
/** Keyboards and converters put any of these for an apostrophe. */
const APOSTROPHE = String.raw`['’‘ʼ´′\x60]`;
const PREFIX = anyOf([...PREFIXES].map((p) => `[${p[0]}${p[0].toUpperCase()}]${p.slice(1)}`));
export const EMOTICON = String.raw`[:;=]-?(?:\)+|[\(DP])${ENDS}`;

function tokenPattern(style: TokenStyle): RegExp {
  const joiner = String.raw`${APOSTROPHE}|[&_]|\.(?=[a-z][a-z\d]{1,3}${ENDS})`;
  const word = style === "ud"
    ? String.raw`(?:${PREFIX}-(?=\p{L}))?${LETTER}+(?:(?:${joiner})${LETTER}+)*`
    : String.raw`${LETTER}+(?:(?:-|${joiner})${LETTER}+)*`;
  const kinds = [
    String.raw`(?:https?://|www\.)[^<>"]*[\p{L}\p{N}\/=#]`,
    String.raw`[\w.+\-]{1,64}@[\w\-]+(?:\.[\w\-]+)*`,
    // A host or a newsgroup, as in "mail.example.org".
    String.raw`[a-z][a-z\d\-]{1,62}(?:\.[a-z][a-z\d\-]{1,62}){2,8}${ENDS}`,
    String.raw`(?:\p{L}\.){1,8}\p{L}\.?${ENDS}|Ph\.D${ENDS}|[Nn]°`,
    String.raw`(?:\d{3}[\-\/])?\d{3}-\d{4}${ENDS}`,
    String.raw`\d+(?:[.,:\/]\d+)+|^(?:\.\d+|['’]\d\ds?${ENDS})`,
    String.raw`\d+(?=(?:[ap]\.?m|[AP]\.?M|[kKmM]|mm|km|kg|lbs?|oz|mins?|hrs?|yrs?|ft|mph)${ENDS})`,
    String.raw`(?:w\/o?|b\/c|${APOSTROPHE}s)${ENDS}`,
    word,
    EMOTICON,
    String.raw`[.!?]+|(?<mark>[\-*=_+<>~#$\x60'–—])\k<mark>*|\p{RGI_Emoji}|\S\p{M}*`,
  ];
  return new RegExp(kinds.join("|"), "gv");
}

const TOKEN = { ud: tokenPattern("ud"), penn: tokenPattern("penn") };

/** The places inside a token where a clitic begins, with its apostrophe or without. */
const CLITIC = new RegExp(
  [
    `(?<=.)(?=(?:n${APOSTROPHE}t|${APOSTROPHE}(?:s|m|d|ll|re|ve))(?:${APOSTROPHE}ve)?$)`,
    `(?<=^can)(?=not$)|(?<=^(?:gon|wan))(?=na$)|(?<=^got)(?=ta$)`,
    `(?<=^(?:do|does|did|ca|wo|is|was|are|have|has|could|would|should))(?=nt$)`,
    `(?<=^i)(?=(?:m|ve)$)|(?<=^(?:that|what|there))(?=s$)|(?<=^(?:you|they))(?=re$)`,
  ].join("|"),
  "i",
);
/** Splitting at a pattern is many times slower than looking for it. */
const withClitics = (token: string): string[] => CLITIC.test(token) ? token.split(CLITIC) : [token];
const POSSESSIVE = new RegExp(`^${APOSTROPHE}s$`, "i");

/** No possessive stands before these, and no sentence opens with the verb "Lets". */
function lacksApostrophe(run: string, next: string): boolean {
  if (run === "Lets") return /^\p{Ll}/u.test(next);
  return (run === "its" || run === "Its") &&
    /^(?:an?|the|not|been|also|so|too|because|in|on|for)$/.test(next);
}

/** The letters with which a run starts. */
export function lettersOf(run: string): string {
  return /^\p{L}*/u.exec(run)![0];
}

/** Whether a run of characters is a word that has a capital only at the start of a sentence. */
export function isOpener(run: string): boolean {
  return OPENERS.has(/^["“‘(]*(\p{L}+)(?![\p{L}.\-])/u.exec(run)?.[1] ?? "");
}

/**
 * Whether the full stop after `word` is part of it.
 *
 * @param next what follows the full stop, short of space
 */
function isAbbreviation(word: string, next: string, { previous, cased }: Context): boolean {
  const lower = word.toLowerCase();
  if (TITLES.has(word) || ABBREVIATIONS.has(lower)) return true;
  if (NUMBERED.has(lower) && /^[(\[]?[A-Z]?\d/.test(next)) return true;
  if (NUMBERED.has(word) && /^\p{Lu}/u.test(word) && /^(?:\d|[B-HJ-Z]\b)/.test(next)) return true;
  if (DAYS.has(word)) return /^[,\d\p{Ll}]/u.test(next) || AFTER_TIME.has(lettersOf(next));
  if (/^\p{Lu}$/u.test(word)) {
    // An initial. "I" is one only inside a name.
    if (word === "I" && !/^\p{Lu}\p{Ll}/u.test(previous)) return false;
    return next !== "" && !isOpener(next);
  }
  if (!/^[,;\p{Ll}]/u.test(next)) return false;
  // A word with no vowel was shortened, unless it is an acronym or an interjection.
  const shortened = /^[B-DF-HJ-NP-TV-Z]?[b-df-hj-np-tv-xz]{3,4}$/.test(word) && !/(.)\1/.test(word);
  if (shortened || UNITS.has(lower)) return true;
  // A writer who uses capitals would have opened a sentence with one.
  const opens = OPENERS.has(lettersOf(next).replace(/^./, (first) => first.toUpperCase()));
  return cased && !opens && /^\p{L}{2,6}$/u.test(word);
}

export interface Context {
  /** The runs on either side, within the paragraph, or "". */
  readonly previous: string;
  readonly next: string;
  /** Whether the sentence began with a capital. */
  readonly cased: boolean;
  /** Whether a single quotation mark is open, so that an apostrophe after a plural closes it. */
  readonly quoted: boolean;
}

/** The tokens that spell a run, each as its words: "didn't," is [["did", "n't"], [","]]. */
export function englishTokens(run: string, style: TokenStyle, context: Context): string[][] {
  if (run.length > MAX_SENTENCE_LENGTH) return [[run]]; // It is refused however it is split.
  if (lacksApostrophe(run, context.next)) return [[run.slice(0, -1), "s"]];
  if (/^[A-Za-z]+$/.test(run)) return [withClitics(run)];
  const pieces: string[] = [];
  for (const piece of run.match(TOKEN[style])!) {
    // An accent stays with its letter, whatever kind of token that ends.
    pieces.push(/^\p{M}/u.test(piece) ? (pieces.pop() ?? "") + piece : piece);
  }
  const tokens: string[][] = [];
  let quoted = context.quoted;
  for (const [i, piece] of pieces.entries()) {
    const last = tokens.at(-1);
    const word = last?.at(-1) ?? "";
    const next = pieces[i + 1] ?? context.next;
    if (last?.length === 1 && piece === "." && isAbbreviation(word, next, context)) {
      last[0] += piece;
    } else if (last?.length === 1 && /\p{L}\.$/u.test(word) && POSSESSIVE.test(piece)) {
      last.push(piece);
    } else if (last?.length === 1 && /\p{L}s$/u.test(word) && /^['’]$/.test(piece) && !quoted) {
      last.push(piece);
    } else {
      tokens.push(withClitics(piece));
      if (/^['‘]$/.test(piece)) quoted = true;
    }
  }
  return tokens;
}
