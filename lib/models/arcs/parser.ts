/** What follows from any way of scoring arcs and labels: the best tree, by either decoder. */
import { eisner } from "../../decode/eisner.ts";
import { spanningTree } from "../../decode/spanning_tree.ts";
import type { tf } from "../../engine/tf.ts";
import type { BatchFacts, Model } from "../../network/model.ts";
import type { Layout } from "../../nn/layout.ts";
import { argMax, joined, range } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, numbering } from "../../support/vocabulary.ts";
import type { Arc } from "../../treebank/dependency.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import type { ArcSettings } from "./presets.ts";

export const DECODERS = { eisner, "spanning-tree": spanningTree };

/** A label is predicted only where training saw it: on the root's arc, on other arcs, or both. */
export const ArcLabels = z.object({
  rootLabels: z.array(z.string()),
  innerLabels: z.array(z.string()),
  /** The order of the labels' scores, where it is not alphabetical. */
  order: z.array(z.string()).optional(),
});
export type ArcLabels = z.infer<typeof ArcLabels>;

export function labelsIn(gold: readonly Arc[][]): ArcLabels {
  const labels = (root: boolean): string[] =>
    distinct(gold.flat().filter(({ head }) => (head === 0) === root).map(({ label }) => label));
  return { rootLabels: labels(true), innerLabels: labels(false) };
}

function orderOf({ rootLabels, innerLabels, order }: ArcLabels): string[] {
  return order ?? distinct([...rootLabels, ...innerLabels]);
}

export function extendLabels(known: ArcLabels, found: ArcLabels): ArcLabels {
  return {
    rootLabels: extended(known.rootLabels, found.rootLabels),
    innerLabels: extended(known.innerLabels, found.innerLabels),
    order: extended(orderOf(known), orderOf(found)),
  };
}

/** The row of each word's head. START stands for the root. */
export function headRows(heads: number[][], { starts }: Layout): number[] {
  return joined(heads.map((sentence, s) => sentence.map((head) => starts[s] + head)));
}

export interface ArcScores {
  readonly layout: Layout;
  /** What an annotator reads: the words' vectors and each BiLSTM layer's states, [rows, its width]. */
  readonly encoded: readonly tf.Tensor[];
}

export abstract class ArcParser<Scores extends ArcScores = ArcScores>
  implements Model<Arc[], Scores> {
  /** In the order of their scores. */
  readonly labelNames: string[];
  readonly #ids: Map<string, number>;
  readonly #lastRows = new WeakMap<Scores, { key: string; rows: Float32Array[] }>();
  readonly #barred: Record<"root" | "inner", number[]>;

  constructor(readonly settings: ArcSettings, labels: ArcLabels) {
    const names = orderOf(labels);
    const outside = (seen: string[]): number[] =>
      range(names.length).filter((l) => seen.length > 0 && !seen.includes(names[l]));
    this.labelNames = names;
    this.#ids = numbering(names);
    this.#barred = { root: outside(labels.rootLabels), inner: outside(labels.innerLabels) };
  }

  abstract score(sentences: readonly Sentence[], noise?: Random): Scores;
  abstract loss(scores: Scores, gold: readonly Arc[][], batch: BatchFacts): tf.Tensor;
  /** For each sentence of n words, without gradient: [n dependents, n + 1 heads], the root first. */
  abstract arcMatrices(scores: Scores): Float32Array[];
  /** The label scores of each word's arc from the head given: [words, labels]. */
  abstract labelScores(scores: Scores, heads: number[][]): tf.Tensor;

  /** Label scores play no part in choosing the tree. */
  decode(scores: Scores): Arc[][] {
    const decoder = DECODERS[this.settings.decoder];
    const { wordCounts } = scores.layout;
    const heads = this.arcMatrices(scores).map((arcs, s) => decoder(arcs, wordCounts[s]));
    return this.labelled(scores, heads);
  }

  /** Each word's label scores under the head given; −∞ for a label that cannot stand there. */
  labelRows(scores: Scores, heads: number[][]): Float32Array[] {
    // Confidences and the annotator ask again for the rows that labelled the tree.
    const key = heads.join(";");
    const last = this.#lastRows.get(scores);
    if (last?.key === key) return last.rows;
    const all = this.labelScores(scores, heads).dataSync<"float32">();
    const width = this.labelNames.length;
    const rows = joined(heads).map((head, i) => {
      const row = all.subarray(i * width, (i + 1) * width);
      for (const label of this.#barred[head === 0 ? "root" : "inner"]) row[label] = -Infinity;
      return row;
    });
    this.#lastRows.set(scores, { key, rows });
    return rows;
  }

  labelled(scores: Scores, heads: number[][]): Arc[][] {
    const rows = this.labelRows(scores, heads);
    return scores.layout.splitInner(
      joined(heads).map((head, i) => ({ head, label: this.labelNames[argMax(rows[i])] })),
    );
  }

  /** Gold trees as losses take them: each sentence's heads, and every word's label by number. */
  targets(gold: readonly Arc[][]): { heads: number[][]; labels: number[] } {
    const heads = gold.map((arcs) => arcs.map(({ head }) => head));
    return { heads, labels: joined(gold).map(({ label }) => this.#ids.get(label)!) };
  }
}
