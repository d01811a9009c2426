/** Which line breaks end a sentence, and which come from wrapping. It holds for any language. */
import type { Stretch } from "./splitter.ts";

/** A line at least this long may have been wrapped. */
const WRAPPED = 50;
const UNFINISHED = /(?:[,，、،]|\b(?:Mrs?|Ms|Dr)\.|\p{L}[-\u00ad\u2010])$/u;
/** In a script without capitals, the start of a line does not show that a sentence opens. */
const ENDS_CASELESS = /\p{Lo}\p{M}*[\p{Pe}\p{Pf}]?$/u;
const OPENS_CASELESS = /^[\p{Ps}\p{Pi}]?\p{Lo}/u;
const CLOSED = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u;
/** How much of a line's end is kept. */
const TAIL = 16;

export const BULLET = /^[-*•⁃◦▪‣]$/;
const MARKER = /^([•⁃]?\(?)((?:\d{1,2}\.)*)(\d{1,3}|[ivx]{1,5}|[IVX]{1,5}|[a-zA-Z])(\.\)?|\))$/;
const ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split(" ");

/** Whether a run of characters numbers an item of a list, as "2.", "b)", "(iv)" and "2.1." do. */
export function isMarker(run: string): boolean {
  return MARKER.test(run);
}

/** Whether `marker` comes straight after `previous` in a list. */
export function succeeds(previous: string, marker: string): boolean {
  const [, open, levels, label, close] = MARKER.exec(previous) ?? [];
  if (label === undefined) return false;
  const numeral = ROMAN.indexOf(label.toLowerCase());
  const roman = numeral < 0 ? [] : ROMAN.slice(numeral + 1, numeral + 2);
  const labels = /\d/.test(label) ? [`${Number(label) + 1}`] : [
    ...(label.length === 1 ? [String.fromCharCode(label.charCodeAt(0) + 1)] : []),
    ...roman.map((next) => /[IVX]/.test(label) ? next.toUpperCase() : next),
  ];
  return labels.some((next) => marker === `${open}${levels}${next}${close}`);
}

export class LineBreaks {
  /** Of the line so far, without trailing space. */
  #length = 0;
  #start = 0;
  #tail = "";
  /** The last list marker that opened a line. */
  #marker = "";

  /** Whether the line last read looks as if it was wrapped, or holds only a list's marker. */
  get wrapped(): boolean {
    return this.#length >= WRAPPED || UNFINISHED.test(this.#tail) || isMarker(this.#tail.trim());
  }

  /** Reads the next stretch, and says whether a line break before it ends a sentence. */
  endBefore({ text, offset, opensLine }: Stretch): boolean {
    const ends = opensLine && !this.#goesOn(text);
    if (opensLine) {
      this.#start = offset;
      this.#length = 0;
      this.#tail = "";
    }
    const written = text.trimEnd();
    if (written !== "") {
      this.#length = offset - this.#start + written.length;
      this.#tail = written.slice(-TAIL);
    }
    return ends;
  }

  #goesOn(text: string): boolean {
    const [, first, space] = /^\s*(\S*)(\s?)/.exec(text)!;
    if (first === "" || (space !== "" && BULLET.test(first))) return false;
    if (space !== "" && this.#opensItem(first)) {
      this.#marker = first;
      return false;
    }
    if (this.wrapped || /^\p{Ll}/u.test(first)) return true;
    // Wrapped lines are of like length, and a heading is much shorter than what follows it.
    const isHeading = text.trimEnd().length > 2 * this.#length + 8;
    const caseless = ENDS_CASELESS.test(this.#tail) || OPENS_CASELESS.test(first);
    return caseless && !isHeading && !CLOSED.test(this.#tail);
  }

  /** After a wrapped line, "p." or "J." is more often an abbreviation than a marker. */
  #opensItem(run: string): boolean {
    if (!isMarker(run)) return false;
    return !this.wrapped || /\d|^\(?[ai][.)]/.test(run) || succeeds(this.#marker, run);
  }
}
