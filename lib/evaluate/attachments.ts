/** Unlabelled and labelled attachment scores. */
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { described, requireTrees } from "../treebank/arguments.ts";
import { type DependencyTree, formsOf, withoutSubtype, type Word } from "../treebank/dependency.ts";
import { IN_MEMORY, type Origins, requireAligned } from "./alignment.ts";
import {
  band,
  bandName,
  columns,
  type Evaluation,
  scoresOf,
  type Totals,
  WIDTHS,
} from "./counts.ts";

export const PUNCTUATION_RULES = ["keep", "tag", "form"] as const;

/** The defaults are those of UD's official scorer. */
export interface AttachmentRules {
  /** Count punctuation (`keep`), or skip it by its gold `tag` or by its `form`. */
  readonly punctuation?: typeof PUNCTUATION_RULES[number];
  /** Whether nmod:poss differs from nmod. */
  readonly subtypes?: boolean;
}

export const ATTACHMENT_OPTIONS = ["punctuation", "subtypes"] as const;

export type AttachmentEvaluation = Evaluation<{ uas: number; las: number }>;

const PENN_PUNCTUATION = new Set([",", ":", ".", "``", "''"]);

export function punctuationRule(
  rule: AttachmentRules["punctuation"],
  gold: readonly DependencyTree[],
): [name: string, skips: (word: Word) => boolean] {
  if (rule === "keep") return ["punctuation counted", () => false];
  if (rule === "form") return ["punctuation skipped by form", (w) => /^\p{P}+$/u.test(w.form)];
  if (rule !== "tag") {
    throw new ParselabError(`punctuation is "keep", "tag" or "form", and not ${described(rule)}`);
  }
  const byTag: ReturnType<typeof punctuationRule>[] = [
    [
      "punctuation skipped by Penn tag",
      (w) => [w.xpos, w.upos].some((t) => PENN_PUNCTUATION.has(t)),
    ],
    ["punctuation skipped by the tag PUNCT", (w) => w.upos === "PUNCT"],
  ];
  return byTag.find(([, skips]) => gold.some((tree) => tree.words.some(skips))) ??
    ["punctuation counted, as no gold tag marks any", () => false];
}

/** For each gold sentence, what each of its scored words counts for. */
function outcomes(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  { punctuation = "keep", subtypes = false }: AttachmentRules,
): { length: number; attached: boolean; labelled: boolean }[][] {
  const [, skips] = punctuationRule(punctuation, gold);
  const label = ({ deprel }: Word): string => subtypes ? deprel : withoutSubtype(deprel);
  return gold.map((tree, i) =>
    tree.words.flatMap((word, k) => {
      if (word.head === null) {
        throw new ParselabError(`word ${k + 1} of gold sentence ${i + 1} has no head`);
      }
      if (skips(word)) return [];
      const guess = predicted[i].words.at(k);
      const attached = guess?.head === word.head;
      const length = word.head && Math.abs(word.head - k - 1);
      return { length, attached, labelled: attached && label(guess) === label(word) };
    })
  );
}

function tally(
  words: ReturnType<typeof outcomes>[number],
): Record<"words" | "attached" | "labelled", number> {
  const [attached, labelled] = (["attached", "labelled"] as const)
    .map((key) => words.filter((word) => word[key]).length);
  return { words: words.length, attached, labelled };
}

export function scoresByArcLength(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  rules: AttachmentRules,
): Record<string, Totals> {
  const bands = Map.groupBy(outcomes(gold, predicted, rules).flat(), (w) => band(WIDTHS, w.length));
  return Object.fromEntries(
    [...bands].sort(([a], [b]) => a - b).map(([k, words]) => [bandName(WIDTHS, k), tally(words)]),
  );
}

export function scoreListedAttachments(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  { punctuation = "keep", subtypes = false }: AttachmentRules,
  origins: Origins,
): AttachmentEvaluation {
  // UD's scorer disregards spaces inside a form.
  const bare = (form: string): string => form.replace(/\p{Zs}/gu, "").normalize();
  requireAligned(
    { ...origins[0], words: gold.map(formsOf) },
    { ...origins[1], words: predicted.map(formsOf) },
    (a, b) => a === b || bare(a) === bare(b),
    "to score another splitting of the same text, use --conll18 or scoreConll18",
  );
  const [name] = punctuationRule(punctuation, gold);
  const rows = outcomes(gold, predicted, { punctuation, subtypes }).map(tally);
  const counts = columns(rows, "words", "attached", "labelled");
  const rule = `${name}, subtypes ${subtypes ? "counted" : "ignored"}`;
  return { rule, scores: scoresOf(counts, "uas", "las"), counts };
}

/**
 * Scores predicted dependency trees against gold ones over the same words. For trees over other
 * words, as from raw text, there is `scoreConll18`.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { readConll, scoreAttachments } from "./lib/mod.ts";
 *
 * const gold = await readConll("data/sample/dev.conllu");
 * const unlabelled = gold.map((tree) => (
 *   { ...tree, words: tree.words.map((word) => ({ ...word, deprel: "_" })) }
 * ));
 * deepEqual(scoreAttachments(gold, unlabelled, { punctuation: "tag" }).scores, { uas: 100, las: 0 });
 * ```
 */
export function scoreAttachments(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  rules: AttachmentRules = {},
): AttachmentEvaluation {
  requireTrees(gold, "scoreAttachments", "dependency");
  requireTrees(predicted, "scoreAttachments", "dependency");
  checkOptions("scoreAttachments", rules, ATTACHMENT_OPTIONS);
  return scoreListedAttachments(gold, predicted, rules, IN_MEMORY);
}
