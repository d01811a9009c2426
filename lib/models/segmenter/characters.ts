/**
 * Text as the segmenter reads it. Spaces take no position: a window is a `Sentence` whose "words"
 * are characters, each with a trailing space if space follows it.
 */
import { sum } from "../../support/arrays.ts";
import { ADDRESS } from "../../treebank/text/unicode.ts";

const EMAIL = String.raw`\b\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+`;
const MARKED = String.raw`\S(?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic}?){0,30}`;

/** What is never cut: an address, a character with its marks, or a joined emoji. */
export const CHARACTER = new RegExp(`${ADDRESS.source}|${EMAIL}|${MARKED}`, "gu");

/** The class of the characters of scripts that put no space between words. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}` +
  String.raw`\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}\u3000-\u303f\u30fb\u30fc\uff00-\uff65]`;

export const FINISHED = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u;

export function charactersOf(text: string): string[] {
  return Array.from(
    text.matchAll(CHARACTER),
    ({ 0: found, index }) => /\s/.test(text.charAt(index + found.length)) ? `${found} ` : found,
  );
}

/** What ends with a character. */
export const NOTHING = 0;
export const TOKEN = 1;
/** A token whose words do not spell it, as "de le" do not spell "du". */
export const MULTIWORD = 2;
/** Added to either of those where the sentence ends too. */
export const SENTENCE = 2;
/** A word, inside a token of several. */
export const WORD = 5;

export function endsSentence(ending: number): boolean {
  return ending === TOKEN + SENTENCE || ending === MULTIWORD + SENTENCE;
}

/**
 * The likeliest ending of each character, from a row of logits each. In Thai no one place is likely
 * to end a sentence, so once their chances add up to a whole sentence, the best of them ends one.
 */
export function endingsOf(logits: Float32Array, classes: number): Int32Array {
  const endings = new Int32Array(logits.length / classes);
  let open: { at: number; chance: number }[] = [];
  let expected = 0;
  for (let at = 0; at < endings.length; at++) {
    const row = at * classes;
    let best = NOTHING;
    for (let k = 1; k < classes; k++) if (logits[row + k] > logits[row + best]) best = k;
    endings[at] = best;
    if (endsSentence(best)) [open, expected] = [[], 0];
    if (best !== TOKEN && best !== MULTIWORD) continue;
    const chance = 1 / (1 + Math.exp(logits[row + best] - logits[row + best + SENTENCE]));
    open.push({ at, chance });
    expected += chance;
    if (expected < 1) continue;
    const likeliest = open.reduce((a, b) => b.chance > a.chance ? b : a);
    endings[likeliest.at] += SENTENCE;
    open = open.filter(({ at }) => at > likeliest.at);
    expected = sum(open.map(({ chance }) => chance));
  }
  return endings;
}

/** "Dr.", "Sr." and "Dhr." have no vowel; the rest are the commonest titles that have one. */
const TITLE =
  /(?:^|[\s\p{P}])([A-Z][bcdfghj-np-tv-xz]{1,2}|[DS]ra|[ds]r|[Pp]rof|[Dd]ott|Sig|Ing)\. $/u;
const QUOTE = /^["“”„«»¡¿]/;

/** Mends endings by what holds in any language, and a small treebank may never show. */
export function applyCustoms(characters: readonly string[], endings: Int32Array): void {
  const isLetter = (i: number): boolean => /^\p{L}/u.test(characters[i] ?? "");
  const isSpaced = (i: number): boolean => characters[i]?.endsWith(" ") ?? true;
  for (let i = 0; i < characters.length; i++) {
    const character = characters[i];
    if (character === ". " && isLetter(i + 1)) {
      const isTitle = TITLE.test(characters.slice(Math.max(0, i - 5), i + 1).join(""));
      if (isTitle) endings[i - 1] = NOTHING;
      // As in Dutch "o.a. met".
      const before = characters.slice(Math.max(0, i - 4), i).join("");
      const goesOn = /\p{L}\.\p{L}{1,2}$/u.test(before) && /^\p{Ll}/u.test(characters[i + 1]);
      if (isTitle || goesOn) endings[i] = TOKEN;
    }
    if (character.length > 2 || !QUOTE.test(character)) continue;
    // In Hebrew one between two letters marks an abbreviation.
    if (isLetter(i - 1) && !isSpaced(i - 1) && isLetter(i + 1) && !isSpaced(i)) continue;
    if (isLetter(i - 1)) endings[i - 1] ||= TOKEN;
    if (isLetter(i + 1)) endings[i] ||= TOKEN;
    if (character === "« " && i > 0 && isSpaced(i - 1) && endsSentence(endings[i])) {
      [endings[i - 1], endings[i]] = [TOKEN + SENTENCE, TOKEN];
    }
  }
}

/** A multiword token, and the words that it stands for. */
export interface Expansion {
  readonly form: string;
  readonly words: readonly string[];
}

/** The analysis of a window. */
export interface Cuts {
  /** One for each character. */
  readonly endings: readonly number[] | Int32Array;
}

/** The first that matches is a character's kind, which is all that is known of a rare one. */
const KINDS = [
  /^(?:https?:|www\.|.+@)/,
  /^['‘’ʼ´]/,
  /^["“”„«»]/,
  /^[\p{Lu}\p{Lt}]/u,
  /^\p{Ll}/u,
  /^\p{Script=Han}/u,
  /^\p{Script=Hiragana}/u,
  /^\p{Script_Extensions=Katakana}(?<=\p{L})/u,
  /^\p{L}/u,
  /^\p{N}/u,
  /^[\p{Sentence_Terminal}…]/u,
  /^\p{Ps}/u,
  /^\p{Pe}/u,
  /^\p{Pd}/u,
  /^\p{P}/u,
  /^/,
];
export const KIND_COUNT = KINDS.length;

export function kindOf(character: string): number {
  return KINDS.findIndex((kind) => kind.test(character));
}

export function isAddress(word: string): boolean {
  return KINDS[0].test(word);
}

export function isLetterOrDigit(character: string): boolean {
  return /^[\p{L}\p{N}]/u.test(character);
}

/** A character without its case, or the style of a quotation mark, which treebanks and users vary. */
export function symbolOf(character: string): string {
  return character.trimEnd().normalize().replace("İ", "I").toLowerCase()
    .replace(/[‘’ʼ´]/, "'").replace(/[“”„«»]/, '"').replace(/\p{Nd}/u, "0");
}
