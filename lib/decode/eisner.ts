const chartsFor = (n: number) => ({
  complete: new Float64Array(n * n),
  incomplete: new Float64Array(n * n),
  // `complete` transposed, so that every inner loop reads its rows in order.
  byEnd: new Float64Array(n * n),
  completeSplit: new Int32Array(n * n),
  arcSplit: new Int32Array(n * n),
});

/** Most sentences share their charts, since making them costs as much as filling them. */
const USUAL = 128;
const usual = chartsFor(USUAL);

/**
 * The best projective dependency tree in which exactly one word hangs from the root (Eisner 1996).
 * Ties go to the leftmost split and the leftmost root word. O(n³) time and O(n²) memory.
 *
 * @param scores the arc from head h (0 is the root) to word d (1 … n) at `(d − 1) × (n + 1) + h`
 * @returns the head of each word
 */
export function eisner(scores: ArrayLike<number>, n: number): number[] {
  // Words count from 0 here. [h × n + e] is the span from its head h to its other end e.
  const arc = (h: number, d: number): number => scores[d * (n + 1) + h + 1];
  const { complete, incomplete, byEnd, completeSplit, arcSplit } = n <= USUAL
    ? usual
    : chartsFor(n);
  for (let h = 0; h < n; h++) {
    complete[h * n + h] = 0;
    byEnd[h * n + h] = 0;
  }

  // C(h → e) = max over m of I(h → m) + C(m → e)
  const close = (h: number, e: number, from: number, to: number): void => {
    let best = -Infinity;
    let split = from;
    for (let m = from; m <= to; m++) {
      const candidate = incomplete[h * n + m] + byEnd[e * n + m];
      if (candidate > best) {
        best = candidate;
        split = m;
      }
    }
    complete[h * n + e] = best;
    byEnd[e * n + h] = best;
    completeSplit[h * n + e] = split;
  };
  for (let i = n - 2; i >= 0; i--) {
    for (let j = i + 1; j < n; j++) {
      // I(i → j) = s(i → j) + max over k of C(i → k) + C(j → k + 1), and likewise I(j → i)
      let best = -Infinity;
      let split = i;
      for (let k = i; k < j; k++) {
        const candidate = complete[i * n + k] + complete[j * n + k + 1];
        if (candidate > best) {
          best = candidate;
          split = k;
        }
      }
      incomplete[i * n + j] = best + arc(i, j);
      incomplete[j * n + i] = best + arc(j, i);
      arcSplit[i * n + j] = split;
      arcSplit[j * n + i] = split;
      close(i, j, i + 1, j);
      close(j, i, i, j - 1);
    }
  }

  const total = (r: number): number => arc(-1, r) + complete[r * n] + complete[r * n + n - 1];
  let root = 0;
  for (let r = 1; r < n; r++) if (total(r) > total(root)) root = r;
  const heads = new Array<number>(n).fill(0);
  const pending = n > 0 ? [[root, 0], [root, n - 1]] : [];
  while (pending.length > 0) {
    const [h, e] = pending.pop()!;
    if (h === e) continue;
    const m = completeSplit[h * n + e];
    const k = arcSplit[h * n + m];
    heads[m] = h + 1;
    pending.push([m, e], [Math.min(h, m), k], [Math.max(h, m), k + 1]);
  }
  return heads;
}
