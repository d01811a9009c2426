import { affine, dropoutMask, gather, layerNorm, relu, scale, sigmoid } from "../engine/ops.ts";
import { constant, type Initialiser, type Parameters, uniform } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import type { Random } from "../support/random.ts";

/** A function of each row: [rows, input] → [rows, output]. */
export type Layer = (x: tf.Tensor) => tf.Tensor;

export function linear(
  parameters: Parameters,
  input: number,
  output: number,
  { bias = true, initialiser = uniform(input ** -0.5) }: {
    bias?: boolean;
    initialiser?: Initialiser;
  } = {},
): Layer {
  const W = parameters.add("weight", [input, output], initialiser);
  const b = bias ? parameters.add("bias", [output], constant(0)) : undefined;
  return (x) => affine(x, W.value, b?.value);
}

export function normalisation(parameters: Parameters, width: number, epsilon?: number): Layer {
  const gain = parameters.add("gain", [width], constant(1));
  const bias = parameters.add("bias", [width], constant(0));
  return (x) => layerNorm(x, gain.value, bias.value, epsilon);
}

/** g ⊙ ReLU(Wx) + (1 − g) ⊙ x, with the gate g = σ(W′x) (Srivastava et al. 2015). */
export function highway(parameters: Parameters, width: number): Layer {
  const transform = linear(parameters.scope("transform"), width, width);
  const gate = linear(parameters.scope("gate"), width, width);
  return (x) => tf.add(x, tf.mul(sigmoid(gate(x)), tf.sub(relu(transform(x)), x)));
}

/** γ Σ softmax(s)ⱼ hⱼ over layers hⱼ of one shape (Peters et al. 2018; Wang et al., Eq. 8). */
export function scalarMix(
  parameters: Parameters,
  layers: number,
  learnScale: boolean,
): (layers: tf.Tensor[]) => tf.Tensor {
  const s = parameters.add("weights", [layers], constant(0));
  const gamma = parameters.add("scale", [1], constant(1), learnScale);
  return (hs) =>
    tf.split(tf.mul(tf.softmax(s.value), gamma.value), layers)
      .map((share, j) => tf.mul(hs[j], share)).reduce((a, b) => tf.add(a, b));
}

/** Ordinary dropout. Without `noise`, as in evaluation, it does nothing. */
export function dropout(x: tf.Tensor, rate: number, noise?: Random): tf.Tensor {
  return noise && rate > 0 ? scale(x, dropoutMask(x.shape, rate, noise)) : x;
}

export interface SentenceNoise {
  /** The sentence of each row: [rows]. */
  readonly owners: tf.Tensor;
  readonly sentences: number;
  readonly noise?: Random;
}

/** Dropout of x: [rows, width] with one mask for each sentence. */
export function featureDropout(
  x: tf.Tensor,
  rate: number,
  { owners, sentences, noise }: SentenceNoise,
): tf.Tensor {
  if (!noise || rate === 0) return x;
  return scale(x, gather(dropoutMask([sentences, x.shape[1]!], rate, noise), owners));
}
