/** English running text, a run of characters at a time, with a few runs in view ahead. */
import type { Tokens } from "../sentence.ts";
import { SentenceBuilder } from "./builder.ts";
import { endsEnglish, FOOTNOTE, isOnlyMarker, REACH } from "./english_ends.ts";
import { COMPOUND_ENDS, COMPOUND_STARTS } from "./english_lists.ts";
import { englishTokens, isOpener, lettersOf, type TokenStyle } from "./english_words.ts";
import { LineBreaks } from "./line_breaks.ts";
import type { Splitter, Stretch } from "./splitter.ts";

/** Characters between spaces, or a word that a hyphen carries over a line break. */
interface Run {
  readonly text: string;
  readonly start: number;
  readonly line: number;
  /** Before `text[at]`, so many characters of the source were left out. */
  readonly gaps: readonly { at: number; length: number }[];
}

const CLOSERS = new RegExp(String.raw`(?:[\p{Pe}\p{Pf}"']|${FOOTNOTE})$`, "u");
/** A sentence may end with no space after it, as in "good.The". */
const STOPPED = /\p{Ll}{2}[.!?]+$/u;
const BROKEN = /(\p{L}+)([-\u00ad\u2010])$/u;
/** The rules look no further into a run: no broken word is longer, nor any closing marks. */
const LONGEST = 100;

/** How many characters at the end of a run are closing marks and footnotes. */
function closingLength(text: string): number {
  let rest = text.slice(-LONGEST);
  const { length } = rest;
  while (CLOSERS.test(rest)) rest = rest.replace(CLOSERS, "");
  return length - rest.length;
}

/** The word that a hyphen carries from `first` over to `second`, which opens `line`. */
function joined(first: Run, second: Run, line: string): Run | undefined {
  const [, head, hyphen] = (first.text.length < LONGEST && BROKEN.exec(first.text)) || [];
  const tail = lettersOf(second.text.slice(0, LONGEST));
  // "two- and three-year" leaves a hyphen hanging.
  if (!head || !tail || /^\s*(?:and|or|to) \S+-/.test(line)) return undefined;
  const compound = head.length === 1 ||
    /\p{Ll}$/u.test(head) !== /^\p{Ll}/u.test(tail) ||
    /[-\/@]./.test(first.text) || /-\p{L}/u.test(second.text) ||
    COMPOUND_STARTS.has(head.toLowerCase()) || COMPOUND_ENDS.has(tail.toLowerCase());
  const kept = compound && hyphen !== "\u00ad" ? first.text : first.text.slice(0, -1);
  const gap = { at: kept.length, length: second.start - offsetIn(first, kept.length - 1) - 1 };
  return { ...first, text: kept + second.text, gaps: [...first.gaps, gap] };
}

/** Where a run's character stands in the source. */
function offsetIn({ start, gaps }: Run, index: number): number {
  return gaps.reduce(
    (offset, { at, length }) => offset + (at <= index ? length : 0),
    start + index,
  );
}

/** What the rules know of the sentence so far: see `Junction` and `Context`. */
interface SoFar {
  readonly opening: string[];
  readonly before: string[];
  runs: number;
  last: string;
  closers: string;
  quoted: boolean;
}

function noSentence(): SoFar {
  return { opening: [], before: [], runs: 0, last: "", closers: "", quoted: false };
}

export class EnglishSplitter implements Splitter {
  readonly #builder: SentenceBuilder;
  readonly #breaks = new LineBreaks();
  /** Runs that wait for those after them. */
  readonly #ahead: Run[] = [];
  #sentence = noSentence();

  /** @param byLine whether each line is one sentence */
  constructor(
    private readonly style: TokenStyle,
    private readonly byLine: boolean,
    emit: (sentence: Tokens) => void,
  ) {
    this.#builder = new SentenceBuilder(emit);
  }

  add(stretch: Stretch): void {
    const { text, offset, line, opensLine, closesLine } = stretch;
    if (this.#breaks.endBefore(stretch)) this.end();
    let first = opensLine;
    for (const match of text.matchAll(/\S+/g)) {
      const run = { text: match[0], start: offset + match.index, line, gaps: [] };
      const broken = first ? this.#ahead.at(-1) : undefined;
      const whole = broken && joined(broken, run, text);
      if (whole) this.#ahead.pop();
      this.#ahead.push(whole ?? run);
      if (this.#ahead.length > REACH) this.#advance();
      first = false;
    }
    if (closesLine && (this.byLine || this.#isFinished())) this.end();
  }

  end(): void {
    while (this.#ahead.length > 0) this.#advance();
  }

  /** Whether a line plainly ends its sentence, which then need not wait for the next line. */
  #isFinished(): boolean {
    const runs = this.#ahead.map(({ text }) => text);
    const text = runs.at(-1) ?? "";
    if (isOnlyMarker({ opening: runs, runs: this.#sentence.runs + runs.length })) return false;
    const bare = text.slice(0, text.length - closingLength(text));
    if (!/[.!?]$/.test(bare) || /\. ?\.$/.test(runs.join(" "))) return false;
    const { wrapped } = this.#breaks;
    if (wrapped && bare !== text) return false;
    // After a wrapped line, a number or a word in lower case may yet show an abbreviation.
    return (wrapped ? ["1", "a"] : [""]).every((next) => {
      const context = { previous: runs.at(-2) ?? "", next, cased: false, quoted: false };
      return /^[.!?]+$/.test(englishTokens(bare, this.style, context).at(-1)![0]);
    });
  }

  /** Splits the first run that waits, and ends the sentence if it ends there. */
  #advance(): void {
    const run = this.#ahead.shift()!;
    const after = this.#ahead.map(({ text }) => text.slice(0, LONGEST));
    let sentence = this.#sentence;
    const previous = sentence.before.at(-1) ?? "";
    const cased = /^\p{P}*\p{Lu}/u.test(sentence.opening[0] ?? "");
    const context = { previous, next: after[0] ?? "", cased, quoted: sentence.quoted };
    const closing = run.text.length - closingLength(run.text);
    let index = 0;
    for (const words of englishTokens(run.text, this.style, context)) {
      const form = words.join("");
      if (
        !this.byLine && isOpener(words[0]) &&
        STOPPED.test(run.text.slice(Math.max(0, index - 8), index)) &&
        /^[.!?]+$/.test(sentence.last)
      ) {
        this.#builder.end();
        sentence = noSentence();
        this.#sentence = sentence;
      }
      const start = offsetIn(run, index);
      const end = offsetIn(run, index + form.length - 1) + 1;
      this.#builder.add({ form, words, start, end, line: run.line });
      if (index < closing) {
        sentence.last = form;
        sentence.closers = "";
      } else sentence.closers += form;
      if (/^['‘’]$/.test(form)) sentence.quoted = index === 0 && run.text.length > 1;
      index += form.length;
    }
    sentence.runs++;
    if (sentence.opening.length < 2) sentence.opening.push(run.text.slice(0, LONGEST));
    sentence.before.push(run.text.slice(-LONGEST));
    if (sentence.before.length > REACH) sentence.before.shift();
    const inLine = this.#ahead[1]?.line === run.line;
    if (after.length === 0 || (!this.byLine && endsEnglish({ ...sentence, after, inLine }))) {
      this.#builder.end();
      this.#sentence = noSentence();
    }
  }
}
