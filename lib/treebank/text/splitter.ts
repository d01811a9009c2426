/** How running text reaches whatever splits it, be that rules or a learned segmenter. */
import type { Format, LineReader } from "../../support/lines.ts";
import { type Place, placeOf, type Tokens } from "../sentence.ts";

/** A line, or a piece of a long one. */
export interface Stretch {
  readonly text: string;
  /** Of its start in the whole text. */
  readonly offset: number;
  readonly line: number;
  readonly opensLine: boolean;
  readonly closesLine: boolean;
}

export interface Splitter {
  add(stretch: Stretch): void;
  /** No more text is at hand just now, so one that works in batches should not wait for it. */
  pause?(): void;
  end(): void;
}

/** Starts on a text. Each sentence goes to `emit` as soon as its end is known. */
export type Splitting = (emit: (sentence: Tokens) => void) => Splitter;

/** A long line is cut after the first space or ideographic full stop past this many characters. */
const STRETCH = 4096;
const CUT = /[\s。]/g;

function cutIn(text: string, from: number): number | undefined {
  CUT.lastIndex = from;
  return CUT.test(text) ? CUT.lastIndex : undefined;
}

/** A terminal's colours, control characters and lone invisible ones part words as a space does. */
const BLANK =
  /(?!\s)\p{Cc}\[[\d;]*m|\p{Cc}|(?<![^\s\p{Cc}])[\u00ad\u200b-\u200f\u2060]+(?![^\s\p{Cc}])/gu;
const PARAGRAPH_SEPARATOR = "\u2029";
const BREAK = /\n[^\n]*\n|\u2029/;

/** How many characters lie between two offsets of a text. */
export function codePointsIn(text: string, from: number, to: number): number {
  let count = to - from;
  for (let i = from; i < to; i++) if (text.codePointAt(i)! > 0xffff) count--;
  return count;
}

/** Keeps the text that a splitter has yet to answer for, and reads each word's `Setting` from it. */
class Setter {
  #text = "";
  /** Where that starts in the whole text, in both units. */
  #offset = 0;
  #codePoint = 0;

  add(text: string): void {
    this.#text += text;
  }

  /** It must be given every sentence, in order. */
  set(sentence: Tokens): Tokens {
    const text = this.#text;
    let at = 0;
    let last: Place | undefined;
    const places = sentence.places!.map(({ start, end }) => {
      // Words that do not spell their token share its place.
      if (start === last?.start) return last;
      const [from, to] = [start - this.#offset, end - this.#offset];
      const first = this.#codePoint + codePointsIn(text, at, from);
      this.#codePoint = first + codePointsIn(text, from, to);
      const opensParagraph = !last && (this.#offset === 0 || BREAK.test(text.slice(0, from)));
      const joined = /\S/.test(text[to] ?? "");
      last = placeOf(start, end, { codePoints: [first, this.#codePoint], joined, opensParagraph });
      at = to;
      return last;
    });
    this.#text = text.slice(at);
    this.#offset += at;
    return { ...sentence, places };
  }
}

/** Where it cuts a line depends on the line alone, so results cannot depend on how that arrives. */
class Feeder {
  readonly splitter: Splitter;
  readonly #setter = new Setter();
  #held = "";
  #offset = 0;
  #opensLine = true;

  constructor(splitting: Splitting, emit: (sentence: Tokens) => void) {
    this.splitter = splitting((sentence) => emit(this.#setter.set(sentence)));
  }

  part(text: string, line: number): void {
    text.split(PARAGRAPH_SEPARATOR).forEach((piece, i) => {
      if (i > 0) this.#endParagraph(line);
      this.#held += piece;
      if (cutIn(piece, 0) === undefined) return;
      for (let cut = cutIn(this.#held, STRETCH); cut; cut = cutIn(this.#held, STRETCH)) {
        this.#feed(cut, line);
      }
    });
  }

  /** @param ending the length of the line's end */
  line(text: string, line: number, ending: number): void {
    this.part(text, line);
    this.#feed(this.#held.length, line, ending > 0 ? "\n".padEnd(ending) : "");
  }

  /** A splitter knows a paragraph's end as a blank line. */
  #endParagraph(line: number): void {
    this.#feed(this.#held.length, line, PARAGRAPH_SEPARATOR);
    this.#feed(0, line, "");
  }

  /** @param ending what closes the line here, if it closes */
  #feed(length: number, line: number, ending?: string): void {
    const text = this.#held.slice(0, length).replace(BLANK, (blank) => " ".repeat(blank.length));
    const closesLine = ending !== undefined;
    const written = text + (ending ?? "");
    this.#setter.add(written);
    this.splitter.add({ text, offset: this.#offset, line, opensLine: this.#opensLine, closesLine });
    this.#held = this.#held.slice(length);
    this.#offset += written.length;
    this.#opensLine = closesLine;
  }
}

/** Offsets count a line end as one character, and no byte-order mark, however a file was saved. */
export function formatOf(splitting: Splitting): Format<Tokens> {
  return (_, emit): LineReader => {
    const feeder = new Feeder(splitting, emit);
    return {
      takesNul: true,
      part: (text, number) => feeder.part(text, number),
      line: (text, number) => feeder.line(text, number, 1),
      pause: () => feeder.splitter.pause?.(),
      end: () => feeder.splitter.end(),
    };
  };
}

/** Offsets are those of `text` itself. */
export function sentencesOf(splitting: Splitting, text: string): Tokens[] {
  const sentences: Tokens[] = [];
  const feeder = new Feeder(splitting, (sentence) => sentences.push(sentence));
  let number = 0;
  for (const [, line, ending] of text.matchAll(/([^\r\n]*)(\r\n?|\n|$)/g)) {
    number++;
    feeder.line(line, number, ending.length);
  }
  feeder.splitter.end();
  return sentences;
}
