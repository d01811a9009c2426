/** What a margin loss needs of a matrix of scores, with no such matrix read or made in JavaScript. */
import { backend, type Maxima, type Pending } from "./backend.ts";
import { gather, weightedSum } from "./ops.ts";
import { indices, type Tensor, tf } from "./tfjs.ts";

export interface Rivals extends Maxima {
  /** The score of each row's own class. */
  own: Float32Array;
}

/** For each row of x: [rows, classes], the best class but its own; −∞ if there is no other. */
export function rivals(x: Tensor, classes: ArrayLike<number>): Pending<Rivals> {
  return backend.rivals(x, classes);
}

/** Σ weights[k] · x[cells[k]] + constant, where the cells of x are counted row by row. */
export function cellSum(x: Tensor, cells: number[], weights: number[], constant: number): Tensor {
  const picked = gather(tf.reshape(x, [-1, 1]), indices(cells));
  return weightedSum(picked, new Float32Array(weights), constant);
}
