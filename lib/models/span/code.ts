/** The span parser as the registry loads it, with its ways of decoding. */
import { type Span, spanIndex } from "../../decode/cky.ts";
import { phraseForest } from "../../decode/forest.ts";
import { bestHolding } from "../../decode/given.ts";
import { kBest, type Ranked } from "../../decode/k_best.ts";
import { CANDIDATES, phraseAttachments, readingsIn } from "../../decode/readings.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import type { Decoding, Given } from "../../network/model.ts";
import { range } from "../../support/arrays.ts";
import type { Phrase } from "../../treebank/tree.ts";
import type { ParserCode } from "../entry.ts";
import { type ChainSpan, expand, unchained } from "./chains.ts";
import { confidentTrees } from "./confidence.ts";
import { type EnsembleScores, scoreTogether } from "./ensemble.ts";
import { headScope, type JointParser, jointParser } from "./joint_parser.ts";
import { type SpanParser, spanParser } from "./parser.ts";

export const code: ParserCode<Phrase> = {
  architecture: spanParser,
  decoding: (models: readonly SpanParser[]): Decoding<Phrase, EnsembleScores> => ({
    score: (sentences) => scoreTogether(models, sentences),
    best: bestTrees,
    confident: confidentTrees,
    kBest: kBestTrees,
    readings,
  }),
  ensembleLabels: (model: SpanParser) => model.inventory.chains,
  joint: {
    architecture: jointParser,
    head: (model: JointParser, treebank) => model.heads.get(treebank)!,
    scope: headScope,
  },
};

/** Some brackets may be known beforehand. */
function bestTrees(
  together: EnsembleScores,
  given: readonly (Given | undefined)[],
): Phrase[] {
  const { model, scores } = together;
  const charts = together.charts();
  if (!given.some((one) => one?.brackets?.length)) return model.treesOf(scores, charts);
  return model.leavesOf(scores).map((words, s) => {
    const row = scores.layout.starts[s];
    const chainScores = (spans: readonly Span[]): ArrayLike<number> =>
      together.labelScores(spans.map(({ start }) => row + start), spans.map(({ end }) => row + end))
        .dataSync();
    const scored = { ...model.inventory, n: words.length, chart: charts[s], chainScores };
    return expand(bestHolding(given[s]?.brackets ?? [], scored).spans, words);
  });
}

/** The spans of n words, in the order of `spanIndex`. */
function spansOf(n: number): Span[] {
  return range(n).flatMap((start) => range(n - start).map((i) => ({ start, end: start + i + 1 })));
}

function kBestTrees(together: EnsembleScores, k: number): Ranked<Phrase>[][] {
  const { model, scores } = together;
  const { chains, emptyRoot } = model.inventory;
  const charts = together.charts();
  return model.leavesOf(scores).map((words, s) => {
    const spans = spansOf(words.length);
    const row = scores.layout.starts[s];
    const ranked = new Map<number, number[]>();
    // Few spans are in any good tree, so only their other labels are scored.
    const labelScores = (part: number): number[] => {
      const { start, end } = spans[part];
      const all = withoutGradient(() =>
        together.labelScores([row + start], [row + end]).dataSync()
      );
      ranked.set(part, range(all.length).sort((a, b) => all[b] - all[a]));
      return ranked.get(part)!.map((label) => all[label]);
    };
    const forest = phraseForest(words.length, emptyRoot);
    return Array.from(kBest(forest, charts[s].scores, k, labelScores), ({ tree, score }) => {
      const chosen = tree.map(({ part, rank }) => (
        { ...spans[part], chain: chains[ranked.get(part)![rank]] }
      ));
      return { tree: expand(chosen, words), score };
    });
  });
}

/** The candidates are bracketings: each span has its best label, and each word its best too. */
function readings(together: EnsembleScores, k: number): Ranked<Phrase>[][] {
  const { model, scores } = together;
  const { chains, emptyRoot } = model.inventory;
  const charts = together.charts();
  return model.leavesOf(scores).map((words, s) => {
    const n = words.length;
    const spans = spansOf(n);
    const chart = charts[s];
    const isPhrase = range(n).map((i) => chart.scores[spanIndex(n, i, i + 1)] > 0);
    const labelled = ({ part }: { part: number }): ChainSpan => (
      { ...spans[part], chain: chains[chart.labels[part]] }
    );
    const bracketings = kBest(phraseForest(n, emptyRoot, isPhrase), chart.scores, CANDIDATES)
      .map(({ tree, score }) => ({ tree: tree.map(labelled), score }));
    const attachments = phraseAttachments(words.map(({ word }) => word));
    return readingsIn(bracketings, k, (tree) => attachments(unchained(tree)))
      .map(({ tree, score }) => ({ tree: expand(tree, words), score }));
  });
}
