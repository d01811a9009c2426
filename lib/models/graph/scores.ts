/** What the graph parser computes for a batch, from which any arc can be scored. */
import { allPairScores, type PairMlp, pairScores } from "../../engine/pairs.ts";
import { type Parameters, uniform } from "../../engine/parameters.ts";
import type { tf } from "../../engine/tf.ts";
import { linear } from "../../nn/layers.ts";
import { boundsOf, sum } from "../../support/arrays.ts";
import { type ArcScores, headRows } from "../arcs/parser.ts";

export interface GraphScores extends ArcScores {
  /** Eq. 11 and Eq. 12, which `pairScores` applies to any pairs of rows. */
  readonly arcs: PairMlp;
  readonly labels: PairMlp;
}

/** For each sentence, the score of every arc as the decoders take it, without gradient. */
export function arcMatrices({ layout: { wordCounts, starts }, arcs }: GraphScores): Float32Array[] {
  const sizes = wordCounts.map((n) => n * (n + 1));
  const heads = new Int32Array(sum(sizes));
  const dependents = new Int32Array(heads.length);
  let next = 0;
  for (const [s, n] of wordCounts.entries()) {
    const root = starts[s];
    for (let d = root + 1; d <= root + n; d++) {
      for (let h = root; h <= root + n; h++) {
        heads[next] = h;
        dependents[next] = d;
        next++;
      }
    }
  }
  const scores = allPairScores(arcs, heads, dependents);
  return boundsOf(sizes).map(([from, to]) => scores.subarray(from, to));
}

/** The label scores of each word's arc from the head given: [words, labels]. */
export function labelScores({ layout, labels }: GraphScores, heads: number[][]): tf.Tensor {
  return pairScores(labels, headRows(heads, layout), layout.innerRows());
}

/**
 * An MLP over pairs of a head and a dependent: Wang et al., Eq. 10-12.
 * Returns a function of v^head and v^dep, both [rows, width], whose result `pairScores` takes.
 * W₂[h; d; h ⊙ d] is held as three blocks, so that only the product's is applied to every pair.
 */
export function pairMlp(
  parameters: Parameters,
  width: number,
  hidden: number,
  outputs: number,
): (head: tf.Tensor, dependent: tf.Tensor) => PairMlp {
  const initialiser = uniform((3 * width) ** -0.5);
  const [ofHead, ofDependent] = ["head", "dependent"].map((name) =>
    linear(parameters.scope(name), width, hidden, { bias: name === "head", initialiser })
  );
  const W = parameters.add("product.weight", [width, hidden], initialiser);
  const output = parameters.add("output.weight", [hidden, outputs], uniform(hidden ** -0.5));
  return (head, dependent) => ({
    head,
    dependent,
    ofHead: ofHead(head),
    ofDependent: ofDependent(dependent),
    W: W.value,
    output: output.value,
  });
}
