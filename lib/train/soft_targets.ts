/** A soft target (Hinton et al. 2015) as a few trees, drawn by their probabilities under a teacher. */
import type { Ranked } from "../decode/k_best.ts";
import type { Example } from "../network/model.ts";
import { range, sum } from "../support/arrays.ts";
import type { Random } from "../support/random.ts";

/** The trees of a soft target. Each costs one more loss, but no more encoding. */
export const DRAWS = 4;

/**
 * `DRAWS` of the trees, where p(T) ∝ exp(s(T) / τ). They are taken at evenly spaced points of the
 * distribution, so each comes within one of its expected count.
 *
 * @param ranked best first
 */
export function drawTrees<Tree>(
  ranked: readonly Ranked<Tree>[],
  temperature: number,
  random: Random,
): Tree[] {
  const weights = ranked.map(({ score }) => Math.exp((score - ranked[0].score) / temperature));
  const below = weights.map((_, rank) => sum(weights.slice(0, rank)) / sum(weights));
  const offset = random.uniform();
  return range(DRAWS).map((k) => {
    const point = (k + offset) / DRAWS;
    return ranked[below.findLastIndex((share) => share <= point)].tree;
  });
}

/** Lists of an analysis for each example. The loss is the mean over them. */
export function targetsOf<Analysis>(examples: readonly Example<Analysis>[]): Analysis[][] {
  const lists = examples.some(({ draws }) => draws) ? DRAWS : 1;
  return range(lists).map((k) => examples.map(({ gold, draws }) => draws?.[k] ?? gold));
}
