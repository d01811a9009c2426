/** Applies a segmenter to text of any length, in windows that overlap, a batch at a time. */
import { remembering } from "../../support/vocabulary.ts";
import { writtenTokens } from "../../treebank/dependency.ts";
import type { TextSplitter } from "../../treebank/formats.ts";
import { rules } from "../../treebank/raw_text.ts";
import type { Sentence, Tokens } from "../../treebank/sentence.ts";
import { SentenceBuilder } from "../../treebank/text/builder.ts";
import { BULLET, isMarker, LineBreaks } from "../../treebank/text/line_breaks.ts";
import {
  formatOf,
  sentencesOf,
  type Splitter,
  type Splitting,
  type Stretch,
} from "../../treebank/text/splitter.ts";
import type { Network } from "../network.ts";
import {
  applyCustoms,
  CHARACTER,
  type Cuts,
  endsSentence,
  FINISHED,
  isAddress,
  MULTIWORD,
  NOTHING,
  SENTENCE,
  UNSPACED,
  WORD,
} from "./characters.ts";
import type { SegmenterSettings } from "./entry.ts";
import { Inventory, spaceBetween } from "./inventory.ts";
import { expander } from "./lexicon.ts";
import { marked } from "./written.ts";

/** A window decides so many characters, and reads up to `MARGIN` more on either side. */
const CORE = 400;
const MARGIN = 30;
/** The characters that go through the network at once. */
const BATCH = 8000;

interface Character {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

/** It decides `characters[from … to)`, which end its paragraph if no character follows them. */
interface Window {
  readonly characters: readonly Character[];
  readonly from: number;
  readonly to: number;
}

/** What splitting needs of a trained segmenter. */
export interface Cutter {
  cut(windows: readonly Sentence[]): Cuts[];
  /** The words of a token that was cut into these pieces, or that `isMultiword` of another kind. */
  wordsOf(pieces: readonly string[], isMultiword: boolean): string[];
  /** Whether one token may hold these two characters and a space between them. */
  joins(before: string, after: string): boolean;
}

function cutterOf(network: Network<Cuts>): Cutter {
  const { spaces, expansions, marks } = Inventory.parse(network.description.inventory);
  const expand = expander(expansions.lexicon);
  return {
    cut(windows): Cuts[] {
      const cuts = network.predict(windows, Infinity);
      cuts.forEach(({ endings }, w) => applyCustoms(windows[w].words, endings as Int32Array));
      return cuts;
    },
    wordsOf: (pieces, isMultiword) =>
      (isMultiword && expand(pieces.join(""))) || marked(pieces, marks),
    joins: (before, after) => spaces.includes(spaceBetween(before, after)),
  };
}

/** @param byLine whether each line is one sentence */
export function splittingBy(cutter: Cutter, byLine = false): Splitting {
  return (emit) => new LearnedSplitter(cutter, byLine, emit);
}

const BOTH_UNSPACED = new RegExp(String.raw`^${UNSPACED}\p{M}*${UNSPACED}`, "u");

/** In a script without spaces, a line may be wrapped anywhere. */
function isSpaced({ text, end, line }: Character, next?: Character): boolean {
  if (next?.start === end) return false;
  return !next || next.line === line || !BOTH_UNSPACED.test(text + next.text);
}

function inputOf({ characters }: Window): Sentence {
  return {
    words: characters.map((c, i) => isSpaced(c, characters[i + 1]) ? `${c.text} ` : c.text),
  };
}

class LearnedSplitter implements Splitter {
  readonly #builder: SentenceBuilder;
  readonly #breaks = new LineBreaks();
  /** The paragraph's characters that are in no window's core yet, after `#margin` that are. */
  #open: Character[] = [];
  #margin = 0;
  #waiting: Window[] = [];
  #waitingCharacters = 0;
  /** The token so far. */
  #first?: Character;
  #pieces: string[] = [];
  #piece = "";

  constructor(
    private readonly cutter: Cutter,
    private readonly byLine: boolean,
    emit: (sentence: Tokens) => void,
  ) {
    this.#builder = new SentenceBuilder(emit);
  }

