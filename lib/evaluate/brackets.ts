/** Labelled bracket scores, in two modes: one that scores every sentence, and EVALB's. */
import { sum } from "../support/arrays.ts";
import { checkOptions } from "../support/options.ts";
import { requireTrees } from "../treebank/arguments.ts";
import { converter } from "../treebank/conventions.ts";
import { resolveConventions } from "../treebank/named_conventions.ts";
import { prepareTree, prepareTreeWith, type TreeOptions } from "../treebank/prepare.ts";
import { fold, type Tree, wordsOf } from "../treebank/tree.ts";
import { IN_MEMORY, type Origins, requireAligned } from "./alignment.ts";
import {
  asPrediction,
  type BracketCounts,
  compareSides,
  equal,
  keptLeaves,
  type Side,
  sideOf,
} from "./bracket_match.ts";
import {
  BRACKET_OPTIONS,
  type BRACKET_RULES,
  type BracketOptions,
  type BracketRules,
  chooseRules,
} from "./bracket_rules.ts";
import { columns, type Evaluation, percent, scoresOf } from "./counts.ts";

export interface SentenceScore extends BracketCounts {
  /** Words, punctuation included, for the length cut-off. */
  readonly length: number;
  /**
   * `failed`: no predicted tree, so all gold brackets are missed. The rest are EVALB's, and leave
   * the totals: `error` (other words), `skip` (no words) and `voided` (another length, which the
   * SPMRL scorer calls a complete match of no brackets).
   */
  readonly status: "scored" | "failed" | "error" | "skip" | "voided";
}

export interface BracketEvaluation
  extends Evaluation<{ f1: number; precision: number; recall: number }> {
  readonly sentences: readonly SentenceScore[];
}

const NOTHING = { matched: 0, gold: 0, predicted: 0, crossing: 0, words: 0, correctTags: 0 };

function evaluation(sentences: SentenceScore[], rule: string): BracketEvaluation {
  const counts = columns(sentences, "matched", "gold", "predicted");
  return { rule, scores: scoresOf(counts, "f1", "precision", "recall"), counts, sentences };
}

function withoutEmptyElements(tree: Tree, rules: BracketRules): Tree {
  const empty = rules.notWords.filter((tag) => tag !== "-NONE-" && rules.deleted.includes(tag));
  if (empty.length === 0) return prepareTreeWith(tree, rules);
  const marked = fold<Tree>(
    tree,
    (leaf) => empty.includes(leaf.tag) ? { ...leaf, tag: "-NONE-" } : leaf,
    ({ label }, children) => ({ label, children }),
  );
  return prepareTreeWith(marked, rules);
}

/** Trees as the score of every sentence sees them. */
export function sidesOf(trees: readonly Tree[], rules: BracketRules): Side[] {
  return trees.map((tree) => {
    const side = sideOf(withoutEmptyElements(tree, rules), rules);
    return { ...side, brackets: side.brackets.slice(1) }; // The root is never scored.
  });
}

type SidePair = [gold: Side, predicted: Side];

/** Each sentence's two sides. The gold tags say what is punctuation, so no wrong tag can hide one. */
export function alignSides(
  gold: readonly Side[],
  predicted: readonly Side[],
  rules: BracketRules,
  origins: Origins,
): SidePair[] {
  const words = (sides: readonly Side[]): string[][] =>
    sides.map((side) => side.leaves.map(({ word }) => word));
  requireAligned(
    { ...origins[0], words: words(gold) },
    { ...origins[1], words: words(predicted) },
    (a, b) => a === b || equal(a.normalize(), b.normalize(), rules.equalWords),
  );
  return gold.map((side, i) => {
    const kept = predicted[i].leaves.length > 0 ? side.kept : [];
    return [side, { ...asPrediction(predicted[i], rules), kept }];
  });
}

export function scoreSides(pairs: readonly SidePair[], rules: BracketRules): BracketEvaluation {
  const sentences = pairs.map(([side, theirs]): SentenceScore => {
    const failed = theirs.leaves.length < side.leaves.length;
    const counts = compareSides(side, theirs, rules);
    const length = side.leaves.filter(({ tag }) => !rules.notWords.includes(tag)).length;
    return { ...counts, length, status: failed ? "failed" : "scored" };
  });
  return evaluation(sentences, rules.name);
}

export function scoreEverySentence(
  gold: readonly Tree[],
  predicted: readonly Tree[],
  rules: BracketRules,
  origins: Origins,
): BracketEvaluation {
  const pairs = alignSides(sidesOf(gold, rules), sidesOf(predicted, rules), rules, origins);
  return scoreSides(pairs, rules);
}

export function convertGold(
  gold: readonly Tree[],
  conventions: TreeOptions["conventions"],
): readonly Tree[] {
  if (conventions === undefined) return gold;
  return gold.map(converter(resolveConventions(conventions), gold));
}

/**
 * Predictions may be written as the treebank is, or by a parser, over the converted words. Words
 * are not converted twice: a parser's tag on a real 0 must not make an empty element of it.
 */
export function convertPredictions(
  predicted: readonly Tree[],
  convertedGold: readonly Tree[],
  given: TreeOptions["conventions"],
): readonly Tree[] {
  if (given === undefined) return predicted;
  const conventions = resolveConventions(given);
  const sentence = (tree: Tree): string => wordsOf(prepareTree(tree)).join(" ").normalize();
  const known = new Set(["", ...convertedGold.map(sentence)]);
  const hasGoldWords = predicted.every((tree) => known.has(sentence(tree)));
  const { labels, unwrap } = conventions;
  return predicted.map(converter(hasGoldWords ? { labels, unwrap } : conventions, predicted));
}

