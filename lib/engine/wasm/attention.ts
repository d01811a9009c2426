/** Attention with no padding: two small products for each head of each sentence. */
import { startsOf, sum } from "../../support/arrays.ts";
import { type AttentionShape, pastReach } from "../attention.ts";
import { withoutGradient } from "../gradient.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { blank, checkShape, floats } from "./heap.ts";
import { affine } from "./product.ts";

/** Where one head of one sentence lies, in an input of `parts` parts of `rows` rows. */
interface Head {
  readonly start: number;
  readonly length: number;
  readonly rows: number;
  readonly parts: number;
  /** Its first column among the queries, and its width in each part. */
  readonly column: number;
  readonly width: number;
}

export function attend(qkv: Tensor, shape: AttentionShape, mask?: Tensor): Tensor {
  const { lengths, heads, divisor, reach } = shape;
  const rows = sum(lengths);
  const parts = Math.floor(qkv.shape[0] / Math.max(rows, 1));
  const width = Math.floor(qkv.shape[1]! / (3 * heads));
  checkShape(qkv, parts * rows, 3 * heads * width);
  const result = blank([parts * rows, heads * width]);
  let cell = 0;
  for (const [s, start] of startsOf(lengths).entries()) {
    const length = lengths[s];
    withoutGradient(() => {
      const far = reach === undefined ? undefined : pastReach(length, reach);
      for (let column = 0; column < heads * width; column += width) {
        const head = { start, length, rows, parts, column, width };
        const [Q, transposedK, V] = takeHead(qkv, head, 1 / divisor);
        const logits = affine(Q, transposedK);
        let weights = tf.softmax(far ? tf.add(logits, far) : logits);
        if (mask) {
          weights = tf.mul(weights, tf.reshape(tf.slice(mask, cell, length ** 2), [length, -1]));
        }
        putHead(affine(weights, V), head, result);
        cell += length ** 2;
      }
    });
  }
  return result;
}

/** Q × factor and V: [length, parts × width], and between them Kᵀ. */
function takeHead(qkv: Tensor, head: Head, factor: number): Tensor[] {
  const { start, length, rows, parts, column, width } = head;
  const joined = parts * width;
  const taken = [blank([length, joined]), blank([joined, length]), blank([length, joined])];
  const [all, Q, K, V] = [qkv, ...taken].map(floats);
  const role = qkv.shape[1]! / 3;
  for (let t = 0; t < length; t++) {
    for (let p = 0; p < parts; p++) {
      const from = (p * rows + start + t) * 3 * role + column;
      for (let j = 0; j < width; j++) {
        const k = p * width + j;
        Q[t * joined + k] = all[from + j] * factor;
        K[k * length + t] = all[from + role + j];
        V[t * joined + k] = all[from + 2 * role + j];
      }
    }
  }
  return taken;
}

/** Cuts a head's output, [length, parts × width], into its places in the result. */
function putHead(output: Tensor, head: Head, result: Tensor): void {
  const { start, length, rows, parts, column, width } = head;
  const [values, out] = [output, result].map(floats);
  for (let t = 0; t < length; t++) {
    for (let p = 0; p < parts; p++) {
      const from = (t * parts + p) * width;
      const to = (p * rows + start + t) * result.shape[1]! + column;
      for (let j = 0; j < width; j++) out[to + j] = values[from + j];
    }
  }
}
