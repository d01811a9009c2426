/** A BiLSTM layer over several sequences that lie end to end. */
import { range, startsOf, sum } from "../support/arrays.ts";
import { backend } from "./backend.ts";
import type { Tensor } from "./tfjs.ts";

/** Each direction's gates are input, forget, candidate and output; the forward direction is first. */
export interface BiLstmWeights {
  /** [input, 2 × 4 × hidden] */
  readonly W: Tensor;
  /** [2 × hidden, 4 × hidden] */
  readonly U: Tensor;
  /** [2 × 4 × hidden] */
  readonly b: Tensor;
}

/**
 * Both directions' states, from zero: [Σ lengths, 2 × hidden].
 *
 * @param x [Σ lengths, input], or, with `source`, the table from which it takes each position's row
 */
export function biLstmLayer(
  x: Tensor,
  lengths: readonly number[],
  weights: BiLstmWeights,
  source: ArrayLike<number> = range(sum(lengths)),
): Tensor {
  return backend.biLstmLayer(x, lengths, weights, source);
}

/** The same from the inputs' share of both directions' gates: [Σ lengths, 2 × 4 × hidden]. */
export function biRecurrence(given: Tensor, lengths: readonly number[], U: Tensor): Tensor {
  return backend.biRecurrence(given, lengths, U);
}

/**
 * The rows that a recurrence reads at each step. The longest sequence is first, so that those still
 * running at any step are a prefix.
 */
export function stepsOf(lengths: readonly number[], backward: boolean): number[][] {
  const starts = startsOf(lengths);
  const order = range(lengths.length).sort((a, b) => lengths[b] - lengths[a]);
  const steps = range(lengths[order[0]] ?? 0).map((): number[] => []);
  for (const s of order) {
    for (let t = 0; t < lengths[s]; t++) {
      steps[t].push(starts[s] + (backward ? lengths[s] - 1 - t : t));
    }
  }
  return steps;
}
