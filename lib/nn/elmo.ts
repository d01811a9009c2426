/** The layers of ELMo (Peters et al. 2018): a character CNN, and two stacks of projected LSTMs. */
import { affine, gather, indices, relu } from "../engine/ops.ts";
import { constant, normal, type Parameters } from "../engine/parameters.ts";
import { projectedRecurrence } from "../engine/projected_lstm.ts";
import { tf } from "../engine/tf.ts";
import { range, sum } from "../support/arrays.ts";
import { highway, linear } from "./layers.ts";
import type { Layout } from "./layout.ts";
import type { ElmoOptions } from "./settings.ts";

/** The symbols after the 256 bytes. */
export const SENTENCE_START = 256;
export const SENTENCE_END = 257;
const WORD_START = 258;
const WORD_END = 259;
const PADDING = 260;

/** Maps words, each as its UTF-8 bytes, to [words, projection_dim]. The published ELMo reads a word's first 48. */
export function characterCnn(
  parameters: Parameters,
  { char_cnn: cnn, lstm }: ElmoOptions,
): (words: readonly number[][]) => tf.Tensor {
  const { embedding: { dim }, max_characters_per_token: length, filters } = cnn;
  const table = parameters.add("table", [PADDING + 1, dim], normal(1));
  const convolutions = filters.map(([span, size], i) =>
    linear(parameters.scope(`filters.${i}`), span * dim, size)
  );
  const width = sum(filters.map(([, size]) => size));
  const layers = [
    cnn.activation === "relu" ? relu : tf.tanh,
    ...range(cnn.n_highway).map((k) => highway(parameters.scope(`highway.${k}`), width)),
    linear(parameters.scope("projection"), width, lstm.projection_dim),
  ];
  return (words) => {
    const spelt = words.map((bytes) => [WORD_START, ...bytes.slice(0, length - 2), WORD_END]);
    const pooled = filters.map(([span], i) =>
      tf.tidy(() => {
        const places = length - span + 1;
        const ids = new Int32Array(words.length * places * span).fill(PADDING);
        spelt.forEach((symbols, w) => {
          for (let place = 0; place < Math.min(places, symbols.length); place++) {
            const within = Math.min(span, symbols.length - place);
            for (let k = 0; k < within; k++) {
              ids[(w * places + place) * span + k] = symbols[place + k];
            }
          }
        });
        const windows = tf.reshape(gather(table.value, indices(ids)), [-1, span * dim]);
        const maps = tf.reshape<tf.Rank.R4>(convolutions[i](windows), [
          words.length,
          places,
          1,
          -1,
        ]);
        // Windows of padding tie, and `tf.max` would give each of them the whole gradient.
        return tf.reshape(tf.maxPool(maps, [places, 1], 1, "valid"), [words.length, -1]);
      })
    );
    return layers.reduce((x, layer) => tf.tidy(() => layer(x)), tf.concat(pooled, 1));
  };
}

/** One direction of one layer, from a zero state: [rows, projection_dim] to the same shape. */
export function projectedLstm(
  parameters: Parameters,
  { dim, projection_dim: width, cell_clip: cellClip, proj_clip: clip }: ElmoOptions["lstm"],
  backward: boolean,
): (x: tf.Tensor, layout: Layout) => tf.Tensor {
  // The input's rows, then the state's.
  const W = parameters.add("gates.weight", [2 * width, 4 * dim], normal((2 * width) ** -0.5));
  const b = parameters.add("gates.bias", [4 * dim], constant(0));
  const P = parameters.add("projection.weight", [dim, width], normal(dim ** -0.5));
  return (x, { lengths }) => {
    const [ofInput, U] = tf.split(W.value, 2);
    const lstm = { U, P: P.value, backward, cellClip, clip };
    return projectedRecurrence(affine(x, ofInput, b.value), lengths, lstm);
  };
}

/** Maps token vectors to every layer, each [rows, 2 × projection_dim]. Layer 0 is the tokens twice. */
export function elmoLayers(
  parameters: Parameters,
  { lstm }: ElmoOptions,
): (tokens: tf.Tensor, layout: Layout) => tf.Tensor[] {
  const stacks = [0, 1].map((direction) =>
    range(lstm.n_layers).map((l) =>
      projectedLstm(parameters.scope(`${direction}.${l}`), lstm, direction === 1)
    )
  );
  return (tokens, layout) => {
    const [forward, backward] = stacks.map((stack) => {
      const layers = [tokens];
      for (const [l, layer] of stack.entries()) {
        const x = layers[l];
        const skips = l > 0 && lstm.use_skip_connections;
        layers.push(tf.tidy(() => skips ? tf.add(layer(x, layout), x) : layer(x, layout)));
      }
      return layers;
    });
    return forward.map((half, l) => tf.concat([half, backward[l]], 1));
  };
}
