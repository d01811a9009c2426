/** The graph parser's losses, each summed over a batch's words. */
import { cellSum, rivals } from "../../engine/margins.ts";
import { crossEntropy, weightedSum } from "../../engine/ops.ts";
import { pairScores } from "../../engine/pairs.ts";
import { tf } from "../../engine/tf.ts";
import { range, sum } from "../../support/arrays.ts";
import { headRows } from "../arcs/parser.ts";
import { arcMatrices, type GraphScores, labelScores } from "./scores.ts";

export type Decoder = (scores: ArrayLike<number>, n: number) => number[];

/**
 * max(0, max over T of [s(T) + wrong heads of T] − s(gold)) for each sentence. Eisner cannot reach a
 * gold tree with crossing arcs, so without the floor that tree's score would grow for ever.
 */
export function arcMargin(scores: GraphScores, gold: number[][], decode: Decoder): tf.Tensor {
  const { layout } = scores;
  const best = arcMatrices(scores).map((arcs, s) => {
    const n = gold[s].length;
    // Every tree has n arcs, so taking 1 from gold arcs is adding 1 to all the others.
    for (const [d, head] of gold[s].entries()) arcs[d * (n + 1) + head] -= 1;
    const rival = decode(arcs, n);
    const total = (heads: number[]): number =>
      sum(heads.map((head, d) => arcs[d * (n + 1) + head]));
    // A NaN keeps the rival, and so reaches the loss.
    return total(rival) <= total(gold[s]) ? gold[s] : rival;
  });
  const ours = headRows(gold, layout);
  const theirs = headRows(best, layout);
  const wrong = (rows: number[]): number[] => rows.filter((_, i) => ours[i] !== theirs[i]);
  const dependents = wrong(layout.innerRows());
  const errors = dependents.length;
  if (errors === 0) return tf.scalar(0);
  const heads = [...wrong(theirs), ...wrong(ours)];
  const arcs = pairScores(scores.arcs, heads, [...dependents, ...dependents]);
  return weightedSum(arcs, new Float32Array(2 * errors).fill(1).fill(-1, errors), errors);
}

/** Σ over gold arcs of max(0, 1 + s(best wrong label) − s(gold label)). */
export function labelMargin(scores: GraphScores, heads: number[][], gold: number[]): tf.Tensor {
  const labels = labelScores(scores, heads);
  const width = labels.shape[1]!;
  const { own, values, columns } = rivals(labels, gold)();
  const cells: number[] = [];
  const weights: number[] = [];
  let violations = 0;
  gold.forEach((label, i) => {
    // A NaN counts as a violation, and so reaches the loss.
    const weight = own[i] >= values[i] + 1 ? 0 : 1;
    cells.push(i * width + columns[i], i * width + label);
    weights.push(weight, -weight);
    violations += weight;
  });
  return cellSum(labels, cells, weights, violations);
}

/** The heads among which `headSoftmax` chooses, so that its memory is linear in the words. */
const CANDIDATES = 16;

/** Each word's cross-entropy over its gold head and its highest-scoring other heads. */
export function headSoftmax(scores: GraphScores, gold: number[][]): tf.Tensor {
  const heads: number[] = [];
  const dependents: number[] = [];
  const padding: number[] = [];
  arcMatrices(scores).forEach((arcs, s) => {
    const n = gold[s].length;
    const root = scores.layout.starts[s];
    gold[s].forEach((head, d) => {
      const row = arcs.subarray(d * (n + 1));
      const others = range(n + 1).filter((h) => h !== head && h !== d + 1);
      const candidates = [head, ...others.sort((a, b) => row[b] - row[a])];
      for (let k = 0; k < CANDIDATES; k++) {
        heads.push(root + (candidates[k] ?? 0));
        dependents.push(root + d + 1);
        padding.push(k < candidates.length ? 0 : -1e9);
      }
    });
  });
  const shape = [heads.length / CANDIDATES, CANDIDATES];
  const logits = tf.reshape(pairScores(scores.arcs, heads, dependents), shape);
  return crossEntropy(tf.add(logits, tf.tensor(padding, shape)), new Int32Array(shape[0]));
}
