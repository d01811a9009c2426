/** What a parser of arcs knows beyond its best tree: the runners-up, and each arc's probability. */
import { arcForest, marginals } from "../../decode/forest.ts";
import { kBest, kBestSpanning, type Ranked } from "../../decode/k_best.ts";
import { CANDIDATES, headAttachments, readingsIn } from "../../decode/readings.ts";
import { spanningMarginals } from "../../decode/spanning_tree.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import { soften } from "../../evaluate/calibration.ts";
import type { Decoding } from "../../network/model.ts";
import { range, sum } from "../../support/arrays.ts";
import type { Arc } from "../../treebank/dependency.ts";
import type { ArcParser, ArcScores } from "./parser.ts";

type Heads = Ranked<number[]>;

/** Each sentence's k best lists of heads, among those that the model's decoder may choose. */
function rankedHeads(model: ArcParser, scores: ArcScores, k: number): IteratorObject<Heads>[] {
  return model.arcMatrices(scores).map((arcs, s) => {
    const n = scores.layout.wordCounts[s];
    if (model.settings.decoder !== "eisner") return kBestSpanning(arcs, n, k);
    return kBest(arcForest(n), arcs, k).map(({ tree, score }) => (
      { score, tree: tree.map(({ part }) => part).sort((a, b) => a - b).map((p) => p % (n + 1)) }
    ));
  });
}

/** Each tree takes its best labels, as the best tree does. */
function labelledAll(model: ArcParser, scores: ArcScores, lists: Heads[][]): Ranked<Arc[]>[][] {
  const byRank = range(Math.max(...lists.map(({ length }) => length))).map((rank) =>
    withoutGradient(() => model.labelled(scores, lists.map((l) => (l[rank] ?? l[0]).tree)))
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
    kBest: (scores, k) =>
      labelledAll(model, scores, rankedHeads(model, scores, k).map((heads) => heads.toArray())),
    readings(scores, k, sentences): Ranked<Arc[]>[][] {
      const lists = rankedHeads(model, scores, CANDIDATES)
        .map((heads, s) => readingsIn(heads, k, headAttachments(sentences[s].words)));
      return labelledAll(model, scores, lists);
    },
  };
}
