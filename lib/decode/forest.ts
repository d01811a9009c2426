/**
 * All trees of a sentence, packed so that each has exactly one derivation, and sums over them. CKY
 * and Eisner's algorithm proper are quicker for one tree.
 */
import { spanCount, spanIndex } from "./cky.ts";

/**
 * Nodes below `parts` are the scored parts of trees: spans or arcs. Node `parts` is empty, and
 * scores 0. Every later node is built from two earlier ones, and the last is the whole tree.
 */
export interface Forest {
  readonly parts: number;
  readonly size: number;
  /** Visits each way of building a node. */
  ways(node: number, visit: (left: number, right: number) => void): void;
}

/** Terms this far below the largest, in log space, are lost to rounding. */
const NEGLIGIBLE = 36;

function logAdd(a: number, b: number): number {
  const larger = Math.max(a, b);
  const gap = Math.abs(a - b);
  return gap < NEGLIGIBLE ? larger + Math.log1p(Math.exp(-gap)) : larger;
}

/** The score of each node, with its ways combined by `add`. */
export function inside(
  { parts, size, ways }: Forest,
  scores: ArrayLike<number>,
  add: (a: number, b: number) => number,
): Float64Array {
  const values = new Float64Array(size);
  values.set(scores);
  let node = parts + 1;
  const visit = (left: number, right: number): void => {
    values[node] = add(values[node], values[left] + values[right]);
  };
  for (; node < size; node++) {
    values[node] = -Infinity;
    ways(node, visit);
  }
  return values;
}

/** The probability of each part, where p(T) ∝ exp Σ scores of T's parts: inside-outside. */
export function marginals(forest: Forest, scores: ArrayLike<number>): Float64Array {
  const values = inside(forest, scores, logAdd);
  const shares = new Float64Array(forest.size);
  let node = forest.size - 1;
  const visit = (left: number, right: number): void => {
    const share = shares[node] * Math.exp(values[left] + values[right] - values[node]);
    shares[left] += share;
    shares[right] += share;
  };
  shares[node] = 1;
  for (; node > forest.parts; node--) {
    if (shares[node] > Math.exp(-NEGLIGIBLE)) forest.ways(node, visit);
  }
  return shares.slice(0, forest.parts);
}

/** Numbers `kinds` nodes for each span (i, j), every span after those inside it. */
function spanNodes(first: number, n: number, kinds: number): {
  end: number;
  at(kind: number, i: number, j: number): number;
  of(node: number): [kind: number, i: number, j: number];
} {
  return {
    end: first + n * (n + 1) * kinds,
    at: (kind, i, j) => first + ((n - 1 - i) * (n + 1) + j) * kinds + kind,
    of(node): [number, number, number] {
      const cell = Math.floor((node - first) / kinds);
      return [(node - first) % kinds, n - 1 - Math.floor(cell / (n + 1)), cell % (n + 1)];
    },
  };
}

/**
 * Trees of any branching, whose parts are their phrases, at `spanIndex`. CKY's empty label would
 * derive a flat phrase once for each binarisation; here children are always joined from the right.
 *
 * @param emptyRoot whether a tree may have no one phrase over all its words
 * @param isPhrase where given, it settles for every tree whether a word is a phrase by itself
 */
export function phraseForest(
  n: number,
  emptyRoot: boolean,
  isPhrase?: readonly boolean[],
): Forest {
  // Two children or more; one phrase or bare word; either.
  const SEVERAL = 0;
  const ONE = 1;
  const ANY = 2;
  const parts = spanCount(n);
  const empty = parts;
  const { end, at, of } = spanNodes(parts + 1, n, 3);
  const below = (i: number, j: number): number => j === i + 1 ? empty : at(SEVERAL, i, j);
  return {
    parts,
    size: end + 1,
    ways(node, visit): void {
      if (node === end) {
        return emptyRoot ? visit(at(ANY, 0, n), empty) : visit(spanIndex(n, 0, n), below(0, n));
      }
      const [kind, i, j] = of(node);
      if (j <= i) return;
      if (kind === SEVERAL) {
        for (let k = i + 1; k < j; k++) visit(at(ONE, i, k), at(ANY, k, j));
      } else if (kind === ONE) {
        if (j === i + 1 && isPhrase?.[i] !== true) visit(empty, empty);
        if (j > i + 1 || isPhrase?.[i] !== false) visit(spanIndex(n, i, j), below(i, j));
      } else {
        if (j > i + 1) visit(at(SEVERAL, i, j), empty);
        visit(at(ONE, i, j), empty);
      }
    },
  };
}

/** Projective trees with one root, whose parts are their arcs, laid out as for `eisner`. */
export function arcForest(n: number): Forest {
  // Over words i … j, from 0: two facing halves; with an arc i → j or j → i; complete from i or j.
  const FACING = 0;
  const RIGHT_ARC = 1;
  const LEFT_ARC = 2;
  const RIGHT = 3;
  const LEFT = 4;
  const parts = n * (n + 1);
  const empty = parts;
  const { end, at, of } = spanNodes(parts + 1, n, 5);
  const arc = (h: number, d: number): number => d * (n + 1) + h + 1;
  const half = (kind: number, i: number, j: number): number => i === j ? empty : at(kind, i, j);
  return {
    parts,
    // Node end + r is word r hung from the root, with its left half.
    size: end + n + 1,
    ways(node, visit): void {
      if (node === end + n) {
        for (let r = 0; r < n; r++) visit(end + r, half(RIGHT, r, n - 1));
        return;
      }
      if (node >= end) return visit(arc(-1, node - end), half(LEFT, 0, node - end));
      const [kind, i, j] = of(node);
      if (j <= i || j === n) return;
      if (kind === RIGHT_ARC) return visit(arc(i, j), at(FACING, i, j));
      if (kind === LEFT_ARC) return visit(arc(j, i), at(FACING, i, j));
      for (let k = i; k < j; k++) {
        if (kind === FACING) visit(half(RIGHT, i, k), half(LEFT, k + 1, j));
        else if (kind === RIGHT) visit(at(RIGHT_ARC, i, k + 1), half(RIGHT, k + 1, j));
        else visit(half(LEFT, i, k), at(LEFT_ARC, k, j));
      }
    },
  };
}