  add(stretch: Stretch): void {
    const { offset, line, closesLine } = stretch;
    if (this.#breaks.endBefore(stretch)) this.#endParagraph();
    for (const { 0: text, index } of stretch.text.matchAll(CHARACTER)) {
      const start = offset + index;
      this.#open.push({ text, start, end: start + text.length, line });
      if (this.#open.length === this.#margin + CORE + MARGIN) this.#closeWindow(CORE);
    }
    const finished = closesLine && !this.#breaks.wrapped && FINISHED.test(stretch.text.trimEnd());
    if (finished || (closesLine && this.byLine)) this.#endParagraph();
  }

  pause(): void {
    const windows = this.#waiting;
    this.#waiting = [];
    this.#waitingCharacters = 0;
    this.cutter.cut(windows.map(inputOf)).forEach((cuts, w) => this.#read(windows[w], cuts));
  }

  end(): void {
    this.#endParagraph();
    this.pause();
  }

  #endParagraph(): void {
    if (this.#open.length > 0) this.#closeWindow(this.#open.length - this.#margin);
    this.#open = [];
    this.#margin = 0;
  }

  #closeWindow(core: number): void {
    const to = this.#margin + core;
    this.#waiting.push({ characters: this.#open, from: this.#margin, to });
    this.#waitingCharacters += this.#open.length;
    this.#open = this.#open.slice(to - MARGIN);
    this.#margin = MARGIN;
    if (this.#waitingCharacters >= BATCH) this.pause();
  }

  #read({ characters, from, to }: Window, { endings }: Cuts): void {
    for (let i = from; i < to; i++) {
      const character = characters[i];
      const next = characters.at(i + 1);
      const ending = endings[i];
      // Only a token's first word has a place that can cover a line break.
      const isCut = ending === WORD || this.#pieces.length > 0;
      const spaced = isCut ? next?.start !== character.end : isSpaced(character, next);
      this.#first ??= character;
      this.#piece += character.text;
      if (ending === NOTHING && !spaced) continue;
      // UD lets no token of several words hold a space.
      const mayJoin = ending === NOTHING && next && this.#pieces.length === 0;
      if (mayJoin && this.cutter.joins(character.text, next.text)) {
        this.#piece += " ";
        continue;
      }
      const pieces = this.#pieces;
      pieces.push(this.#piece);
      this.#piece = "";
      if (ending === WORD && !spaced && !pieces[0].includes(" ")) continue;
      const isMultiword = ending === MULTIWORD || ending === MULTIWORD + SENTENCE;
      const words = this.cutter.wordsOf(pieces, isMultiword);
      const { start, line } = this.#first;
      this.#builder.add({ form: pieces.join(""), words, start, end: character.end, line });
      this.#first = undefined;
      this.#pieces = [];
      if (!next || (endsSentence(ending) && !this.byLine)) this.#builder.end();
    }
  }
}

/** The rules have already judged the space after such a run of characters. */
const MARKED = /[.!?…][\p{Pe}\p{Pf}"']*$/u;

/** A sentence as the segmenter reads it. */
interface Reading {
  readonly sentence: Tokens;
  readonly characters: string[];
  /** Where it may be cut: after so many words, which end with this character. */
  readonly gaps: { words: number; character: number }[];
}

/** A treebank of the web has many lone addresses, but lower case after one goes on the sentence. */
function goesOn(words: readonly string[], gap: number): boolean {
  const isLower = (word = ""): boolean => /^\p{Ll}/u.test(word) && !isAddress(word);
  return [gap - 1, gap].some((at) => isAddress(words[at]) && isLower(words[at + 1]));
}

const charactersIn = remembering((form) => form.match(CHARACTER) ?? []);

function readingOf(sentence: Tokens): Reading {
  const { words, places, multiwords = [] } = sentence;
  const characters: string[] = [];
  const gaps: Reading["gaps"] = [];
  let run = "";
  for (const { last, form } of writtenTokens(words, multiwords)) {
    for (const character of charactersIn(form)) characters.push(character);
    run += form;
    if (places![last - 1].end === places![last]?.start) continue;
    characters.push(`${characters.pop()} `);
    const isJudged = MARKED.test(run) || BULLET.test(run) || isMarker(run);
    if (!isJudged && last < words.length && !goesOn(words, last)) {
      gaps.push({ words: last, character: characters.length - 1 });
    }
    run = "";
  }
  return { sentence, characters, gaps };
}

/** The words from `from` up to `to`, as a sentence. It keeps the line of the whole. */
function partOf(
  { words, places, multiwords = [], line }: Tokens,
  from: number,
  to: number,
): Tokens {
  const own = multiwords.filter(({ first }) => from < first && first <= to)
    .map(({ first, last, form }) => ({ first: first - from, last: last - from, form }));
  return {
    words: words.slice(from, to),
    places: places!.slice(from, to),
    line,
    ...(own.length > 0 && { multiwords: own }),
  };
}

/**
 * Rules find words, and the sentences that end in a mark. A segmenter then cuts those sentences
 * where it sees an end with no mark, as after a heading, a greeting or a signature.
 */
export function withUnmarkedEnds(rules: Splitting, cutter: Cutter): Splitting {
  return (emit): Splitter => {
    let waiting: Reading[] = [];
    let waitingCharacters = 0;

    function flush(): void {
      const readings = waiting;
      waiting = [];
      waitingCharacters = 0;
      const cuts = cutter.cut(readings.map(({ characters }) => ({ words: characters })));
      readings.forEach(({ sentence, gaps }, i) => {
        const ends = gaps.filter(({ character }) => endsSentence(cuts[i].endings[character]));
        const bounds = [0, ...ends.map(({ words }) => words), sentence.words.length];
        bounds.slice(1).forEach((to, k) => emit(partOf(sentence, bounds[k], to)));
      });
    }

    const splitter = rules((sentence) => {
      const reading = readingOf(sentence);
      waiting.push(reading);
      waitingCharacters += reading.characters.length;
      if (waitingCharacters >= BATCH) flush();
    });
    return {
      add: (stretch) => splitter.add(stretch),
      pause: flush,
      end(): void {
        splitter.end();
        flush();
      },
    };
  };
}

/** A trained segmenter, as a way to split text. */
export function learnedSplitter(network: Network<Cuts>): TextSplitter {
  const cutter = cutterOf(network);
  const [running, lines] = (network.description.settings as SegmenterSettings).afterRules
    ? [withUnmarkedEnds(rules("en", "ud", false), cutter), rules("en", "ud", true)]
    : [splittingBy(cutter), splittingBy(cutter, true)];
  return {
    text: formatOf(running),
    lines: formatOf(lines),
    split: (text) => sentencesOf(running, text),
  };
}
