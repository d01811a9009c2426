/** Dependency trees whose arcs may cross: the best, and each arc's probability. */
import { findCycle } from "../treebank/dependency.ts";

/** A word, or a cycle of nodes contracted into one. */
interface Node {
  /** For each head, the best arc into this node: its adjusted score and the word it reaches. */
  readonly scores: Float64Array;
  readonly targets: Int32Array;
  /** The head of the chosen arc, or −1 before the choice. */
  head: number;
  parent?: Node;
  attached?: boolean;
  /** An arc into an enclosing cycle has replaced this node's own. */
  replaced?: boolean;
}

/** Scores in which every root arc costs more than any tree can gain, so the best tree has one. */
function wordNodes(scores: ArrayLike<number>, n: number): Node[] {
  const nodes = Array.from({ length: n }, (_, d): Node => ({
    scores: new Float64Array(n + 1),
    targets: new Int32Array(n + 1).fill(d + 1),
    head: -1,
  }));
  let largest = 0;
  for (let i = 0; i < n * (n + 1); i++) {
    if (Number.isFinite(scores[i])) largest = Math.max(largest, Math.abs(scores[i]));
  }
  const rootCost = 1 + 2 * n * largest;
  nodes.forEach((node, d) => {
    for (let h = 0; h <= n; h++) {
      const score = scores[d * (n + 1) + h];
      // A forbidden arc stays finite, so that it can be subtracted. A second root is still worse.
      node.scores[h] = (Number.isFinite(score) ? score : -rootCost) -
        (h === 0 ? 2 * n * rootCost : 0);
    }
  });
  return nodes;
}

/** Each word's best head, if those make a tree with one root, as they do in most sentences. */
function greedyTree(scores: ArrayLike<number>, n: number): number[] | undefined {
  const heads: number[] = [];
  for (let d = 0; d < n; d++) {
    const row = d * (n + 1);
    let best = 0;
    for (let h = 1; h <= n; h++) if (h !== d + 1 && scores[row + h] > scores[row + best]) best = h;
    if (!Number.isFinite(scores[row + best])) return undefined;
    heads.push(best);
  }
  return heads.indexOf(0) === heads.lastIndexOf(0) && !findCycle(heads) ? heads : undefined;
}

/**
 * The best dependency tree, crossing arcs allowed, in which exactly one word hangs from the root:
 * Chu-Liu/Edmonds in Tarjan's O(n²) form. Each choice of head goes to the leftmost on a tie.
 * Scores and result are laid out as for `eisner`.
 */
export function spanningTree(scores: ArrayLike<number>, n: number): number[] {
  const greedy = greedyTree(scores, n);
  if (greedy) return greedy;
  const nodes = wordNodes(scores, n);
  // The outermost node that holds each word. The root has none.
  const owner: (Node | undefined)[] = [undefined, ...nodes];
  for (let word = 1; word <= n; word++) {
    // Follow best incoming arcs until they reach the root's tree, contracting cycles on the way.
    const path: Node[] = [];
    let node = owner[word];
    while (node && !node.attached) {
      if (node.head >= 0) {
        const cycle = path.splice(path.lastIndexOf(node));
        node = contract(cycle, n);
        nodes.push(node);
        for (let w = 1; w <= n; w++) owner[w] = owner[w]!.parent ?? owner[w];
      }
      node.head = 0;
      for (let h = 1; h <= n; h++) {
        if (owner[h] !== node && node.scores[h] > node.scores[node.head]) node.head = h;
      }
      path.push(node);
      node = owner[node.head];
    }
    for (const visited of path) visited.attached = true;
  }
  // Expand the cycles, outermost first. An arc into a cycle replaces the arcs that it passes.
  const heads = new Array<number>(n).fill(0);
  for (const node of nodes.toReversed()) {
    if (node.replaced) continue;
    const word = node.targets[node.head];
    heads[word - 1] = node.head;
    for (let inner = nodes[word - 1]; inner !== node; inner = inner.parent!) inner.replaced = true;
  }
  return heads;
}

function contract(cycle: Node[], n: number): Node {
  const scores = new Float64Array(n + 1).fill(-Infinity);
  const targets = new Int32Array(n + 1);
  const merged: Node = { scores, targets, head: -1 };
  for (const member of cycle) {
    member.parent = merged;
    for (let h = 0; h <= n; h++) {
      // Entering the cycle at this member gives up the member's own arc.
      const gain = member.scores[h] - member.scores[member.head];
      if (gain > scores[h]) {
        scores[h] = gain;
        targets[h] = member.targets[h];
      }
    }
  }
  return merged;
}

/** Keeps every weight positive, and its inverse finite. */
const LEAST_LOG_WEIGHT = -300;

/**
 * The probability of each arc over all trees with one root, crossing arcs allowed, where
 * p(T) ∝ exp Σ scores of T's arcs: the matrix-tree theorem (Koo et al. 2007). The determinant is
 * taken by eliminating words with sums alone, since a sure parser's Laplacian is nearly singular.
 * Scores and result are laid out as for `eisner`.
 */
export function spanningMarginals(scores: ArrayLike<number>, n: number): Float64Array {
  const width = n + 1;
  const given = Float64Array.from(scores);
  for (let d = 0; d < n; d++) {
    const row = given.subarray(d * width, (d + 1) * width);
    row[d + 1] = -Infinity;
    const largest = Math.max(...row);
    row.set(row.map((score) => Math.exp(Math.max(score - largest, LEAST_LOG_WEIGHT))));
    row[d + 1] = 0;
  }
  // Word k goes, last first: a word that hung from it now hangs from one of k's own heads.
  // Z = Π totals × the first word's root weight. Totals leave the root out, so that it has one arc.
  const w = given.slice();
  const totals = new Float64Array(n);
  for (let k = n - 1; k > 0; k--) {
    for (let h = 1; h <= k; h++) totals[k] += w[k * width + h];
    for (let d = 0; d < k; d++) {
      const through = w[d * width + k + 1] / totals[k];
      for (let h = 0; h <= k; h++) w[d * width + h] += through * w[k * width + h];
    }
  }
  // The same steps backwards give g = ∂ log Z / ∂w, and an arc's probability is g·w.
  const g = new Float64Array(w.length);
  g[0] = 1 / w[0];
  for (let k = 1; k < n; k++) {
    let used = 0;
    for (let d = 0; d < k; d++) {
      const through = w[d * width + k + 1] / totals[k];
      for (let h = 0; h <= k; h++) {
        g[d * width + k + 1] += g[d * width + h] * w[k * width + h] / totals[k];
        g[k * width + h] += g[d * width + h] * through;
      }
      used += g[d * width + k + 1] * w[d * width + k + 1];
    }
    for (let h = 1; h <= k; h++) g[k * width + h] += (1 - used) / totals[k];
  }
  return given.map((weight, i) => Math.min(1, Math.max(0, weight * g[i])));
}
