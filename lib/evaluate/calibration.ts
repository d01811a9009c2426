/** Whether confidences mean what they say. */
import { mean, sum } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { z } from "../support/schema.ts";
import { requireTrees } from "../treebank/arguments.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import { type Bracket, brackets, type Phrase, wordsOf } from "../treebank/tree.ts";
import { requireAligned } from "./alignment.ts";

const BINS = 10;

const Reliability = z.object({
  /** The expected calibration error: the gap between confidence and accuracy, averaged over bins. */
  error: z.number(),
  /** The tenths of confidence that hold any phrase or arc, with its mean and the share right. */
  bins: z.array(z.object({ count: z.int(), confidence: z.number(), accuracy: z.number() })),
  /**
   * The share of trees with any fault, and the chance that such a tree has less confidence, or more
   * words, than a faultless one (AUROC). It needs trees of both kinds.
   */
  wrongTrees: z.object({ share: z.number(), confidence: z.number(), length: z.number() })
    .optional(),
});
export type Reliability = z.infer<typeof Reliability>;

export const Calibration = z.object({
  temperature: z.number().positive(),
  /** What a marginal's log-odds are divided by. */
  softening: z.number().positive().default(1),
  /** The corpus on whose dev set it was fitted. */
  corpus: z.string(),
  dev: Reliability,
  test: Reliability.optional(),
});
export type Calibration = z.infer<typeof Calibration>;

export type AnyTree = Phrase | DependencyTree;

export function wordsIn(tree: AnyTree): string[] {
  return "words" in tree ? formsOf(tree) : wordsOf(tree);
}

/** A tree's phrases or arcs, each as all that must match for it to be right. */
function partsOf(tree: AnyTree): { key: string; confidence?: number }[] {
  const ofPhrase = ({ start, end, label, confidence }: Bracket) => (
    { key: `${start} ${end} ${label}`, confidence }
  );
  return "words" in tree
    ? tree.words.map(({ head, deprel, confidence }, d) => ({
      key: `${d} ${head} ${deprel}`,
      confidence,
    }))
    : brackets(tree).slice(1).map(ofPhrase);
}

function confidenceOf({ confidence }: { confidence?: number }): number {
  if (confidence === undefined) throw new ParselabError("parse with { confidence: true } first");
  return confidence;
}

/**
 * One confidence for a tree: the product of its phrases' or arcs'. Sort by it to find the trees to
 * correct. Errors come together, so it understates the chance that a long tree is wholly right.
 *
 * @example
 * ```ts
 * import { ok } from "node:assert/strict";
 * import { loadParser, treeConfidence } from "./lib/mod.ts";
 *
 * using parser = await loadParser("en-dependency-tiny");
 * const trees = parser.parse("Dogs bark. Dogs dogs dog dog dogs.", { confidence: true });
 * ok(treeConfidence(trees[0]) > treeConfidence(trees[1]));
 * ```
 */
export function treeConfidence(tree: AnyTree): number {
  requireTrees([tree], "treeConfidence");
  return partsOf(tree).reduce((product, part) => product * confidenceOf(part), 1);
}

type Outcome = { confidence: number; right: boolean };

function outcomes(gold: AnyTree, predicted: AnyTree): Outcome[] {
  const unmatched = Map.groupBy(partsOf(gold), ({ key }) => key);
  return partsOf(predicted).map((part) => (
    { confidence: confidenceOf(part), right: unmatched.get(part.key)?.pop() !== undefined }
  ));
}

/** The chance that a wrong one's value is above a right one's. A tie counts half. */
function auroc(values: readonly number[], isWrong: readonly boolean[]): number {
  const levels = [...Map.groupBy(isWrong, (_, i) => values[i])].sort(([a], [b]) => a - b);
  let rightBelow = 0;
  let wins = 0;
  for (const [, level] of levels) {
    const wrong = sum(level.map(Number));
    const right = level.length - wrong;
    wins += wrong * (rightBelow + right / 2);
    rightBelow += right;
  }
  return wins / (rightBelow * (values.length - rightBelow));
}

/**
 * A marginal with its log-odds divided by `softening`. A margin loss leaves every rival about one
 * point behind, so a temperature alone is either too sure of the best or too wary of the many.
 */
export function soften(marginal: number, softening: number): number {
  const p = Math.min(marginal, 1 - 1e-12);
  return 1 / (1 + ((1 - p) / p) ** (1 / softening));
}

/** −Σ log p of the phrases or arcs being right or wrong, as they are, for each softening. */
export function logLosses(
  gold: readonly AnyTree[],
  predicted: readonly AnyTree[],
  softenings: readonly number[],
): number[] {
  const all = gold.flatMap((tree, i) => outcomes(tree, predicted[i]));
  return softenings.map((softening) =>
    -sum(all.map(({ confidence, right }) => {
      const p = soften(confidence, softening);
      return Math.log(Math.max(1e-6, right ? p : 1 - p));
    }))
  );
}

/**
 * How often predicted phrases or arcs are right, by their confidence, and how well
 * `treeConfidence` finds wrong trees. Right means the same span or head and the same whole label;
 * punctuation counts.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { parseBrackets, prepareTree, reliability } from "./lib/mod.ts";
 *
 * const gold = parseBrackets("(NP (NN Rain))").map(prepareTree);
 * // A parser gives such trees with { confidence: true }.
 * const phrase = { label: "NP", confidence: 0.75, children: [{ tag: "NN", word: "Rain" }] };
 * equal(reliability(gold, [{ label: "TOP", children: [phrase] }]).error, 0.25);
 * ```
 */
export function reliability(gold: readonly AnyTree[], predicted: readonly AnyTree[]): Reliability {
  requireTrees(gold, "reliability");
  requireTrees(predicted, "reliability");
  requireAligned(
    { name: "gold", words: gold.map(wordsIn) },
    { name: "predicted", words: predicted.map(wordsIn) },
  );
  const byTree = gold.map((tree, i) => outcomes(tree, predicted[i]));
  const all = byTree.flat();
  const bins = Array.from(
    Map.groupBy(all, ({ confidence }) => Math.min(BINS - 1, Math.floor(confidence * BINS)))
      .values(),
    (bin) => ({
      count: bin.length,
      confidence: mean(bin.map(({ confidence }) => confidence)),
      accuracy: mean(bin.map(({ right }) => Number(right))),
    }),
  ).sort((a, b) => a.confidence - b.confidence);
  const gaps = bins.map(({ count, confidence, accuracy }) =>
    count * Math.abs(confidence - accuracy)
  );
  const error = sum(gaps) / (all.length || 1);
  const isWrong = byTree.map((parts, i) =>
    parts.some(({ right }) => !right) || parts.length < partsOf(gold[i]).length
  );
  if (new Set(isWrong).size < 2) return { error, bins };
  const wrongTrees = {
    share: mean(isWrong.map(Number)),
    confidence: auroc(predicted.map((tree) => -treeConfidence(tree)), isWrong),
    length: auroc(gold.map((tree) => wordsIn(tree).length), isWrong),
  };
  return { error, bins, wrongTrees };
}
