/** An MLP over pairs of a head and a dependent: Wang et al., Eq. 10-12. */
import { gather, indices, relu } from "../engine/ops.ts";
import { type Parameters, uniform } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import { linear } from "../nn/layers.ts";

/** Scores the pairs of rows (heads[i], dependents[i]): [pairs, outputs]. */
export type PairScorer = (heads: ArrayLike<number>, dependents: ArrayLike<number>) => tf.Tensor;

/** Returns a function of v^head and v^dep, both [rows, width]. */
export function pairMlp(
  parameters: Parameters,
  width: number,
  hidden: number,
  outputs: number,
): (head: tf.Tensor, dependent: tf.Tensor) => PairScorer {
  // W₂[h; d; h ⊙ d] as three blocks, so that only the product's is applied to every pair.
  const initialiser = uniform((3 * width) ** -0.5);
  const [ofHead, ofDependent, ofProduct] = ["head", "dependent", "product"].map((name) =>
    linear(parameters.scope(name), width, hidden, { bias: name === "head", initialiser })
  );
  const output = linear(parameters.scope("output"), hidden, outputs, { bias: outputs > 1 });
  return (head, dependent) => {
    const fromHead = ofHead(head), fromDependent = ofDependent(dependent);
    return (heads, dependents) => {
      const h = indices(heads), d = indices(dependents);
      const product = ofProduct(tf.mul(gather(head, h), gather(dependent, d)));
      return output(relu(tf.addN([gather(fromHead, h), gather(fromDependent, d), product])));
    };
  };
}
