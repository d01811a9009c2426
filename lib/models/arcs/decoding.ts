/** What a parser of arcs knows beyond its best tree: the runners-up, and each arc's probability. */
import { marginals } from "../../decode/forest.ts";
import { arcForest } from "../../decode/forests.ts";
import { kBest, type Ranked } from "../../decode/k_best.ts";
import { spanningMarginals } from "../../decode/matrix_tree.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import { soften } from "../../evaluate/calibration.ts";
import type { Decoding } from "../../network/model.ts";
import { range, sum } from "../../support/arrays.ts";
import { ParselabError } from "../../support/errors.ts";
import type { Arc } from "../../treebank/dependency.ts";
import type { ArcParser, ArcScores } from "./parser.ts";

/** Trees differ in their heads. Each takes its best labels, as the best tree does. */
function kBestArcs(model: ArcParser, scores: ArcScores, k: number): Ranked<Arc[]>[][] {
  if (model.settings.decoder !== "eisner") {
    throw new ParselabError("the k best trees need a model that was trained with Eisner's decoder");
  }
  const lists = model.arcMatrices(scores).map((arcs, s) => {
    const n = scores.layout.wordCounts[s];
    return kBest(arcForest(n), arcs, k).map(({ tree, score }) => (
      { score, heads: tree.map(({ part }) => part).sort((a, b) => a - b).map((p) => p % (n + 1)) }
    ));
  });
  const byRank = range(Math.max(...lists.map(({ length }) => length))).map((rank) =>
    withoutGradient(() => model.labelled(scores, lists.map((l) => (l[rank] ?? l[0]).heads)))
  );
  return lists.map((list, s) => list.map(({ score }, rank) => ({ tree: byRank[rank][s], score })));
}

/**
 * Each sentence's best tree, once for each temperature τ. An arc's confidence is the probability of
 * the trees that hold it, where p(T) ∝ exp(s(T) / τ), times its label's, by a softmax at τ.
 */
function confidentArcs(
  model: ArcParser,
  scores: ArcScores,
  temperatures: readonly number[],
  softening: number,
): Arc[][][] {
  const { layout } = scores;
  const trees = model.decode(scores);
  const labels = layout.splitInner(
    model.labelRows(scores, trees.map((arcs) => arcs.map(({ head }) => head))),
  );
  return model.arcMatrices(scores).map((matrix, s) => {
    const n = trees[s].length;
    return temperatures.map((temperature) => {
      const cooled = Float64Array.from(matrix, (score) => score / temperature);
      const heads = model.settings.decoder === "eisner"
        ? marginals(arcForest(n), cooled)
        : spanningMarginals(cooled, n);
      return trees[s].map((arc, d) => {
        const best = Math.max(...labels[s][d]);
        const total = sum(labels[s][d].map((score) => Math.exp((score - best) / temperature)));
        return { ...arc, confidence: soften(heads[d * (n + 1) + arc.head] / total, softening) };
      });
    });
  });
}

export function arcDecoding([model]: readonly ArcParser[]): Decoding<Arc[], ArcScores> {
  return {
    score: (sentences) => model.score(sentences),
    best: (scores) => model.decode(scores),
    confident: (...given) => confidentArcs(model, ...given),
    kBest: (scores, k) => kBestArcs(model, scores, k),
  };
}
