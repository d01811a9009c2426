/** The span parser as the registry loads it: its ways of decoding, for one model or an ensemble. */
import { type Span, spanIndex } from "../../decode/cky.ts";
import { marginals, phraseForest } from "../../decode/forest.ts";
import { bestHolding } from "../../decode/given.ts";
import { kBest, type Ranked } from "../../decode/k_best.ts";
import { CANDIDATES, phraseAttachments, readingsIn } from "../../decode/readings.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import { bestOfRows, inChunks } from "../../engine/pairs.ts";
import { tf } from "../../engine/tf.ts";
import { soften } from "../../evaluate/calibration.ts";
import type { Decoding, Given } from "../../network/model.ts";
import { range, sum } from "../../support/arrays.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { brackets, fromBrackets, leaves, type Phrase } from "../../treebank/tree.ts";
import type { ParserCode } from "../entry.ts";
import { type ChainSpan, expand, unchained } from "./chains.ts";
import { type Chart, chartsOf, everySpan, spanBounds } from "./classifier.ts";
import { headScope, type JointParser, jointParser } from "./joint_parser.ts";
import { type SpanParser, spanParser, type SpanScores } from "./parser.ts";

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

/** A batch as one parser or several have scored it. */
interface EnsembleScores {
  /** The first member, whose tags are used, and its own scores. */
  readonly model: SpanParser;
  readonly scores: SpanScores;
  /** Of the spans between the fenceposts at rows `from` and `to`: [spans, labels]. */
  labelScores(from: ArrayLike<number>, to: ArrayLike<number>): tf.Tensor;
  charts(): Chart[];
}

/** The mean of the members' span scores (Kitaev et al., section 3). They must have one label set. */
function scoreTogether(
  members: readonly SpanParser[],
  sentences: readonly Sentence[],
): EnsembleScores {
  const [model] = members;
  const all = members.map((member) => member.score(sentences));
  const [scores] = all;
  const labelScores: EnsembleScores["labelScores"] = (from, to) => {
    const each = members.map(({ classifier }, m) => classifier.score(all[m].fenceposts, from, to));
    return tf.mul(each.reduce((a, b) => tf.add(a, b)), 1 / members.length);
  };
  const charts = (): Chart[] =>
    members.length === 1
      ? model.classifier.charts(scores.fenceposts, scores.layout)
      : chartsOf(scores.layout, (from, to) => bestOfRows(from, to, labelScores))();
  return { model, scores, labelScores, charts };
}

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
function confidentTrees(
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
