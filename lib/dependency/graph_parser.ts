/** The graph parser of Wang, Chang & Mansur 2018, section 3. START stands for the root. */
import { eisner } from "../decode/eisner.ts";
import { spanningTree } from "../decode/spanning_tree.ts";
import { weightedSum } from "../engine/ops.ts";
import { allPairScores, type PairMlp, pairScores } from "../engine/pairs.ts";
import type { Parameters } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import { type BiLstm, biLstm } from "../nn/bilstm.ts";
import { dropout, highway, type Layer, linear } from "../nn/layers.ts";
import type { Layout } from "../nn/layout.ts";
import { argMax, sum } from "../support/arrays.ts";
import type { Random } from "../support/random.ts";
import { count, dropoutRate, z } from "../support/schema.ts";
import { distinct, numbering } from "../support/vocabulary.ts";
import type { Architecture, BatchSize, Model } from "../train/model.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { layoutOf, type WordRepresentation } from "../words/representation.ts";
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

export interface GraphScores {
  readonly layout: Layout;
  /** Eq. 11 and Eq. 12, which `pairScores` applies to any pairs of rows. */
  readonly arcs: PairMlp;
  readonly labels: PairMlp;
}

/** For each sentence, the score of every arc as the decoders take it, without gradient. */
export function arcMatrices({ layout: { lengths, starts }, arcs }: GraphScores): Float32Array[] {
  const sizes = lengths.map((length) => (length - 2) * (length - 1));
  const heads = new Int32Array(sum(sizes)), dependents = new Int32Array(heads.length);
  let next = 0;
  lengths.forEach((length, s) => {
    const last = starts[s] + length - 2;
    for (let d = starts[s] + 1; d <= last; d++) {
      for (let h = starts[s]; h <= last; h++) heads[next] = h, dependents[next++] = d;
    }
  });
  const scores = allPairScores(arcs, heads, dependents);
  next = 0;
  return sizes.map((size) => scores.subarray(next, next += size));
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
    const { layout } = scores,
      decoder = DECODERS[this.settings.decoder],
      width = this.#names.length;
    const heads = arcMatrices(scores).map((arcs, s) => decoder(arcs, layout.lengths[s] - 2));
    const labels = pairScores(scores.labels, rowsOf(heads, layout), layout.innerRows()).dataSync<
      "float32"
    >();
    return layout.splitInner(
      heads.flat().map((head, i) => {
        const allowed = this.#allowed[head === 0 ? "root" : "inner"];
        const best = argMax(labels.subarray(i * width, (i + 1) * width), (l) => allowed[l]);
        return { head, label: this.#names[best] };
      }),
    );
  }

  /** The max-margin loss of Kiperwasser & Goldberg 2016: arcs plus labels. */
  loss(scores: GraphScores, gold: readonly Arc[][], batch: BatchSize): tf.Tensor {
    const heads = gold.map((arcs) => arcs.map(({ head }) => head));
    const labels = gold.flat().map(({ label }) => this.#ids.get(label)!);
    const total = tf.add(this.#arcLoss(scores, heads), this.#labelLoss(scores, heads, labels));
    return tf.mul(total, 1 / batch.sentences);
  }

  /** Σ over words that cost-augmented decoding attaches wrongly of 1 + s(its arc) − s(gold arc). */
  #arcLoss(scores: GraphScores, gold: number[][]): tf.Tensor {
    const { layout } = scores;
    const rivals = arcMatrices(scores).map((arcs, s) => {
      const n = gold[s].length;
      // Every tree has n arcs, so taking 1 from gold arcs is adding 1 to all the others.
      gold[s].forEach((head, d) => arcs[d * (n + 1) + head] -= 1);
      return DECODERS[this.settings.decoder](arcs, n);
    });
    const [ours, theirs, words] = [
      rowsOf(gold, layout),
      rowsOf(rivals, layout),
      layout.innerRows(),
    ];
    const wrong = (rows: number[]): number[] => rows.filter((_, i) => ours[i] !== theirs[i]);
    const dependents = wrong(words), errors = dependents.length;
    if (errors === 0) return tf.scalar(0);
    const arcs = pairScores(scores.arcs, [...wrong(theirs), ...wrong(ours)], [
      ...dependents,
      ...dependents,
    ]);
    return weightedSum(arcs, new Float32Array(2 * errors).fill(1).fill(-1, errors), errors);
  }

  /** Σ over gold arcs of max(0, 1 + s(best wrong label) − s(gold label)). */
  #labelLoss({ layout, labels }: GraphScores, heads: number[][], gold: number[]): tf.Tensor {
    const scores = pairScores(labels, rowsOf(heads, layout), layout.innerRows()),
      width = this.#names.length;
    const values = scores.dataSync<"float32">(), weights = new Float32Array(values.length);
    let violations = 0;
    gold.forEach((label, i) => {
      const row = values.subarray(i * width, (i + 1) * width);
      const rival = argMax(row, (l) => l !== label);
      if (rival < 0 || row[label] >= row[rival] + 1) return;
      weights[i * width + rival] = 1, weights[i * width + label] = -1;
      violations++;
    });
    return weightedSum(scores, weights, violations);
  }
}

/** The row of each word's head. */
function rowsOf(heads: number[][], { starts }: Layout): number[] {
  return heads.flatMap((sentence, s) => sentence.map((head) => starts[s] + head));
}

export const graphParser: Architecture<Arc[], GraphSettings, Inventory> = {
  revision: 1,
  settings: GraphSettings,
  inventory: Inventory,
  fit(gold): Inventory {
    const labels = (root: boolean): string[] =>
      distinct(gold.flat().filter(({ head }) => (head === 0) === root).map(({ label }) => label));
    return { rootLabels: labels(true), innerLabels: labels(false) };
  },
  build: (...parts) => new GraphParser(...parts),
};
