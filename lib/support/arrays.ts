export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The unbiased estimate, from two values or more. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((x) => (x - centre) ** 2)) / (values.length - 1);
}

/** 0 … n − 1. */
export function range(n: number): number[] {
  const numbers: number[] = [];
  for (let i = 0; i < n; i++) numbers.push(i);
  return numbers;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The position of the largest value among those allowed, the first on a tie. */
export function argMax(
  values: ArrayLike<number>,
  allowed?: (index: number) => boolean,
): number {
  let best = -1;
  let largest = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if ((values[i] > largest || best < 0) && (!allowed || allowed(i))) {
      best = i;
      largest = values[i];
    }
  }
  return best;
}

/** Where each part begins, when parts of these sizes lie end to end. */
export function startsOf(sizes: readonly number[]): number[] {
  const starts: number[] = [];
  let total = 0;
  for (const size of sizes) {
    starts.push(total);
    total += size;
  }
  return starts;
}

/** The [from, to) of each part, likewise. */
export function boundsOf(sizes: readonly number[]): [from: number, to: number][] {
  return startsOf(sizes).map((start, i) => [start, start + sizes[i]]);
}

/** As `lists.flat()`, which takes many times as long. */
export function joined<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

/** A list cut into parts of these sizes. */
export function cut<T>(values: readonly T[], sizes: readonly number[]): T[][] {
  return boundsOf(sizes).map(([from, to]) => values.slice(from, to));
}
