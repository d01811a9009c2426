/** A BiLSTM's recurrence with no padding: one product a step, over the sequences that still run. */
import { range, sum } from "../../support/arrays.ts";
import { withoutGradient } from "../gradient.ts";
import { stepsOf } from "../lstm.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { logistic, tanh } from "./curves.ts";
import { blank, checkIndices, checkShape, floats } from "./heap.ts";
import { affine } from "./product.ts";

/** Each position takes its share of the gates from the row of `given` that `source` names. */
export function biRecurrence(
  given: Tensor,
  lengths: readonly number[],
  U: Tensor,
  source: ArrayLike<number> = range(sum(lengths)),
): Tensor {
  const hidden = U.shape[0] / 2;
  checkShape(U, 2 * hidden, 4 * hidden);
  checkShape(given, given.shape[0], 8 * hidden);
  checkIndices(source, given.shape[0]);
  const result = blank([sum(lengths), 2 * hidden]);
  withoutGradient(() => {
    for (const [direction, recurrent] of tf.split(U, 2).entries()) {
      const cells = new Float32Array(lengths.length * hidden);
      let h: Tensor | undefined;
      for (const rows of stepsOf(lengths, direction === 1)) {
        const sums = h ? affine(h, recurrent) : tf.zeros([rows.length, 4 * hidden]);
        h?.dispose();
        h = blank([rows.length, hidden]);
        const [shares, ofStates, states, out] = [given, sums, h, result].map(floats);
        for (const [s, row] of rows.entries()) {
          const state = part(states, s, hidden);
          const ofInput = part(shares, 2 * source[row] + direction, 4 * hidden);
          advance(ofInput, part(ofStates, s, 4 * hidden), part(cells, s, hidden), state);
          out.set(state, (2 * row + direction) * hidden);
        }
        sums.dispose();
      }
    }
  });
  return result;
}

function part(values: Float32Array, index: number, width: number): Float32Array {
  return values.subarray(index * width, (index + 1) * width);
}

/** One step of one sequence: updates c and writes h. x and g are the two shares of the gates. */
function advance(x: Float32Array, g: Float32Array, c: Float32Array, h: Float32Array): void {
  const H = h.length;
  for (let j = 0; j < H; j++) {
    const input = logistic(x[j] + g[j]);
    const forget = logistic(x[H + j] + g[H + j]);
    const candidate = tanh(x[2 * H + j] + g[2 * H + j]);
    const output = logistic(x[3 * H + j] + g[3 * H + j]);
    const cell = forget * c[j] + input * candidate;
    c[j] = cell;
    h[j] = output * tanh(cell);
  }
}
