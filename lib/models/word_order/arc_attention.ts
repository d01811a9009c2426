/** The word-ordering model's attention as a model of its own, which gold arcs can teach. */
import { tf } from "../../engine/tf.ts";
import type { BatchFacts, Model } from "../../network/model.ts";
import type { OrderEncoder } from "../../nn/word_order.ts";
import { range } from "../../support/arrays.ts";
import type { DependencyTree } from "../../treebank/dependency.ts";
import type { Sentence } from "../../treebank/sentence.ts";

/** How much word i is joined to word j: by an arc, 0 or 1, or by its share of attention. */
export type Links = number[][];

export function linksOf({ words }: DependencyTree): Links {
  return words.map((word, i) =>
    words.map((other, j) => Number(word.head === j + 1 || other.head === i + 1))
  );
}

interface Shares {
  /** Wang et al.'s Eq. 2, without START's row: [sentences, longest - 1, most words]. */
  readonly shares: tf.Tensor;
  readonly lengths: number[];
}

export class ArcAttention implements Model<Links, Shares> {
  constructor(private readonly encoder: OrderEncoder) {}

  score(sentences: readonly Sentence[]): Shares {
    const shares = tf.slice(this.encoder.bags(sentences).attention!, [0, 1, 0], [-1, -1, -1]);
    return { shares, lengths: sentences.map(({ words }) => words.length) };
  }

  /** The negative log of the attention that each word gives to its head and its dependents. */
  loss({ shares }: Shares, gold: readonly Links[], batch: BatchFacts): tf.Tensor {
    const [, rows, columns] = shares.shape;
    const padded = gold.map((links) =>
      range(rows!).map((i) => range(columns!).map((j) => links[i]?.[j] ?? 0))
    );
    // A row with no arc is given 1, whose log is 0. The others get a floor under their log.
    const floors = padded.map((links) => links.map((row) => row.includes(1) ? 1e-9 : 1));
    const onArcs = tf.sum(tf.mul(shares, tf.tensor(padded)), 2);
    return tf.div(tf.sum(tf.log(tf.add(onArcs, tf.tensor(floors)))), -batch.words);
  }

  decode({ shares, lengths }: Shares): Links[] {
    const padded = shares.arraySync() as Links[];
    return lengths.map((n, s) => padded[s].slice(0, n).map((row) => row.slice(0, n)));
  }
}
