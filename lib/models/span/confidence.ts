/** The probability of each phrase of a span parser's best tree. */
import { spanIndex } from "../../decode/cky.ts";
import { marginals, phraseForest } from "../../decode/forest.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import { inChunks } from "../../engine/pairs.ts";
import { tf } from "../../engine/tf.ts";
import { soften } from "../../evaluate/calibration.ts";
import { range, sum } from "../../support/arrays.ts";
import { brackets, fromBrackets, leaves, type Phrase } from "../../treebank/tree.ts";
import { everySpan, spanBounds } from "./classifier.ts";
import type { EnsembleScores } from "./ensemble.ts";

/** log Σ over labels of exp(s / τ), for each temperature τ and every span of the batch. */
function logTotals(together: EnsembleScores, temperatures: readonly number[]): Float32Array[] {
  const [from, to] = everySpan(together.scores.layout);
  const totals = temperatures.map(() => new Float32Array(from.length));
  inChunks(from, to, (from, to, at) => {
    const scores = together.labelScores(from, to);
    temperatures.forEach((temperature, t) =>
      tf.tidy(() => totals[t].set(tf.logSumExp(tf.div(scores, temperature), 1).dataSync(), at))
    );
  });
  return totals;
}

/**
 * Each sentence's best tree, once for each temperature τ. A phrase's confidence is the probability
 * of the trees that hold it, where p(T) ∝ exp(s(T) / τ).
 */
export function confidentTrees(
  together: EnsembleScores,
  temperatures: readonly number[],
  softening: number,
): Phrase[][] {
  const { model, scores } = together;
  const totals = logTotals(together, temperatures);
  const chains = model.inventory.chains.map((chain) => chain.split(" "));
  const bounds = spanBounds(scores.layout);
  return model.treesOf(scores, together.charts()).map((tree, s) => {
    const words = leaves(tree);
    const n = words.length;
    const [top, ...phrases] = brackets(tree);
    const forest = phraseForest(n, model.inventory.emptyRoot);
    if (phrases.length === 0) return temperatures.map(() => tree);
    const [from, to] = (["start", "end"] as const)
      .map((side) => phrases.map((phrase) => scores.layout.starts[s] + phrase[side]));
    const all = withoutGradient(() => together.labelScores(from, to).dataSync());
    // The scores of the chains that hold a phrase's label; a second NP over a span needs two.
    const seen = new Map<string, number>();
    const holding = phrases.map(({ label, start, end }, p) => {
      const key = `${start} ${end} ${label}`;
      const times = (seen.get(key) ?? 0) + 1;
      seen.set(key, times);
      return range(chains.length)
        .filter((c) => chains[c].filter((name) => name === label).length >= times)
        .map((c) => all[p * chains.length + c]);
    });
    return temperatures.map((temperature, t) => {
      const own = totals[t].subarray(...bounds[s]);
      const spans = marginals(forest, own);
      const judged = phrases.map((phrase, p) => {
        const i = spanIndex(n, phrase.start, phrase.end);
        const share = sum(holding[p].map((score) => Math.exp(score / temperature - own[i])));
        return { ...phrase, confidence: soften(spans[i] * share, softening) };
      });
      return fromBrackets([top, ...judged], words);
    });
  });
}
