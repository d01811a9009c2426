/** Applies a segmenter to text of any length, in windows that overlap, a batch at a time. */
import { rules } from "../../treebank/raw_text.ts";
import type { Sentence, Tokens } from "../../treebank/sentence.ts";
import { SentenceBuilder } from "../../treebank/text/builder.ts";
import { LineBreaks } from "../../treebank/text/line_breaks.ts";
import type { Splitter, Splitting, Stretch } from "../../treebank/text/splitter.ts";
import type { Network } from "../network.ts";
import { CHARACTER, type Cuts, MULTIWORD, NOTHING, SENTENCE, TOKEN } from "./characters.ts";
import type { SegmenterSettings } from "./entry.ts";
import { expander } from "./expansions.ts";
import { type Inventory, spaceBetween } from "./inventory.ts";
import { withUnmarkedEnds } from "./unmarked_ends.ts";

/** A window decides so many characters, and reads up to `MARGIN` more on either side. */
const CORE = 400;
const MARGIN = 30;
/** The characters that go through the network at once. */
export const BATCH = 8000;
const FINISHED = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u;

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
  expand(form: string): string[];
  /** Whether one token may hold these two characters and a space between them. */
  joins(before: string, after: string): boolean;
}

export function cutterOf(network: Network<Cuts>): Cutter {
  const { spaces, expansions } = network.description.inventory as Inventory;
  return {
    cut: (windows) => network.predict(windows, Infinity),
    expand: expander(expansions),
    joins: (before, after) => spaces.includes(spaceBetween(before, after)),
  };
}

/** @param byLine whether each line is one sentence */
export function splittingBy(cutter: Cutter, byLine = false): Splitting {
  return (emit) => new LearnedSplitter(cutter, byLine, emit);
}

function inputOf({ characters }: Window): Sentence {
  const words = characters.map(({ text, end }, i) =>
    characters[i + 1]?.start === end ? text : `${text} `
  );
  return { words };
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
  #form = "";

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
      const spaced = next?.start !== character.end;
      this.#first ??= character;
      this.#form += character.text;
      const ending = endings[i];
      if (ending === NOTHING && next) {
        if (!spaced) continue;
        if (this.cutter.joins(character.text, next.text)) {
          this.#form += " ";
          continue;
        }
      }
      const form = this.#form;
      const isMultiword = ending === MULTIWORD || ending === MULTIWORD + SENTENCE;
      const words = isMultiword ? this.cutter.expand(form) : [form];
      const { start, line } = this.#first;
      this.#builder.add({ form, words, start, end: character.end, line });
      this.#first = undefined;
      this.#form = "";
      if (!next || (ending >= TOKEN + SENTENCE && !this.byLine)) this.#builder.end();
    }
  }
}

/** For running text, and for one sentence a line. */
export function splittingsOf(network: Network<Cuts>): Record<"text" | "lines", Splitting> {
  const cutter = cutterOf(network);
  if (!(network.description.settings as SegmenterSettings).afterRules) {
    return { text: splittingBy(cutter), lines: splittingBy(cutter, true) };
  }
  return {
    text: withUnmarkedEnds(rules("en", "ud", false), cutter),
    lines: rules("en", "ud", true),
  };
}
