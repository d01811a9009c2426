/** Differentiable ops over matrices. `lib/parts.ts` offers all that this file exports. */
import type { Random } from "../support/random.ts";
import { backend, type Maxima } from "./backend.ts";
import { differentiable } from "./gradient.ts";
import { type Tensor, tf } from "./tfjs.ts";

export { withBfloat16 } from "./precision.ts";
export { indices } from "./tfjs.ts";

/** x·W + b. x: [rows, in]; W: [in, out]; b: [out]. Returns [rows, out]. */
export function affine(x: Tensor, W: Tensor, b?: Tensor): Tensor {
  return backend.affine(x, W, b);
}

/** The same, where W and b do not learn: a back end may spare the work on their gradients. */
export function fixedAffine(x: Tensor, W: Tensor, b?: Tensor): Tensor {
  return (backend.fixedAffine ?? backend.affine)(x, W, b);
}

/** a + b, for equal shapes. */
export function add(a: Tensor, b: Tensor): Tensor {
  return differentiable([a, b], () => ({
    value: backend.sum(a, b),
    saved: [],
    backward: (dy) => [dy, dy],
  }));
}

/** x ⊙ factor, where the factor is a constant that broadcasts to x. */
export function scale(x: Tensor, factor: Tensor): Tensor {
  return differentiable([x], () => ({
    value: backend.product(x, factor),
    saved: [factor],
    backward: (dy, [factor]) => [backend.product(dy, factor)],
  }));
}

export function relu(x: Tensor): Tensor {
  return backend.relu(x);
}

/** x·Φ(x) (Hendrycks & Gimpel 2016). */
export function gelu(x: Tensor): Tensor {
  return backend.gelu(x);
}

export function sigmoid(x: Tensor): Tensor {
  return backend.sigmoid(x);
}

/** The rows of x: [rows, width] at `index`: [count]. Returns [count, width]. */
export function gather(x: Tensor, index: Tensor): Tensor {
  return backend.gather(x, index);
}

export const LAYER_NORM_EPSILON = 1e-5;

/** Normalises each row of x: [rows, width], then applies gain and bias: [width]. */
export function layerNorm(
  x: Tensor,
  gain: Tensor,
  bias: Tensor,
  floor = LAYER_NORM_EPSILON,
): Tensor {
  return backend.layerNorm(x, gain, bias, floor);
}

/** Summed cross-entropy of logits: [rows, classes] against one class a row. */
export function crossEntropy(logits: Tensor, classes: ArrayLike<number>): Tensor {
  return backend.crossEntropy(logits, classes);
}

/** Σ x ⊙ weights + constant: the form of a margin loss once its competitors are chosen. */
export function weightedSum(x: Tensor, weights: Float32Array, constant: number): Tensor {
  return differentiable([x], () => {
    const slope = tf.tensor(weights, x.shape);
    return {
      value: tf.add(tf.sum(scale(x, slope)), constant),
      saved: [slope],
      backward: (dy, [slope]) => [tf.mul(slope, dy)],
    };
  });
}

/** Zero with probability `rate`, else 1 / (1 − rate). Drawn natively, from `noise`'s seed. */
export function dropoutMask(shape: number[], rate: number, noise: Random): Tensor {
  return backend.dropoutMask(shape, rate, noise);
}

/** The largest value of each row of x: [rows, width], and its column. Not differentiable. */
export function rowMaxima(x: Tensor): Maxima {
  return backend.rowMaxima(x)();
}
