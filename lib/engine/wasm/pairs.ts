/** Scores all pairs of rows, a few at a time, so that their hidden layers stay in the cache. */
import type { Maxima, Pending } from "../backend.ts";
import { LAYER_NORM_EPSILON } from "../ops.ts";
import { bestOfRows, inChunks, type PairMlp, type SpanMlp } from "../pairs.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { blank, checkIndices, checkShape, floats } from "./heap.ts";
import { affine } from "./product.ts";
import { layerNorm } from "./rows.ts";

type Rows = ArrayLike<number>;

const CHUNK = 256;

export function bestLabels(mlp: SpanMlp, from: Int32Array, to: Int32Array): Pending<Maxima> {
  const { x, b1, gain, bias, W2, b2 } = mlp;
  checkShape(b1, x.shape[1]!);
  checkIndices(from, x.shape[0]);
  checkIndices(to, x.shape[0]);
  const score = (from: Rows, to: Rows): Tensor => {
    const normal = layerNorm(differences(x, b1, from, to), gain, bias, LAYER_NORM_EPSILON);
    return affine(tf.relu(normal), W2, b2);
  };
  return bestOfRows(from, to, score, CHUNK);
}

/** x[to] − x[from] + b */
function differences(x: Tensor, b: Tensor, from: Rows, to: Rows): Tensor {
  const width = b.size;
  const result = blank([from.length, width]);
  const [values, biases, out] = [x, b, result].map(floats);
  for (let i = 0; i < from.length; i++) {
    const left = from[i] * width;
    const right = to[i] * width;
    for (let j = 0; j < width; j++) {
      out[i * width + j] = values[right + j] - values[left + j] + biases[j];
    }
  }
  return result;
}

export function allPairScores(
  mlp: PairMlp,
  heads: Int32Array,
  dependents: Int32Array,
): Float32Array {
  const [rows, width] = mlp.head.shape;
  const hidden = mlp.output.size;
  checkShape(mlp.dependent, rows, width);
  checkShape(mlp.W, width, hidden);
  checkShape(mlp.ofHead, rows, hidden);
  checkShape(mlp.ofDependent, rows, hidden);
  checkIndices(heads, rows);
  checkIndices(dependents, rows);
  const scores = new Float32Array(heads.length);
  const score = (h: Rows, d: Rows, at: number): void => {
    const ofProducts = affine(products(mlp, h, d), mlp.W);
    scores.set(outputs(mlp, ofProducts, h, d), at);
  };
  inChunks(heads, dependents, score, CHUNK);
  return scores;
}

/** head[h] ⊙ dependent[d] */
function products(mlp: PairMlp, h: Rows, d: Rows): Tensor {
  const width = mlp.head.shape[1]!;
  const result = blank([h.length, width]);
  const [head, dependent, out] = [mlp.head, mlp.dependent, result].map(floats);
  for (let i = 0; i < h.length; i++) {
    const atHead = h[i] * width;
    const atDependent = d[i] * width;
    for (let j = 0; j < width; j++) {
      out[i * width + j] = head[atHead + j] * dependent[atDependent + j];
    }
  }
  return result;
}

/** output·ReLU(ofHead[h] + ofDependent[d] + ofProducts) */
function outputs(mlp: PairMlp, ofProducts: Tensor, h: Rows, d: Rows): Float32Array {
  const hidden = mlp.output.size;
  const [ofHead, ofDependent, ofProduct, output] = [
    mlp.ofHead,
    mlp.ofDependent,
    ofProducts,
    mlp.output,
  ].map(floats);
  const scores = new Float32Array(h.length);
  for (let i = 0; i < h.length; i++) {
    const atHead = h[i] * hidden;
    const atDependent = d[i] * hidden;
    let twice = 0;
    for (let j = 0; j < hidden; j++) {
      const unit = ofHead[atHead + j] + ofDependent[atDependent + j] + ofProduct[i * hidden + j];
      // Twice the ReLU, with no branch for the processor to guess wrong half of the time.
      twice += (unit + Math.abs(unit)) * output[j];
    }
    scores[i] = twice / 2;
  }
  return scores;
}
