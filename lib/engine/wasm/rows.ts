/** Ops on each row of a matrix, as loops over the library's memory. */
import { type Tensor, tf } from "../tfjs.ts";
import { normalShare } from "./curves.ts";
import { blank, checkIndices, checkShape, floats } from "./heap.ts";

export function gelu(x: Tensor): Tensor {
  const result = blank(x.shape);
  const [values, out] = [x, result].map(floats);
  for (let i = 0; i < values.length; i++) out[i] = values[i] * normalShare(values[i]);
  return result;
}

export function gather(x: Tensor, index: Tensor): Tensor {
  const [height, width] = x.shape;
  const picks = index.dataSync();
  checkShape(x, height, width);
  checkIndices(picks, height);
  const result = blank([picks.length, width]);
  const [values, out] = [x, result].map(floats);
  for (let i = 0; i < picks.length; i++) {
    out.set(values.subarray(picks[i] * width, (picks[i] + 1) * width), i * width);
  }
  return result;
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, floor: number): Tensor {
  const [rows, width] = x.shape;
  checkShape(x, rows, width);
  checkShape(gain, width);
  checkShape(bias, width);
  const result = blank(x.shape);
  const [values, gains, biases, out] = [x, gain, bias, result].map(floats);
  for (let at = 0; at < values.length; at += width) {
    // In double precision, the variance can be had in the same pass as the mean.
    let total = 0;
    let squares = 0;
    for (let j = at; j < at + width; j++) {
      total += values[j];
      squares += values[j] * values[j];
    }
    const mean = total / width;
    const inverse = 1 / Math.sqrt(Math.max(0, squares / width - mean * mean) + floor);
    for (let j = 0; j < width; j++) {
      out[at + j] = (values[at + j] - mean) * inverse * gains[j] + biases[j];
    }
  }
  return result;
}

export function crossEntropy(logits: Tensor, classes: ArrayLike<number>): Tensor {
  const width = logits.shape[1]!;
  checkShape(logits, classes.length, width);
  checkIndices(classes, width);
  return tf.tidy(() => {
    const logChances = floats(tf.logSoftmax(logits));
    let total = 0;
    for (let i = 0; i < classes.length; i++) total -= logChances[i * width + classes[i]];
    return tf.scalar(total);
  });
}

export function rowMaxima(x: Tensor): { values: Float32Array; columns: Int32Array } {
  const [rows, width] = x.shape;
  const all = floats(x);
  const values = new Float32Array(rows);
  const columns = new Int32Array(rows);
  for (let i = 0; i < rows; i++) {
    let best = all[i * width];
    for (let j = 1; j < width; j++) {
      if (!(all[i * width + j] > best)) continue;
      best = all[i * width + j];
      columns[i] = j;
    }
    values[i] = best;
  }
  return { values, columns };
}
