import { cut, range, startsOf, sum } from "../support/arrays.ts";

/** Every model reads a sentence as START, its words and STOP, with a row for each. */
const BOUNDARIES = 2;

/** The rows of a sentence of so many words. */
export function rowsFor(words: number): number {
  return words + BOUNDARIES;
}

/** Where sequences lie in a matrix that holds them end to end, with no padding. */
export class Layout {
  /** The first row of each sequence. In a sentence it is START's, and word k is k rows on. */
  readonly starts: number[];
  readonly rows: number;
  readonly longest: number;
  /** Of each sentence, without START and STOP. */
  readonly wordCounts: number[];

  constructor(readonly lengths: readonly number[]) {
    this.starts = startsOf(lengths);
    this.rows = sum(lengths);
    this.longest = lengths.reduce((most, length) => Math.max(most, length), 0);
    this.wordCounts = lengths.map((length) => length - BOUNDARIES);
  }

  /** The words of the longest sentence. */
  get mostWords(): number {
    return this.longest - BOUNDARIES;
  }

  /** For each row, the value that `of` gives for its sequence and its position there. */
  map(of: (sequence: number, position: number) => number): Int32Array {
    const values = new Int32Array(this.rows);
    this.lengths.forEach((length, s) => {
      for (let t = 0; t < length; t++) values[this.starts[s] + t] = of(s, t);
    });
    return values;
  }

  /** The rows of one sentence's words. */
  wordRows(sentence: number): number[] {
    return range(this.wordCounts[sentence]).map((t) => this.starts[sentence] + t + 1);
  }

  /** The rows of every sentence's words. */
  innerRows(): number[] {
    const rows: number[] = [];
    this.wordCounts.forEach((n, s) => {
      for (let t = 1; t <= n; t++) rows.push(this.starts[s] + t);
    });
    return rows;
  }

  /** Cuts one value for each word into a list for each sentence. */
  splitInner<T>(values: readonly T[]): T[][] {
    return cut(values, this.wordCounts);
  }
}
