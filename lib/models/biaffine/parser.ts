/** The biaffine parser of Dozat & Manning 2017, section 3.1. */
import { crossEntropy, gather, indices, relu } from "../../engine/ops.ts";
import { bilinear } from "../../engine/pairs.ts";
import { type Parameters, uniform } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { BatchFacts } from "../../network/model.ts";
import { layoutOf, type WordRepresentation } from "../../network/representation.ts";
import { type BiLstm, biLstm } from "../../nn/bilstm.ts";
import { dropout, type Layer, linear } from "../../nn/layers.ts";
import { Layout } from "../../nn/layout.ts";
import { startsOf } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import type { Arc } from "../../treebank/dependency.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { arcDecoding } from "../arcs/decoding.ts";
import {
  ArcLabels,
  ArcParser,
  type ArcScores,
  extendLabels,
  headRows,
  labelsIn,
} from "../arcs/parser.ts";
import { ArcSettings } from "../arcs/presets.ts";
import type { ParserCode } from "../entry.ts";

interface BiaffineScores extends ArcScores {
  /** Each word's score for each head, the root first: [words, most words + 1]. */
  readonly arcs: tf.Tensor;
  /** Every row as a head and as a dependent, for the labels: [rows, labelHidden]. */
  readonly labelHead: tf.Tensor;
  readonly labelDependent: tf.Tensor;
}

type Role = "arcHead" | "arcDependent" | "labelHead" | "labelDependent";

/** The score of a head past a sentence's end, which no softmax can choose. */
const BARRED = -1e9;

/**
 * The product of each word's query with each key of its own sentence, START's first.
 *
 * @param queries [rows, width], as are the keys
 * @returns [words, most words + 1]
 */
function productsWithin(layout: Layout, queries: tf.Tensor, keys: tf.Tensor): tf.Tensor {
  const { starts, wordCounts } = layout;
  const places = layout.mostWords + 1;
  const grid = new Layout(starts.map(() => places));
  const rows = grid.map((s, t) => starts[s] + Math.min(t, wordCounts[s]));
  const padded = (x: tf.Tensor): tf.Tensor =>
    tf.reshape(gather(x, indices(rows)), [starts.length, places, -1]);
  const products = tf.matMul(padded(queries), padded(keys), false, true); // [sentences, places, places]
  const bars = new Float32Array(grid.map((s, t) => t > wordCounts[s] ? BARRED : 0));
  const barred = tf.add(products, tf.tensor(bars, [starts.length, 1, places]));
  const words = new Layout(wordCounts).map((s, t) => s * places + t + 1);
  return gather(tf.reshape(barred, [-1, places]), indices(words));
}

class BiaffineParser extends ArcParser<BiaffineScores> {
  readonly #encode: BiLstm;
  readonly #roles: Record<Role, Layer>;
  readonly #arcQuery: Layer;
  readonly #labelForm: Parameters;
  readonly #labelPrior: Layer;

  constructor(
    settings: ArcSettings,
    labels: ArcLabels,
    private readonly words: WordRepresentation,
    parameters: Parameters,
  ) {
    super(settings, labels);
    const { hidden, arcHidden, labelHidden } = settings;
    const labelCount = this.labelNames.length;
    const role = (name: Role, width: number): Layer =>
      linear(parameters.scope(name), 2 * hidden, width);
    // A bilinear form sums width² terms, so it starts that much smaller than a linear one.
    const form = (name: string, width: number, outputs: number): Layer =>
      linear(parameters.scope(name), width, outputs * width, { initialiser: uniform(1 / width) });
    this.#encode = biLstm(parameters.scope("lstm"), words.width, settings);
    this.#roles = {
      arcHead: role("arcHead", arcHidden),
      arcDependent: role("arcDependent", arcHidden),
      labelHead: role("labelHead", labelHidden),
      labelDependent: role("labelDependent", labelHidden),
    };
    this.#arcQuery = form("arcs", arcHidden, 1);
    form("labels", labelHidden, labelCount);
    this.#labelForm = parameters.scope("labels");
    this.#labelPrior = linear(parameters.scope("labelPrior"), labelHidden, labelCount);
  }

  score(sentences: readonly Sentence[], noise?: Random): BiaffineScores {
    const layout = layoutOf(sentences);
    const rate = this.settings.dropout;
    const x = dropout(this.words.embed(sentences, noise), rate, noise);
    const encoded = [x, ...this.#encode(x, layout, noise)];
    const r = encoded.at(-1)!;
    const h = (role: Role): tf.Tensor => dropout(relu(this.#roles[role](r)), rate, noise); // Eq. 4, 5
    const queries = this.#arcQuery(h("arcDependent")); // U⁽¹⁾h + u⁽²⁾
    const arcs = productsWithin(layout, queries, h("arcHead")); // Eq. 6
    return {
      layout,
      encoded,
      arcs,
      labelHead: h("labelHead"),
      labelDependent: h("labelDependent"),
    };
  }

  arcMatrices({ layout, arcs }: BiaffineScores): Float32Array[] {
    const values = arcs.dataSync<"float32">();
    const stride = arcs.shape[1]!;
    const firsts = startsOf(layout.wordCounts);
    return layout.wordCounts.map((n, s) => {
      const matrix = new Float32Array(n * (n + 1));
      for (let d = 0; d < n; d++) {
        for (let h = 0; h <= n; h++) matrix[d * (n + 1) + h] = values[(firsts[s] + d) * stride + h];
      }
      return matrix;
    });
  }

  /** Eq. 3. The queries' bias is the head's linear term, and the prior holds the dependent's. */
  labelScores({ layout, labelHead, labelDependent }: BiaffineScores, heads: number[][]): tf.Tensor {
    const head = gather(labelHead, indices(headRows(heads, layout)));
    const dependent = gather(labelDependent, indices(layout.innerRows()));
    const [W, b] = ["weight", "bias"].map((name) => this.#labelForm.get(name)!.value);
    return tf.add(bilinear(dependent, head, W, b), this.#labelPrior(dependent));
  }

  /** Cross-entropy over each word's heads, and over its labels under the gold head. */
  loss(scores: BiaffineScores, gold: readonly Arc[][], batch: BatchFacts): tf.Tensor {
    const { heads, labels } = this.targets(gold);
    const ofHeads = crossEntropy(scores.arcs, heads.flat());
    const ofLabels = crossEntropy(this.labelScores(scores, heads), labels);
    return tf.mul(tf.add(ofHeads, ofLabels), 1 / batch.sentences);
  }
}

export const code: ParserCode<Arc[]> = {
  architecture: {
    settings: ArcSettings,
    inventory: ArcLabels,
    fit: labelsIn,
    extend: extendLabels,
    build: (settings: ArcSettings, labels: ArcLabels, words, parameters) =>
      new BiaffineParser(settings, labels, words, parameters),
  },
  decoding: arcDecoding,
};
