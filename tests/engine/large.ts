import { createHash } from "node:crypto";
import { attend } from "../../lib/engine/attention.ts";
import { valueAndGradients } from "../../lib/engine/gradient.ts";
import { biLstmLayer } from "../../lib/engine/lstm.ts";
import { affine, gather, indices, layerNorm } from "../../lib/engine/ops.ts";
import { bilinear } from "../../lib/engine/pairs.ts";
import { tf } from "../../lib/engine/tf.ts";
import { range, sum } from "../../lib/support/arrays.ts";

// Sizes at which the kernels split their work, and the plain equation would be slow.
const lengths = range(130).map((i) => 1 + i * 7 % 23).concat(140);
const rows = sum(lengths);
export const LARGE = {
  "a product": [[[790, 530], [530, 150], [150]], affine],
  "layer norm": [[[700, 130], [130], [130]], layerNorm],
  "gather": [[[900, 70]], (x) => gather(x, indices(range(2000).map((i) => i * i % 900)))],
  "attention": [[[2 * rows, 3 * 4 * 20]], (x) => attend(x, { lengths, heads: 4, divisor: 2 })],
  "attention of whole vectors": [
    [[rows, 3 * 2 * 80]],
    (x) => attend(x, { lengths, heads: 2, divisor: 2, reach: 70 }),
  ],
  "a bilinear form": [[[200, 70], [200, 70], [70, 630], [630]], bilinear],
  "a BiLSTM": [
    [[rows, 9], [9, 280], [70, 140], [280]],
    (x, W, U, b) => biLstmLayer(x, lengths, { W, U, b }),
  ],
};

export function inputsOf(name) {
  return LARGE[name][0].map((shape, seed) =>
    tf.randomUniform(shape, -0.3, 0.3, "float32", seed + 1)
  );
}

/** An op's result, then a gradient for each input. */
export function valueAndSlopes(name) {
  const [, op] = LARGE[name];
  const inputs = inputsOf(name);
  const { gradients } = valueAndGradients(() => tf.sum(tf.sin(op(...inputs))), inputs);
  return [op(...inputs), ...gradients];
}

/** Of every bit of all those. */
export function digest() {
  const hash = createHash("sha256");
  for (const name of Object.keys(LARGE)) {
    tf.tidy(() => valueAndSlopes(name).forEach((x) => hash.update(x.dataSync())));
  }
  return hash.digest("hex");
}
