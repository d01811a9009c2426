/** Products in 8 bits, by `kernels/eight_bits.h`. A matrix of weights is rounded at its first use. */
import type { Weight } from "../../support/safetensors.ts";
import type { AttentionShape, LayerWeights } from "../attention.ts";
import { differentiable, withoutGradient } from "../gradient.ts";
import { allowed } from "../scope.ts";
import { indices, integer, scalar, type Tensor, tf } from "../tfjs.ts";
import { NOTHING, op } from "./raw.ts";
import { type Current, ResourceVariable } from "./variable.ts";

/** A smaller matrix costs little, and often gives the final scores. */
const isLarge = ([rows, columns]: number[]): boolean =>
  Math.min(rows, columns) >= 256 || Math.min(rows, columns) >= 128 && rows * columns > 100_000;

/** The value of a variable that holds only the rounded form of a matrix. */
type Rounded = Current & { columns?: number };

export function takesEightBits(W: Rounded): boolean {
  return W.columns !== undefined || allowed.eightBits && W.forms !== undefined && isLarge(W.shape);
}

export function roundedWeight(matrix: Weight): Weight {
  if (!isLarge(matrix.shape)) return matrix;
  return withoutGradient(() => {
    const form = op("ParselabToEightBits", [tf.tensor(matrix.values, matrix.shape)]);
    return { shape: form.shape, values: form.dataSync<"float32">(), rounded: true };
  });
}

export class RoundedVariable extends ResourceVariable {
  readonly #columns: number;

  constructor([, columns]: number[], rounded: Float32Array) {
    super([rounded.length], rounded);
    this.#columns = columns;
  }

  override get value(): Rounded {
    return Object.assign(super.value, { columns: this.#columns });
  }
}

function rounded(W: Rounded, kernel = "ParselabToEightBits"): Tensor {
  if (W.columns) return W;
  const forms = W.forms!;
  forms[kernel] ??= tf.keep(op(kernel, [W]));
  return forms[kernel];
}

/** x·W + b, with a gradient for x alone. */
export function eightBitAffine(x: Tensor, W: Rounded, b: Tensor = NOTHING): Tensor {
  if (W.columns) return op("ParselabEightBitAffine", [x, W, integer(W.columns), b]);
  const [input, output] = W.shape;
  const product = (rows: Tensor, kernel: string, columns: number, bias: Tensor): Tensor =>
    op("ParselabEightBitAffine", [rows, rounded(W, kernel), integer(columns), bias]);
  return differentiable([x], () => ({
    value: product(x, "ParselabToEightBits", output, b),
    saved: [],
    backward: (dy) => [product(dy, "ParselabTransposeToEightBits", input, NOTHING)],
  }));
}

export function eightBitLayer(
  x: Tensor,
  { lengths, heads, divisor }: AttentionShape,
  { dense, norms, epsilon }: LayerWeights,
): Tensor | undefined {
  if (!dense.every(([W]) => takesEightBits(W))) return undefined;
  const inner = dense[2][1].size;
  const sizes = [indices(lengths), indices([heads, inner]), scalar(1 / divisor), scalar(epsilon)];
  const matrices = dense.flatMap(([W, b]) => [rounded(W), b]);
  return op("ParselabEightBitLayer", [x, ...sizes, ...matrices, ...norms.flat()]);
}
