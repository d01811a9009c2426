/** The one way to score a parser on gold trees. */
import { type AttachmentRules, scoreAttachments } from "../evaluate/attachments.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import { type AnyTree, wordsIn } from "../evaluate/calibration.ts";
import { scoreConll18 } from "../evaluate/conll18.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { textOf } from "../models/segmenter/scores.ts";
import { writtenText } from "../models/segmenter/written.ts";
import type { Opened } from "../parsing/model.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { withoutAnnotation } from "../treebank/annotation.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import type { Phrase } from "../treebank/tree.ts";
import type { RunSpec } from "./spec.ts";

/** What is counted: labelled brackets, attachments, or UD's eleven measures. */
export type Rule =
  | { readonly brackets: "collins" | "spmrl"; functionTags?: boolean; removeNml?: boolean }
  | { readonly attachments: AttachmentRules }
  | "conll18";

/** By which a run of one treebank is scored. */
export function ruleOf(spec: RunSpec): Rule {
  if (spec.task === "dependency") return { attachments: spec.scoring };
  return { brackets: spec.scoring as "collins" | "spmrl", functionTags: spec.functionTags };
}

/** As a record holds it. */
export function scoreTrees(
  gold: readonly AnyTree[],
  predicted: readonly AnyTree[],
  by: Rule,
): Evaluation {
  if (by === "conll18" || "attachments" in by) {
    const trees = [gold, predicted] as [DependencyTree[], DependencyTree[]];
    return by === "conll18" ? scoreConll18(...trees) : scoreAttachments(...trees, by.attachments);
  }
  const { brackets, ...options } = by;
  const trees = [gold, predicted] as [Phrase[], Phrase[]];
  const { rule, scores, counts } = scoreBrackets(...trees, brackets, options);
  return { rule, scores, counts };
}

/** What a parser gets of gold sentences: the words, those with their multiword tokens, or raw text. */
export type Reading = "words" | "tokens" | "text";

export function parseGold(parser: Opened, gold: readonly AnyTree[], reading: Reading): AnyTree[] {
  const { analyser } = parser;
  if (reading === "text") {
    return analyser.best(splitterOf(parser).split(textOf(writtenText(gold).paragraphs)));
  }
  return analyser.best(gold.map((tree) => ({
    words: wordsIn(tree),
    ...reading === "tokens" && "words" in tree && { tree: withoutAnnotation(tree) },
  })));
}

export function scoreParser(
  parser: Opened,
  gold: readonly AnyTree[],
  by: Rule,
  reading: Reading = "words",
): Evaluation {
  const predicted = parseGold(parser, gold, reading);
  if (by !== "conll18" || reading !== "words") return scoreTrees(gold, predicted, by);
  // Both sides are then aligned by their words, and not by the tokens that spell them.
  return scoreTrees(gold.map((tree) => ({ ...tree, multiwordTokens: [] })), predicted, by);
}
