/** Batches that hold sentences of every treebank. */
import { range, sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import type { Sentence } from "../treebank/sentence.ts";
import type { Batch, Order } from "./batches.ts";

/**
 * Each treebank is an endless stream, shuffled anew at each pass. A stream depends on the seed and
 * the treebank alone, so one that gets the same quota gives the same sentences in any company.
 */
export class MixedOrder<T extends Sentence> implements Order<T> {
  readonly perEpoch: number;
  readonly #streams: { quota: number; at(position: number): T }[];

  constructor(examples: readonly T[], batchSentences: number, exponent: number, seed: number) {
    const groups = [...Map.groupBy(examples, ({ treebank }) => treebank!)];
    const shares = samplingShares(groups.map(([, own]) => own.length), exponent);
    this.perEpoch = Math.ceil(examples.length / batchSentences);
    this.#streams = groups.map(([treebank, own], g) => {
      let held = { pass: -1, order: own };
      return {
        quota: Math.max(1, shares[g] * batchSentences),
        at(position): T {
          const pass = Math.floor(position / own.length);
          if (pass !== held.pass) {
            held = { pass, order: new Random(seed, treebank, pass).shuffled(own) };
          }
          return held.order[position % own.length];
        },
      };
    });
  }

  at(step: number): Batch<T> {
    const examples = this.#streams.flatMap(({ quota, at }) => {
      // A quota's fraction is carried over, so the shares are exact in the long run.
      const [from, to] = [step - 1, step].map((steps) => Math.floor(steps * quota + 1e-6));
      return range(to - from).map((k) => at(from + k));
    });
    const words = sum(examples.map(({ words }) => words.length));
    return { examples, size: { sentences: examples.length, words } };
  }
}

/**
 * Each corpus's share of a joint batch: fᵃ over the sum of all fᵃ, where f is its fraction of the
 * training sentences (Kitaev et al., section 4).
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { samplingShares } from "./lib/mod.ts";
 *
 * deepEqual(samplingShares([900, 100], 0.5), [0.75, 0.25]);
 * ```
 */
export function samplingShares(sizes: readonly number[], exponent: number): number[] {
  const weights = sizes.map((size) => size ** exponent);
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}