type GivenRules = BracketRules | keyof typeof BRACKET_RULES;
type OptionsWithRules = BracketOptions & { readonly rules?: GivenRules; readonly deleted?: never };

function areOptions(given: GivenRules | OptionsWithRules): given is OptionsWithRules {
  return given?.constructor === Object && !Object.hasOwn(given as object, "deleted");
}

/**
 * Scores predicted trees against gold ones. Every sentence counts: punctuation is removed by the
 * gold tags, the root wrapper is never scored, and trees over other words are an error. The options
 * may come in place of the rules, which are then `collins`.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { parseBrackets, scoreBrackets } from "./lib/mod.ts";
 *
 * const gold = parseBrackets("(IP (NP-SBJ (N Cats)) (VBP chase) (NP-OB1 (N mice)))");
 * const swapped = parseBrackets("(IP (NP-OB1 (N Cats)) (VBP chase) (NP-SBJ (N mice)))");
 * equal(scoreBrackets(gold, swapped).scores.f1, 100);
 * equal(scoreBrackets(gold, swapped, "collins", { functionTags: true }).scores.f1, 100 / 3);
 * ```
 */
export function scoreBrackets(
  gold: readonly Tree[],
  predicted: readonly Tree[],
  rules: GivenRules | OptionsWithRules = "collins",
  options: BracketOptions = {},
): BracketEvaluation {
  requireTrees(gold, "scoreBrackets", "constituency");
  requireTrees(predicted, "scoreBrackets", "constituency");
  if (areOptions(rules)) {
    const { rules: named = "collins", ...rest } = rules;
    return scoreBrackets(gold, predicted, named, { ...rest, ...options });
  }
  checkOptions("scoreBrackets", options, BRACKET_OPTIONS);
  const chosen = chooseRules(rules, options);
  const ours = convertGold(gold, options.conventions);
  const theirs = convertPredictions(predicted, ours, options.conventions);
  return scoreEverySentence(ours, theirs, chosen, IN_MEMORY);
}

/** Puts back a quote mark that one side's tag removed and the other's kept (QUOTE_LABEL). */
function restoreQuotes(sides: Side[], rules: BracketRules): void {
  const at = [0, 0];
  const inside = (s: number): boolean => at[s] < sides[s].leaves.length;
  const isQuote = (s: number): boolean => {
    const { tag, word } = sides[s].leaves[at[s]];
    return rules.quoteTags.includes(tag) && ["'", '"', "/"].includes(word);
  };
  while (inside(0) && inside(1)) {
    const removed = [0, 1].filter((s) => !sides[s].kept[at[s]]);
    if (removed.length === 1 && isQuote(0) && isQuote(1)) {
      sides[removed[0]].kept[at[removed[0]]] = true;
    } else if (removed.length === 0) {
      at[0]++;
      at[1]++;
    } else {
      // A removed quote waits while the other side passes what else it removed.
      const others = removed.filter((s) => !isQuote(s));
      for (const s of others.length > 0 ? others : removed) at[s]++;
    }
  }
}

/** Scores as EVALB, or the SPMRL scorer, does: each side loses words by its own tags. */
export function scoreAsEvalb(
  gold: readonly Tree[],
  predicted: readonly Tree[],
  rules: BracketRules,
): BracketEvaluation {
  const sentences = gold.map((tree, i): SentenceScore => {
    const sides = [sideOf(tree, rules), asPrediction(sideOf(predicted[i], rules), rules)];
    const length = sides[0].leaves.filter(({ tag }) => !rules.notWords.includes(tag)).length;
    const dropped = (status: SentenceScore["status"]): SentenceScore => (
      { ...NOTHING, length, status }
    );
    let [ours, theirs] = sides.map(keptLeaves);
    if (theirs.length === 0) return dropped("skip");
    if (ours.length !== theirs.length) {
      restoreQuotes(sides, rules);
      [ours, theirs] = sides.map(keptLeaves);
    }
    if (ours.length !== theirs.length) {
      return dropped(rules.scorer === "spmrl" ? "voided" : "error");
    }
    if (ours.some(({ word }, k) => !equal(word, theirs[k].word, rules.equalWords))) {
      return dropped("error");
    }
    return { ...compareSides(sides[0], sides[1], rules), length, status: "scored" };
  });
  return evaluation(
    sentences,
    `${rules.name}, as ${rules.scorer === "spmrl" ? "the SPMRL scorer" : "EVALB"}`,
  );
}

/** The figures of EVALB's summary. `dropped` counts the sentences that left the bracket totals. */
export function summarise(sentences: readonly SentenceScore[]): Record<string, number> {
  const count = (...statuses: string[]): number =>
    sentences.filter(({ status }) => statuses.includes(status)).length;
  const valid = sentences.filter(({ status }) => status !== "error" && status !== "skip");
  const share = (test: (sentence: SentenceScore) => boolean): number =>
    percent(valid.filter(test).length, valid.length);
  const total = (key: keyof BracketCounts): number => sum(valid.map((sentence) => sentence[key]));
  return {
    ...evaluation(valid, "").scores,
    sentences: sentences.length,
    dropped: count("error", "skip", "voided"),
    errors: count("error"),
    skipped: count("skip"),
    failed: count("failed"),
    matched: total("matched"),
    gold: total("gold"),
    predicted: total("predicted"),
    completeMatch: share((s) =>
      s.status !== "failed" && s.matched === Math.max(s.gold, s.predicted)
    ),
    averageCrossing: total("crossing") / (valid.length || 1),
    noCrossing: share((s) => s.crossing === 0),
    twoOrLessCrossing: share((s) => s.crossing <= 2),
    taggingAccuracy: percent(total("correctTags"), total("words")),
  };
}
