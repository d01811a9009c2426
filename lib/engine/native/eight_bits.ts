/** Products in 8 bits, by `kernels/eight_bits.h`. A matrix of weights is rounded at its first use. */
import { differentiable } from "../gradient.ts";
import { allowed } from "../scope.ts";
import { integer, type Tensor, tf } from "../tfjs.ts";
import { NOTHING, op } from "./raw.ts";
import type { Current } from "./variable.ts";

/** A smaller matrix costs little, and often gives the final scores. */
const LEAST_SIDE = 256;

export function takesEightBits(W: Current): boolean {
  return allowed.eightBits && W.forms !== undefined && W.shape.every((side) => side >= LEAST_SIDE);
}

function rounded(W: Current, kernel: string): Tensor {
  const forms = W.forms!;
  forms[kernel] ??= tf.keep(op(kernel, [W]));
  return forms[kernel];
}

/** x·W + b, with a gradient for x alone. */
export function eightBitAffine(x: Tensor, W: Tensor, b: Tensor = NOTHING): Tensor {
  const [input, output] = W.shape;
  const product = (rows: Tensor, kernel: string, columns: number, bias: Tensor): Tensor =>
    op("ParselabEightBitAffine", [rows, rounded(W, kernel), integer(columns), bias]);
  return differentiable([x], () => ({
    value: product(x, "ParselabToEightBits", output, b),
    saved: [],
    backward: (dy) => [product(dy, "ParselabTransposeToEightBits", input, NOTHING)],
  }));
}
