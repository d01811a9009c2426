import { differentiable } from "./gradient.ts";
import * as raw from "./raw.ts";
import { add, attr, concat, mul, op, product, reshape, unstack } from "./raw.ts";
import { tf } from "./tf.ts";

type Tensor = tf.Tensor;

/**
 * The step count as the 64-bit integer that the op wants. The package's Int64Scalar leaks a handle
 * at each use, and its wrapper of a 64-bit result prints a warning, which is silenced here.
 */
function int64(value: number): Tensor {
  const { warn } = console;
  console.warn = () => {};
  try {
    return op("Cast", [raw.integer(value)], attr.type("DstT", raw.INT64));
  } finally {
    console.warn = warn;
  }
}

/** Rows from … from + count of a matrix. */
function band(x: Tensor, from: number, count: number): Tensor {
  return op("Slice", [x, raw.indices([from, 0]), raw.indices([count, -1])]);
}

/**
 * One direction of an LSTM from a zero state, as TensorFlow's fused BlockLSTMV2.
 *
 * @param x [steps × sequences, input], step by step; padding goes after a sequence's end
 * @param W [input + hidden, 4 × hidden]; the gates are input, forget, candidate, output
 * @param b [4 × hidden]
 * @returns [steps × sequences, hidden]
 */
export function lstm(x: Tensor, steps: number, W: Tensor, b: Tensor): Tensor {
  const [height, input] = x.shape, sequences = height / steps, hidden = b.size / 4;
  const flat = (x: Tensor): Tensor => reshape(x, [height, -1]);
  return differentiable([x, W, b], () => {
    const zero = tf.zeros([sequences, hidden]), noPeephole = tf.zeros([hidden]);
    const inputs = [reshape(x, [steps, sequences, input]), zero, zero, W];
    const states = raw.ops(
      "BlockLSTMV2",
      [int64(steps), ...inputs, noPeephole, noPeephole, noPeephole, b],
      7,
    );
    return {
      value: flat(states[6]),
      saved: [x, W, zero, ...states],
      // BlockLSTMGradV2 adds to the weights' gradient at every step, which is most of its time.
      // Here only the recurrence is stepped, and the rest is three large products.
      backward(dy, [x, W, zero, i, c, f, o, candidate, tanhC, h]): Tensor[] {
        const previous = (state: Tensor): Tensor =>
          concat([zero, band(flat(state), 0, height - sequences)], 0);
        // The slope of c (of h, for the output gate) in each gate's pre-activation.
        const slopes = unstack(concat([
          op("SigmoidGrad", [i, candidate]),
          op("SigmoidGrad", [f, reshape(previous(c), c.shape)]),
          op("TanhGrad", [candidate, i]),
          op("SigmoidGrad", [o, tanhC]),
        ], 2));
        const hSlope = unstack(op("TanhGrad", [tanhC, o])), forget = unstack(f);
        const dOutput = unstack(reshape(dy, h.shape));
        const recurrent = op("Transpose", [band(W, input, hidden), raw.indices([1, 0])]);
        const dGates: Tensor[] = [];
        let dc = zero;
        for (let t = steps - 1; t >= 0; t--) {
          const last = t === steps - 1;
          const dh = last ? dOutput[t] : add(dOutput[t], product(dGates[t + 1], recurrent));
          dc = last ? mul(dh, hSlope[t]) : add(mul(dh, hSlope[t]), mul(dc, forget[t + 1]));
          dGates[t] = mul(concat([dc, dc, dc, dh], 1), slopes[t]); // [sequences, 4 × hidden]
        }
        const dAll = concat(dGates, 0);
        return [
          product(dAll, band(W, 0, input), "b"),
          product(concat([x, previous(h)], 1), dAll, "a"),
          op("BiasAddGrad", [dAll]),
        ];
      },
    };
  });
}
