/** Replaces the two of the library's kernels for `tf.*` ops that would be too slow for a parser. */
import { startsOf } from "../../support/arrays.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { blank, floats } from "./heap.ts";
import { affine } from "./product.ts";

/** `faster` may decline, by returning nothing. */
function replace<Inputs, Attributes>(
  kernelName: string,
  faster: (inputs: Inputs, attributes: Attributes) => Tensor | Tensor[] | undefined,
): void {
  const original = tf.getKernel(kernelName, "wasm");
  tf.unregisterKernel(kernelName, "wasm");
  tf.registerKernel({
    ...original,
    kernelFunc: (call) =>
      faster(call.inputs as Inputs, call.attrs as Attributes) ?? original.kernelFunc(call),
  });
}

// The library copies the whole input once for each piece.
replace(tf.SplitV, ({ x }: { x: Tensor }, { numOrSizeSplits, axis: given }: tf.SplitVAttrs) => {
  if (x.dtype !== "float32") return undefined;
  const [axis] = tf.util.parseAxisParam(given, x.shape);
  const sizes = tf.backend_util.prepareSplitSize(x, numOrSizeSplits, axis);
  const pieces = sizes.map((size) => blank(x.shape.with(axis, size)));
  const inner = tf.util.sizeFromShape(x.shape.slice(axis + 1));
  const outer = tf.util.sizeFromShape(x.shape.slice(0, axis));
  const values = floats(x);
  for (const [p, start] of startsOf(sizes).entries()) {
    const out = floats(pieces[p]);
    const run = sizes[p] * inner;
    for (let i = 0; i < outer; i++) {
      const from = (i * x.shape[axis] + start) * inner;
      out.set(values.subarray(from, from + run), i * run);
    }
  }
  return pieces;
});

/** The matrices of x: [..., rows, columns]. */
function matricesOf(x: Tensor, transposed: boolean): Tensor[] {
  const given = tf.reshape(x, [-1, ...x.shape.slice(-2)]);
  const stack = transposed ? tf.transpose(given, [0, 2, 1]) : given;
  return tf.split(tf.reshape(stack, [-1, stack.shape[2]!]), stack.shape[0]);
}

// The library has no vector code for a stack of matrices, or for a transposed one.
replace(tf.BatchMatMul, ({ a, b }: Record<string, Tensor>, settings: tf.BatchMatMulAttrs) => {
  const leading = a.shape.slice(0, -2);
  const paired = tf.util.arraysEqual(leading, b.shape.slice(0, -2));
  if (!paired || a.size === 0 || b.size === 0) return undefined;
  return tf.tidy(() => {
    const rights = matricesOf(b, settings.transposeB);
    const products = matricesOf(a, settings.transposeA).map((left, i) => affine(left, rights[i]));
    return tf.reshape(tf.concat(products), [...leading, ...products[0].shape]);
  });
});
