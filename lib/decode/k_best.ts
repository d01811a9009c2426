/**
 * Trees in order of their scores, by Lawler's method: each departs from a better one at one choice.
 * A tree is found only when it is asked for.
 */
import { range, sum } from "../support/arrays.ts";
import { type Forest, inside } from "./forest.ts";
import { spanningTree } from "./spanning_tree.ts";

/** A part of a tree, and which of that part's variants it takes: 0 for the best. */
export interface Choice {
  readonly part: number;
  readonly rank: number;
}

export interface Ranked<Tree> {
  readonly tree: Tree;
  /** The sum of the scores of its spans or arcs. */
  readonly score: number;
}

/** Puts an item into a list that is kept worst first, so that `pop` gives the earliest best. */
function enqueue<T extends { score: number }>(queue: T[], item: T): void {
  let [from, to] = [0, queue.length];
  while (from < to) {
    const middle = (from + to) >> 1;
    if (queue[middle].score < item.score) from = middle + 1;
    else to = middle;
  }
  queue.splice(from, 0, item);
}

type List<T> = readonly [T, List<T>] | undefined;

/** A tree begun from the top. Its first pending node takes its `rank`-th way, and the rest their best. */
interface Start {
  readonly score: number;
  readonly chosen: List<Choice>;
  readonly pending: List<number>;
  readonly rank: number;
}

type Way = { score: number; children: number[] };

/**
 * A forest's k best trees; fewer, if it has no more. A tree's parts are listed parents first.
 *
 * @param scores of each part's best variant
 * @param variants the scores of a part's variants, such as a span's labels, best first
 */
export function* kBest(
  forest: Forest,
  scores: ArrayLike<number>,
  k: number,
  variants: (part: number) => number[] = (part) => [scores[part]],
): Generator<Ranked<Choice[]>> {
  const best = inside(forest, scores, Math.max);
  const known = new Map<number, Way[]>();
  const waysOf = (node: number): Way[] => {
    if (known.has(node)) return known.get(node)!;
    const ways: Way[] = [];
    if (node < forest.parts) ways.push(...variants(node).map((score) => ({ score, children: [] })));
    else {
      forest.ways(node, (left, right) => {
        const children = [right, left].filter((child) => child !== forest.parts);
        ways.push({ score: best[left] + best[right], children });
      });
    }
    ways.sort((a, b) => b.score - a.score);
    known.set(node, ways);
    return ways;
  };

  const goal = forest.size - 1;
  const starts: Start[] = [{
    score: best[goal],
    chosen: undefined,
    pending: [goal, undefined],
    rank: 0,
  }];
  for (let left = k; left > 0 && starts.length > 0; left--) {
    const start = starts.pop()!;
    let { chosen, pending, rank } = start;
    for (; pending; rank = 0) {
      const [node, rest]: NonNullable<List<number>> = pending;
      const ways = waysOf(node);
      if (rank + 1 < ways.length) {
        const score = start.score - (ways[rank].score - ways[rank + 1].score);
        enqueue(starts, { score, chosen, pending, rank: rank + 1 });
      }
      if (node < forest.parts) chosen = [{ part: node, rank }, chosen];
      pending = rest;
      for (const child of ways[rank].children) pending = [child, pending];
    }
    const tree: Choice[] = [];
    for (; chosen; chosen = chosen[1]) tree.push(chosen[0]);
    yield { tree: tree.reverse(), score: start.score };
    starts.splice(0, starts.length - left);
  }
}

/** The trees that keep the first `kept` of `heads`, and have none of the `barred` arcs. */
interface Remainder {
  /** Of its best tree once it is `solved`, and until then no less. */
  readonly score: number;
  readonly solved: boolean;
  /** Its best tree, or until it is solved the tree from which it departs. */
  readonly heads: number[];
  readonly kept: number;
  readonly barred: readonly number[];
}

/**
 * The k best dependency trees, crossing arcs allowed, as lists of heads. The first is
 * `spanningTree`'s. Each may take n searches for a spanning tree, but most are spared by a bound:
 * no tree beats every word's taking its best head.
 */
export function* kBestSpanning(
  scores: ArrayLike<number>,
  n: number,
  k: number,
): Generator<Ranked<number[]>> {
  const width = n + 1;
  const allowedIn = ({ heads, kept, barred }: Remainder): Float64Array => {
    const allowed = Float64Array.from(scores).fill(-Infinity, 0, kept * width);
    for (let d = 0; d < kept; d++) allowed[d * width + heads[d]] = scores[d * width + heads[d]];
    for (let d = 0; d < n; d++) allowed[d * width + d + 1] = -Infinity;
    for (const arc of barred) allowed[arc] = -Infinity;
    return allowed;
  };
  const total = (heads: number[], of: ArrayLike<number>): number =>
    sum(heads.map((head, d) => of[d * width + head]));
  const first = spanningTree(scores, n);
  const queue: Remainder[] = [
    { score: total(first, scores), solved: true, heads: first, kept: 0, barred: [] },
  ];
  for (let left = k; left > 0 && queue.length > 0;) {
    const remainder = queue.pop()!;
    const { score, solved, heads, kept, barred } = remainder;
    const allowed = allowedIn(remainder);
    if (!solved) {
      const best = spanningTree(allowed, n);
      const found = { ...remainder, solved: true, heads: best, score: total(best, allowed) };
      if (found.score > -Infinity) enqueue(queue, found);
      continue;
    }
    yield { tree: heads, score };
    left--;
    const own = heads.map((head, d) => d * width + head);
    for (const arc of own) allowed[arc] = -Infinity;
    const rivals = range(n).map((d) => Math.max(...allowed.subarray(d * width, (d + 1) * width)));
    // What the later words would gain if they needed form no tree.
    let slack = 0;
    for (let d = n - 1; d >= kept; d--) {
      const gain = rivals[d] - scores[own[d]];
      const bound = score + Math.min(0, gain + slack);
      const rest = { score: bound, solved: false, heads, kept: d, barred: [...barred, own[d]] };
      if (bound > -Infinity) enqueue(queue, rest);
      slack += Math.max(0, gain);
    }
  }
}
