/** The graph parser of Wang, Chang & Mansur 2018, section 3. START stands for the root. */
import { eisner } from "../decode/eisner.ts";
import { spanningTree } from "../decode/spanning_tree.ts";
import { crossEntropy } from "../engine/ops.ts";
import type { Parameters } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import { type BiLstm, biLstm } from "../nn/bilstm.ts";
import { dropout, highway, type Layer, linear } from "../nn/layers.ts";
import { argMax } from "../support/arrays.ts";
import type { Random } from "../support/random.ts";
import { count, dropoutRate, z } from "../support/schema.ts";
import { distinct, numbering } from "../support/vocabulary.ts";
import type { Architecture, BatchFacts, Model } from "../train/model.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { layoutOf, type WordRepresentation } from "../words/representation.ts";
import { arcMatrices, type GraphScores, labelScores } from "./graph_scores.ts";
import { arcMargin, headSoftmax, labelMargin } from "./losses.ts";
import { pairMlp } from "./pair_scorer.ts";

const DECODERS = { eisner, "spanning-tree": spanningTree };

export const GraphSettings = z.strictObject({
  /** For each direction of the BiLSTM. */
  hidden: count,
  layers: count,
  /** A linear map to this width comes before each highway network. Null keeps the BiLSTM's. */
  pairWidth: count.nullable(),
  arcHidden: count,
  labelHidden: count,
  dropout: dropoutRate,
  /**
   * Cross-entropy stands in for the margin loss for this many steps. From random weights the margin
   * is least where all scores are equal, and Adam gets there by switching every ReLU off for good.
   */
  softmaxSteps: z.int().nonnegative(),
  decoder: z.enum(["eisner", "spanning-tree"]),
});
export type GraphSettings = z.infer<typeof GraphSettings>;

/** A label is predicted only where training saw it: on the root's arc, on other arcs, or both. */
const Inventory = z.object({ rootLabels: z.array(z.string()), innerLabels: z.array(z.string()) });
type Inventory = z.infer<typeof Inventory>;

/** A word's head (0 for the root) and the label of that arc. */
export interface Arc {
  readonly head: number;
  readonly label: string;
}

export class GraphParser implements Model<Arc[], GraphScores> {
  readonly #encode: BiLstm;
  readonly #roles: Layer[];
  readonly #arcs: ReturnType<typeof pairMlp>;
  readonly #labels: ReturnType<typeof pairMlp>;
  readonly #names: string[];
  readonly #ids: Map<string, number>;
  readonly #allowed: Record<"root" | "inner", boolean[]>;

  constructor(
    private readonly settings: GraphSettings,
    { rootLabels, innerLabels }: Inventory,
    private readonly words: WordRepresentation,
    parameters: Parameters,
  ) {
    const encoded = 2 * settings.hidden * settings.layers, width = settings.pairWidth ?? encoded;
    const names = this.#names = distinct([...rootLabels, ...innerLabels]);
    this.#ids = numbering(names);
    const among = (seen: string[]): boolean[] => names.map((l) => !seen.length || seen.includes(l));
    this.#allowed = { root: among(rootLabels), inner: among(innerLabels) };
    this.#encode = biLstm(parameters.scope("lstm"), words.width, settings);
    this.#roles = ["head", "dependent"].map((role): Layer => {
      const network = highway(parameters.scope(`${role}.highway`), width);
      if (settings.pairWidth === null) return network;
      const narrow = linear(parameters.scope(`${role}.projection`), encoded, width);
      return (v) => network(narrow(v));
    });
    this.#arcs = pairMlp(parameters.scope("arcs"), width, settings.arcHidden, 1);
    this.#labels = pairMlp(parameters.scope("labels"), width, settings.labelHidden, names.length);
  }

  score(sentences: readonly Sentence[], noise?: Random): GraphScores {
    const layout = layoutOf(sentences), rate = this.settings.dropout;
    const x = dropout(this.words.embed(sentences, noise), rate, noise); // Eq. 7
    const v = tf.concat(this.#encode(x, layout, noise), 1); // Eq. 9, all layers joined
    const [head, dependent] = this.#roles.map((role) => dropout(role(v), rate, noise));
    return { layout, arcs: this.#arcs(head, dependent), labels: this.#labels(head, dependent) };
  }

  /** Label scores play no part in choosing the tree. */
  decode(scores: GraphScores): Arc[][] {
    const { layout } = scores, width = this.#names.length;
    const decoder = DECODERS[this.settings.decoder];
    const heads = arcMatrices(scores).map((arcs, s) => decoder(arcs, layout.lengths[s] - 2));
    const labels = labelScores(scores, heads).dataSync<"float32">();
    return layout.splitInner(
      heads.flat().map((head, i) => {
        const allowed = this.#allowed[head === 0 ? "root" : "inner"];
        const best = argMax(labels.subarray(i * width, (i + 1) * width), (l) => allowed[l]);
        return { head, label: this.#names[best] };
      }),
    );
  }

  /** The max-margin loss of Kiperwasser & Goldberg 2016, arcs plus labels, after a soft start. */
  loss(scores: GraphScores, gold: readonly Arc[][], batch: BatchFacts): tf.Tensor {
    const heads = gold.map((arcs) => arcs.map(({ head }) => head));
    const labels = gold.flat().map(({ label }) => this.#ids.get(label)!);
    const { softmaxSteps, decoder } = this.settings;
    const total = batch.step <= softmaxSteps
      ? tf.add(headSoftmax(scores, heads), crossEntropy(labelScores(scores, heads), labels))
      : tf.add(arcMargin(scores, heads, DECODERS[decoder]), labelMargin(scores, heads, labels));
    return tf.mul(total, 1 / batch.sentences);
  }
}

export const graphParser: Architecture<Arc[], GraphSettings, Inventory> = {
  revision: 2,
  settings: GraphSettings,
  inventory: Inventory,
  fit(gold): Inventory {
    const labels = (root: boolean): string[] =>
      distinct(gold.flat().filter(({ head }) => (head === 0) === root).map(({ label }) => label));
    return { rootLabels: labels(true), innerLabels: labels(false) };
  },
  build: (...parts) => new GraphParser(...parts),
};
