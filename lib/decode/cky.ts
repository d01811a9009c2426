/** Words start … end − 1 of a sentence: a half-open span over fenceposts. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export function spanCount(n: number): number {
  return n * (n + 1) / 2;
}

/** The place of span (i, j) among the spans of n words, listed by start and then by end. */
export function spanIndex(n: number, i: number, j: number): number {
  return i * n - i * (i - 1) / 2 + j - i - 1;
}

/** Most sentences share one chart, since making it costs as much as filling it. */
const USUAL = 128;
const usual = new Float64Array(USUAL ** 2);

/**
 * The binary bracketing of n words with the highest total score: its 2n − 1 spans, parents first.
 * Ties go to the leftmost split. O(n³) time and O(n²) memory.
 *
 * @param scores each span's best label score, at `spanIndex`
 */
export function cky(scores: ArrayLike<number>, n: number): { spans: Span[]; score: number } {
  // best(i, j) is kept at both [i, j] and [j, i], so that the inner loop reads two rows in order.
  const size = n + 1;
  const best = size <= USUAL ? usual : new Float64Array(size * size);
  const splitOf = (i: number, j: number): number => {
    let split = i + 1;
    for (let k = i + 2; k < j; k++) {
      const gains = best[i * size + k] + best[j * size + k] >
        best[i * size + split] + best[j * size + split];
      if (gains) split = k;
    }
    return split;
  };
  best[n] = 0;
  for (let i = n - 1; i >= 0; i--) {
    const left = i * size;
    const cells = spanIndex(n, i, i + 1) - (i + 1);
    for (let j = i + 1; j <= n; j++) {
      // best(i, j) = s(i, j) + max over k of best(i, k) + best(k, j)
      const right = j * size;
      let inside = j === i + 1 ? 0 : -Infinity;
      for (let k = i + 1; k < j; k++) {
        const candidate = best[left + k] + best[right + k];
        if (candidate > inside) inside = candidate;
      }
      best[left + j] = scores[cells + j] + inside;
      best[right + i] = best[left + j];
    }
  }
  const spans: Span[] = [];
  const pending: Span[] = n > 0 ? [{ start: 0, end: n }] : [];
  while (pending.length > 0) {
    const span = pending.pop()!;
    spans.push(span);
    const { start, end } = span;
    if (end - start === 1) continue;
    const split = splitOf(start, end);
    pending.push({ start: split, end }, { start, end: split });
  }
  return { spans, score: best[n] };
}
