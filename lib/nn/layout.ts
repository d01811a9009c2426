import { range } from "../support/arrays.ts";

/** Where sequences lie in a matrix that holds them end to end, with no padding. */
export class Layout {
  /** The first row of each sequence. */
  readonly starts: number[] = [];
  readonly rows: number = 0;
  readonly longest: number = 0;

  constructor(readonly lengths: readonly number[]) {
    for (const length of lengths) {
      this.starts.push(this.rows);
      this.rows += length;
      this.longest = Math.max(this.longest, length);
    }
  }

  /** For each row, the value that `of` gives for its sequence and its position there. */
  map(of: (sequence: number, position: number) => number): Int32Array {
    const values = new Int32Array(this.rows);
    this.lengths.forEach((length, s) => {
      for (let t = 0; t < length; t++) values[this.starts[s] + t] = of(s, t);
    });
    return values;
  }

  /** All rows but the first and last of each sequence: the words, without START and STOP. */
  innerRows(): number[] {
    return this.lengths.flatMap((length, s) =>
      range(length - 2).map((t) => this.starts[s] + t + 1)
    );
  }

  /** Cuts one value for each inner row into a list for each sequence. */
  splitInner<T>(values: readonly T[]): T[][] {
    let end = 0;
    return this.lengths.map((length) => values.slice(end, end += length - 2));
  }
}
