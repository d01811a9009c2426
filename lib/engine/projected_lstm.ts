/** ELMo's LSTM (Sak et al. 2014): many cells, projected to a narrow state, with both clipped. */
import { range } from "../support/arrays.ts";
import { backend } from "./backend.ts";
import { differentiable } from "./gradient.ts";
import { stepsOf } from "./lstm.ts";
import { add, affine, gather, sigmoid } from "./ops.ts";
import { indices, type Tensor, tf } from "./tfjs.ts";

export interface ProjectedLstm {
  /** [width, 4 × cells]. The gates are input, candidate, forget and output; forget's bias gains 1. */
  readonly U: Tensor;
  /** [cells, width] */
  readonly P: Tensor;
  readonly backward: boolean;
  readonly cellClip: number;
  readonly clip: number;
}

/**
 * One direction's states, from zero, over sequences that lie end to end: [Σ lengths, width].
 *
 * @param given the inputs' share of the gates: [Σ lengths, 4 × cells]
 */
export function projectedRecurrence(
  given: Tensor,
  lengths: readonly number[],
  lstm: ProjectedLstm,
): Tensor {
  return backend.projectedRecurrence(given, lengths, lstm);
}

/** Where ops wait in a queue, empty steps round the count up to this, so that few lists of ops occur. */
const STEP_MULTIPLE = 8;

/** The same from other ops, for a back end that has no kernel for it. */
export function stepByStep(
  given: Tensor,
  lengths: readonly number[],
  lstm: ProjectedLstm,
): Tensor {
  const steps = stepsOf(lengths, lstm.backward);
  const order = steps.flat();
  const place = new Int32Array(order.length);
  for (const [k, row] of order.entries()) place[row] = k;
  const sizes = steps.map((rows) => rows.length);
  while (backend.queues && sizes.length % STEP_MULTIPLE > 0) sizes.push(0);
  return tf.tidy(() => gather(recur(gather(given, indices(order)), sizes, lstm), indices(place)));
}

/** The gates from their sums: input, candidate, forget and output. */
function gatesOf(sums: Tensor): Tensor[] {
  const [input, candidate, forget, output] = tf.split(sums, 4, 1);
  return [sigmoid(input), tf.tanh(candidate), sigmoid(tf.add(forget, 1)), sigmoid(output)];
}

/**
 * @param given the rows of each step in turn. The sequences that still run are the first of the last step's.
 * @param sizes the rows of each step
 */
function recur(given: Tensor, sizes: number[], lstm: ProjectedLstm): Tensor {
  const { U, P, cellClip, clip } = lstm;
  const training = tf.engine().isTapeOn();
  return differentiable([given, U, P], () => {
    let [c, h]: Tensor[] = P.shape.map((width) => tf.fill([sizes[0], width], 0));
    const steps = tf.split(given, sizes).map((share) => {
      const step = tf.tidy(() => {
        const [hBefore, cBefore] = [h, c].map((x) => tf.slice(x, 0, share.shape[0]));
        const sums = add(share, affine(hBefore, U));
        const [input, candidate, forget, output] = gatesOf(sums);
        const unclipped = add(tf.mul(forget, cBefore), tf.mul(input, candidate));
        const cell = tf.clipByValue(unclipped, -cellClip, cellClip);
        const state = tf.clipByValue(affine(tf.mul(output, tf.tanh(cell)), P), -clip, clip);
        return training ? [state, cell, sums, hBefore, cBefore] : [state, cell];
      });
      [h, c] = step;
      return step;
    });
    const all = range(training ? 5 : 1).map((k) => tf.concat(steps.map((step) => step[k])));
    return {
      value: all[0],
      saved: [U, P, ...all],
      backward: (dy, [U, P, ...all]) => backThroughTime(dy, all, sizes, { ...lstm, U, P }),
    };
  });
}

/** The gradients of `given`, U and P. Whatever does not recur is worked out for all steps at once. */
function backThroughTime(
  dy: Tensor,
  [h, c, sums, hBefore, cBefore]: Tensor[],
  sizes: number[],
  { U, P, cellClip, clip }: ProjectedLstm,
): Tensor[] {
  const [input, candidate, forget, output] = gatesOf(sums);
  const squashed = tf.tanh(c);
  const ofSigmoid = (y: Tensor): Tensor => tf.mul(y, tf.sub(1, y));
  const ofTanh = (y: Tensor): Tensor => tf.sub(1, tf.square(y));
  const within = (x: Tensor, bound: number): Tensor =>
    tf.cast(tf.less(tf.abs(x), bound), "float32");
  const toSums = tf.concat([
    tf.mul(candidate, ofSigmoid(input)),
    tf.mul(input, ofTanh(candidate)),
    tf.mul(cBefore, ofSigmoid(forget)),
    tf.mul(squashed, ofSigmoid(output)),
  ], 1);
  const toCell = tf.mul(output, ofTanh(squashed));
  const factors = [dy, within(h, clip), within(c, cellClip), toCell, toSums, forget]
    .map((x) => tf.split(x, sizes));
  const [backU, backP] = [U, P].map((x) => tf.transpose(x));
  const dSums: Tensor[] = [];
  const dProjected: Tensor[] = [];
  let fromLater: Tensor[] | undefined;
  for (let t = sizes.length - 1; t >= 0; t--) {
    const [dy, stateFree, cellFree, toCell, toSums, forget] = factors.map((steps) => steps[t]);
    // The sequences that end at this step get nothing from the next.
    const withLater = (x: Tensor, k: number): Tensor =>
      fromLater
        ? add(x, tf.concat([fromLater[k], tf.fill([sizes[t] - sizes[t + 1], x.shape[1]!], 0)]))
        : x;
    dProjected[t] = tf.mul(withLater(dy, 0), stateFree);
    const dOutput = affine(dProjected[t], backP);
    const dCell = tf.mul(withLater(tf.mul(dOutput, toCell), 1), cellFree);
    dSums[t] = tf.mul(tf.concat([dCell, dCell, dCell, dOutput], 1), toSums);
    fromLater = [affine(dSums[t], backU), tf.mul(dCell, forget)];
  }
  const dGiven = tf.concat(dSums);
  const dP = tf.matMul(tf.mul(output, squashed), tf.concat(dProjected), true);
  return [dGiven, tf.matMul(hBefore, dGiven, true), dP];
}
