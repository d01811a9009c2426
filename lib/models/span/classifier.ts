/** The label MLP over spans: linear, layer normalisation, ReLU, linear. */
import { spanCount } from "../../decode/cky.ts";
import type { Maxima, Pending } from "../../engine/backend.ts";
import { affine, gather, indices, scale } from "../../engine/ops.ts";
import { bestLabels, type SpanMlp, spanScores } from "../../engine/pairs.ts";
import { constant, type Parameter, type Parameters, uniform } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Layout } from "../../nn/layout.ts";
import { boundsOf, range, sum } from "../../support/arrays.ts";

/** The best non-empty label of each span of a sentence, and its score, at `spanIndex`. */
export interface Chart {
  readonly scores: Float32Array;
  readonly labels: Int32Array;
}

/** The rows of the two fenceposts of every span: sentence after sentence, each by `spanIndex`. */
export function everySpan({ wordCounts, starts }: Layout): [from: Int32Array, to: Int32Array] {
  const size = sum(wordCounts.map(spanCount));
  const from = new Int32Array(size);
  const to = new Int32Array(size);
  let next = 0;
  for (const [s, n] of wordCounts.entries()) {
    const last = starts[s] + n;
    for (let i = starts[s]; i < last; i++) {
      for (let j = i + 1; j <= last; j++) {
        from[next] = i;
        to[next] = j;
        next++;
      }
    }
  }
  return [from, to];
}

/** Where each sentence's spans lie among `everySpan`'s. */
export function spanBounds({ wordCounts }: Layout): [from: number, to: number][] {
  return boundsOf(wordCounts.map(spanCount));
}

/** Each sentence's chart, given the best labels of any spans between rows of fenceposts. */
export function chartsOf(
  layout: Layout,
  best: (from: Int32Array, to: Int32Array) => Pending<Maxima>,
): Pending<Chart[]> {
  const read = best(...everySpan(layout));
  return () => {
    const { values, columns } = read();
    return spanBounds(layout).map(([from, to]) => ({
      scores: values.subarray(from, to),
      labels: columns.subarray(from, to),
    }));
  };
}

export class SpanClassifier {
  readonly #p: Record<"W1" | "b1" | "gain" | "bias" | "W2" | "b2", Parameter>;

  constructor(parameters: Parameters, width: number, hidden: number, labels: number) {
    this.#p = {
      W1: parameters.add("hidden.weight", [width, hidden], uniform(width ** -0.5)),
      b1: parameters.add("hidden.bias", [hidden], constant(0)),
      gain: parameters.add("norm.gain", [hidden], constant(1)),
      bias: parameters.add("norm.bias", [hidden], constant(0)),
      W2: parameters.add("output.weight", [hidden, labels], uniform(hidden ** -0.5)),
      b2: parameters.add("output.bias", [labels], constant(0)),
    };
  }

  /**
   * Fencepost k is the even features of yₖ with the odd features of yₖ₊₁. The first layer is
   * linear, W(fⱼ − fᵢ) = Wfⱼ − Wfᵢ, so it is applied here to n fenceposts and not to n² spans.
   *
   * @param y encoded START, words and STOP: [rows, width]
   * @returns [rows, hidden], with fencepost k of a sentence at its row k; its last row is unused
   */
  fenceposts(y: tf.Tensor): tf.Tensor {
    const [rows, width] = y.shape;
    const next = gather(y, indices(range(rows).map((i) => Math.min(i + 1, rows - 1))));
    const parity = (wanted: number): tf.Tensor =>
      tf.tensor(new Float32Array(range(width).map((i) => Number(i % 2 === wanted))));
    return affine(tf.add(scale(y, parity(0)), scale(next, parity(1))), this.#p.W1.value);
  }

  /** s(i, j, ·) of the spans between the fenceposts at rows `from` and `to`: [spans, labels]. */
  score(fenceposts: tf.Tensor, from: ArrayLike<number>, to: ArrayLike<number>): tf.Tensor {
    return spanScores(this.#mlp(fenceposts), from, to);
  }

  /** Every sentence's chart, without gradient. Only each span's best label leaves TensorFlow. */
  charts(fenceposts: tf.Tensor, layout: Layout): Chart[] {
    return this.askCharts(fenceposts, layout)();
  }

  askCharts(fenceposts: tf.Tensor, layout: Layout): Pending<Chart[]> {
    return chartsOf(layout, (from, to) => bestLabels(this.#mlp(fenceposts), from, to));
  }

  #mlp(x: tf.Tensor): SpanMlp {
    const { b1, gain, bias, W2, b2 } = this.#p;
    return { x, b1: b1.value, gain: gain.value, bias: bias.value, W2: W2.value, b2: b2.value };
  }
}
