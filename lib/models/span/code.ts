/** The span parser as the registry loads it, with its ways of decoding. */
import type { Span } from "../../decode/cky.ts";
import { phraseForest } from "../../decode/forests.ts";
import { bestHolding } from "../../decode/given.ts";
import { kBest, type Ranked } from "../../decode/k_best.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import type { Decoding, Given } from "../../network/model.ts";
import { range } from "../../support/arrays.ts";
import type { Phrase } from "../../treebank/tree.ts";
import type { ParserCode } from "../entry.ts";
import { expand } from "./chains.ts";
import { everySpan, spanBounds } from "./classifier.ts";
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

function kBestTrees(together: EnsembleScores, k: number): Ranked<Phrase>[][] {
  const { model, scores } = together;
  const { chains, emptyRoot } = model.inventory;
  const [from, to] = everySpan(scores.layout);
  const words = model.leavesOf(scores);
  const bounds = spanBounds(scores.layout);
  return together.charts().map((chart, s) => {
    const [offset] = bounds[s];
    const row = scores.layout.starts[s];
    const ranked = new Map<number, number[]>();
    // Few spans are in any good tree, so only their other labels are scored.
    const labelScores = (part: number): number[] => {
      const all = withoutGradient(() =>
        together.labelScores([from[offset + part]], [to[offset + part]]).dataSync()
      );
      ranked.set(part, range(all.length).sort((a, b) => all[b] - all[a]));
      return ranked.get(part)!.map((label) => all[label]);
    };
    const forest = phraseForest(words[s].length, emptyRoot);
    return kBest(forest, chart.scores, k, labelScores).map(({ tree, score }) => {
      const spans = tree.map(({ part, rank }) => ({
        start: from[offset + part] - row,
        end: to[offset + part] - row,
        chain: chains[ranked.get(part)![rank]],
      }));
      return { tree: expand(spans, words[s]), score };
    });
  });
}
