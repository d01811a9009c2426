/** The graph parser of Wang, Chang & Mansur 2018, section 3. START stands for the root. */
import { crossEntropy } from "../../engine/ops.ts";
import type { Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, BatchFacts } from "../../network/model.ts";
import { layoutOf, type WordRepresentation } from "../../network/representation.ts";
import { type BiLstm, biLstm } from "../../nn/bilstm.ts";
import { dropout, highway, type Layer, linear } from "../../nn/layers.ts";
import type { Random } from "../../support/random.ts";
import type { Arc } from "../../treebank/dependency.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { arcDecoding } from "../arcs/decoding.ts";
import { ArcLabels, ArcParser, DECODERS, extendLabels, labelsIn } from "../arcs/parser.ts";
import type { ParserCode } from "../entry.ts";
import { GraphSettings } from "./entry.ts";
import { arcMargin, headSoftmax, labelMargin } from "./losses.ts";
import { arcMatrices, type GraphScores, labelScores, pairMlp } from "./scores.ts";

export class GraphParser extends ArcParser<GraphScores> {
  readonly #encode: BiLstm;
  readonly #roles: Layer[];
  readonly #arcs: ReturnType<typeof pairMlp>;
  readonly #labels: ReturnType<typeof pairMlp>;

  constructor(
    override readonly settings: GraphSettings,
    labels: ArcLabels,
    private readonly words: WordRepresentation,
    parameters: Parameters,
  ) {
    super(settings, labels);
    const encoded = 2 * settings.hidden * settings.layers;
    const width = settings.pairWidth ?? encoded;
    this.#encode = biLstm(parameters.scope("lstm"), words.width, settings);
    this.#roles = ["head", "dependent"].map((role): Layer => {
      const network = highway(parameters.scope(`${role}.highway`), width);
      if (settings.pairWidth === null) return network;
      const narrow = linear(parameters.scope(`${role}.projection`), encoded, width);
      return (v) => network(narrow(v));
    });
    this.#arcs = pairMlp(parameters.scope("arcs"), width, settings.arcHidden, 1);
    this.#labels = pairMlp(
      parameters.scope("labels"),
      width,
      settings.labelHidden,
      this.labelNames.length,
    );
  }

  score(sentences: readonly Sentence[], noise?: Random): GraphScores {
    const layout = layoutOf(sentences);
    const rate = this.settings.dropout;
    const x = dropout(this.words.embed(sentences, noise), rate, noise); // Eq. 7
    const layers = this.#encode(x, layout, noise);
    const v = tf.concat(layers, 1); // Eq. 9, all layers joined
    const [head, dependent] = this.#roles.map((role) => dropout(role(v), rate, noise));
    return {
      layout,
      encoded: [x, ...layers],
      arcs: this.#arcs(head, dependent),
      labels: this.#labels(head, dependent),
    };
  }

  arcMatrices(scores: GraphScores): Float32Array[] {
    return arcMatrices(scores);
  }

  labelScores(scores: GraphScores, heads: number[][]): tf.Tensor {
    return labelScores(scores, heads);
  }

  /** The max-margin loss of Kiperwasser & Goldberg 2016, arcs plus labels, after a soft start. */
  loss(scores: GraphScores, gold: readonly Arc[][], batch: BatchFacts): tf.Tensor {
    const { heads, labels } = this.targets(gold);
    const { softmaxSteps, decoder } = this.settings;
    const total = batch.step <= softmaxSteps
      ? tf.add(headSoftmax(scores, heads), crossEntropy(labelScores(scores, heads), labels))
      : tf.add(arcMargin(scores, heads, DECODERS[decoder]), labelMargin(scores, heads, labels));
    return tf.mul(total, 1 / batch.sentences);
  }
}

export const graphParser: Architecture<Arc[], GraphSettings, ArcLabels> = {
  settings: GraphSettings,
  inventory: ArcLabels,
  fit: labelsIn,
  extend: extendLabels,
  build: (...parts) => new GraphParser(...parts),
};

export const code: ParserCode<Arc[]> = { architecture: graphParser, decoding: arcDecoding };
