/** Differentiable ops over matrices, each a few of TensorFlow's own with a hand-written gradient. */
import type { Random } from "../support/random.ts";
import { differentiable } from "./gradient.ts";
import * as raw from "./raw.ts";
import { add, AXIS, mul, op, product, rowMean, scalar, sub } from "./raw.ts";
import { tf } from "./tf.ts";

type Tensor = tf.Tensor;

export { indices } from "./raw.ts";

/** x·W + b. x: [rows, in]; W: [in, out]; b: [out]. Returns [rows, out]. */
export function affine(x: Tensor, W: Tensor, b?: Tensor): Tensor {
  return differentiable(b ? [x, W, b] : [x, W], () => ({
    value: b ? op("BiasAdd", [product(x, W), b]) : product(x, W),
    saved: [x, W],
    backward: (dy, [x, W]) => [
      product(dy, W, "b"),
      product(x, dy, "a"),
      ...(b ? [op("BiasAddGrad", [dy])] : []),
    ],
  }));
}

export function relu(x: Tensor): Tensor {
  return differentiable([x], () => {
    const y = op("Relu", [x]);
    return { value: y, saved: [y], backward: (dy, [y]) => [op("ReluGrad", [dy, y])] };
  });
}

export function sigmoid(x: Tensor): Tensor {
  return differentiable([x], () => {
    const y = op("Sigmoid", [x]);
    return { value: y, saved: [y], backward: (dy, [y]) => [op("SigmoidGrad", [y, dy])] };
  });
}

/** x ⊙ factor, where the factor is a constant that broadcasts to x. */
export function scale(x: Tensor, factor: Tensor): Tensor {
  return differentiable([x], () => ({
    value: mul(x, factor),
    saved: [factor],
    backward: (dy, [factor]) => [mul(dy, factor)],
  }));
}

/** The rows of x: [rows, width] at `index`: [count]. Returns [count, width]. */
export function gather(x: Tensor, index: Tensor): Tensor {
  const height = x.shape[0];
  return differentiable([x], () => ({
    value: raw.rows(x, index),
    saved: [index],
    backward: (dy, [index]) => [op("UnsortedSegmentSum", [dy, index, raw.integer(height)])],
  }));
}

export const LAYER_NORM_EPSILON = 1e-5;

/** Normalises each row of x: [rows, width], then applies gain and bias: [width]. */
export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor): Tensor {
  return differentiable([x, gain, bias], () => {
    const centred = sub(x, rowMean(x));
    const variance = rowMean(op("Square", [centred]));
    const inverse = op("Rsqrt", [add(variance, scalar(LAYER_NORM_EPSILON))]); // [rows, 1]
    const normal = mul(centred, inverse);
    return {
      value: op("BiasAdd", [mul(normal, gain), bias]),
      saved: [normal, inverse, gain],
      backward(dy, [normal, inverse, gain]): Tensor[] {
        const dNormal = mul(dy, gain);
        const along = mul(normal, rowMean(mul(dNormal, normal)));
        return [
          mul(sub(sub(dNormal, along), rowMean(dNormal)), inverse),
          op("BiasAddGrad", [mul(dy, normal)]),
          op("BiasAddGrad", [dy]),
        ];
      },
    };
  });
}

/** Summed cross-entropy of logits: [rows, classes] against one class a row. */
export function crossEntropy(logits: Tensor, classes: ArrayLike<number>): Tensor {
  return differentiable([logits], () => {
    const name = "SparseSoftmaxCrossEntropyWithLogits";
    const [losses, slope] = raw.ops(name, [logits, raw.indices(classes)], 2);
    return {
      value: op("Sum", [losses, AXIS[0]]),
      saved: [slope],
      backward: (dy, [slope]) => [mul(slope, dy)],
    };
  });
}

/** Σ x ⊙ weights + constant: the form of a margin loss once its competitors are chosen. */
export function weightedSum(x: Tensor, weights: Float32Array, constant: number): Tensor {
  return tf.add(tf.sum(scale(x, tf.tensor(weights, x.shape))), constant);
}

/** Zero with probability `rate`, else 1 / (1 − rate). Drawn natively, from `noise`'s seed. */
export function dropoutMask(shape: number[], rate: number, noise: Random): Tensor {
  return tf.tidy(() => {
    const inputs = [raw.indices(shape), raw.indices([noise.int32(), noise.int32()])];
    const uniform = op("StatelessRandomUniform", inputs, raw.attr.type("dtype", raw.FLOAT));
    return mul(op("Floor", [add(uniform, scalar(1 - rate))]), scalar(1 / (1 - rate)));
  });
}

/** The largest value of each row of x: [rows, width], and its column. Not differentiable. */
export function rowMaxima(x: Tensor): { values: Float32Array; columns: Int32Array } {
  return tf.tidy(() => ({
    values: op("Max", [x, AXIS[1]]).dataSync<"float32">(),
    columns: op("ArgMax", [x, AXIS[1]], raw.attr.type("output_type", raw.INT32)).dataSync<"int32">(),
  }));
}
