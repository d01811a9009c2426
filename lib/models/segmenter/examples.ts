/** A treebank's text as training examples. */
import type { Example } from "../../network/model.ts";
import type { Random } from "../../support/random.ts";
import {
  charactersOf,
  type Cuts,
  type Expansion,
  FINISHED,
  MULTIWORD,
  NOTHING,
  SENTENCE,
  TOKEN,
  WORD,
} from "./characters.ts";
import {
  ENDS_UNSPACED,
  guessSpaces,
  marked,
  type Marks,
  type Paragraph,
  type WrittenToken,
} from "./written.ts";

/** A paragraph's characters, with what ends at each. */
export interface Labelled {
  readonly characters: string[];
  readonly endings: number[];
  /** Its tokens that end in `MULTIWORD`. */
  readonly expansions: Expansion[];
}

/** A token cut into its words, if they spell it. */
export function piecesOf({ form, words }: Expansion, marks: Marks): string[] | undefined {
  if (words.length === 1) return marked([form], marks)[0] === words[0] ? [form] : undefined;
  const pieces = words.map((word) => word.replaceAll(marks.cut, ""));
  return pieces.join("") === form && pieces.every(Boolean) ? pieces : undefined;
}

/** Without `marks`, no token is cut into pieces: each of several words is for the lexicon. */
export function labelled(paragraph: Paragraph, marks?: Marks): Labelled {
  const characters: string[] = [];
  const endings: number[] = [];
  const expansions: Expansion[] = [];
  for (const sentence of paragraph) {
    for (const token of sentence) {
      const { form, words, spaceAfter } = token;
      const pieces = marks ? piecesOf(token, marks) : words.length > 1 ? undefined : [form];
      for (const piece of pieces ?? [form]) {
        for (const character of charactersOf(piece)) {
          characters.push(character);
          endings.push(NOTHING);
        }
        endings[endings.length - 1] = WORD;
      }
      if (spaceAfter) characters.push(`${characters.pop()!.trimEnd()} `);
      endings[endings.length - 1] = pieces ? TOKEN : MULTIWORD;
      if (!pieces) expansions.push({ form, words });
    }
    endings[endings.length - 1] += SENTENCE;
  }
  return { characters, endings, expansions };
}

/** Windows that cover a paragraph once. With `random`, a long one's first is of any length. */
export function windowsOf(
  { characters, endings }: Labelled,
  size: number,
  random?: Random,
): Example<Cuts>[] {
  const windows: Example<Cuts>[] = [];
  const shift = random && characters.length > size ? random.below(size) : 0;
  for (let edge = -shift; edge < characters.length; edge += size) {
    const [from, to] = [Math.max(edge, 0), edge + size];
    windows.push({ words: characters.slice(from, to), gold: { endings: endings.slice(from, to) } });
  }
  return windows;
}

/** How often a sentence is written in each other way. */
const VARYING = { spacing: 0.4, capitals: 0.04, stop: 0.06 };
const OTHER_STOPS = new Map([[".", "?!"], ["。", "？！"]]);

function isFinished(tokens: readonly WrittenToken[]): boolean {
  return FINISHED.test(tokens.slice(-3).map(({ form }) => form).join(""));
}

function variedSentence(given: WrittenToken[], random: Random, glued?: RegExp): WrittenToken[] {
  let tokens = given;
  const last = (): WrittenToken => tokens.at(-1)!;
  const forms = tokens.map(({ form }) => form);
  if (random.uniform() < VARYING.spacing) {
    const usual = guessSpaces(forms);
    const isGlued = (i: number): boolean => !!glued?.test(`${forms[i]} ${forms[i + 1]}`);
    // Between two letters of a script without spaces, a space is there for a reason.
    const isMeant = (i: number): boolean => /^[^\p{P}]+$/u.test(forms[i] + forms[i + 1]);
    tokens = tokens.map((token, i) =>
      i + 1 < forms.length && (isGlued(i) || !(usual[i] || isMeant(i)))
        ? { ...token, spaceAfter: false }
        : token
    );
  }
  if (random.uniform() < VARYING.capitals) {
    tokens = tokens.map(({ form, words, spaceAfter }) => (
      { form: form.toUpperCase(), words: words.map((word) => word.toUpperCase()), spaceAfter }
    ));
  }
  if (OTHER_STOPS.has(last().form) && random.uniform() < VARYING.stop) {
    const form = OTHER_STOPS.get(last().form)![random.below(2)];
    tokens = tokens.with(-1, { ...last(), form, words: [form] });
  }
  // Thai has no full stop, and sets a space after a sentence, though its treebank does not.
  const mayRunOn = isFinished(tokens) && ENDS_UNSPACED.test(forms.slice(-3).join(""));
  return tokens.with(-1, { ...last(), spaceAfter: !mayRunOn || random.below(2) === 0 });
}

/**
 * The text as others might have written it. A treebank may set every comma apart, ask no question,
 * or give each sentence a paragraph; so here its sentences are shuffled and some are changed.
 *
 * @param glued matches two words, with a space between them, that are usually written with none
 */
export function varied(
  paragraphs: readonly Paragraph[],
  random: Random,
  glued?: RegExp,
): Paragraph[] {
  // A sentence with no final mark stays before whatever showed its end.
  const runs = paragraphs.flatMap((paragraph) => {
    const ends = paragraph.flatMap((tokens, i) =>
      isFinished(tokens) || i + 1 === paragraph.length ? [i + 1] : []
    );
    return ends.map((end, k) => paragraph.slice(ends[k - 1] ?? 0, end));
  });
  const written: Paragraph[] = [[]];
  for (const run of random.shuffled(runs)) {
    for (const tokens of run) written.at(-1)!.push(variedSentence(tokens, random, glued));
    if (!isFinished(run.at(-1)!)) written.push([]);
  }
  return written.filter(({ length }) => length > 0);
}
