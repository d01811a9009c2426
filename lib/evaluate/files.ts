/** Scores a file of predictions against a file of gold trees. */
import { ParselabError } from "../support/errors.ts";
import { parseItems } from "../support/lines.ts";
import { bracketFormat, type LocatedTree } from "../treebank/brackets.ts";
import { conllFormat, requireHeads } from "../treebank/conll.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import { convertAll, prepareAll, reportEmpty, type TreeOptions } from "../treebank/prepare.ts";
import { wordsOf } from "../treebank/tree.ts";
import { type Origins, requireAligned } from "./alignment.ts";
import {
  type AttachmentEvaluation,
  type AttachmentRules,
  scoreListedAttachments,
} from "./attachments.ts";
import type { BracketRules } from "./bracket_rules.ts";
import {
  type BracketEvaluation,
  convertPredictions,
  scoreAsEvalb,
  scoreEverySentence,
} from "./brackets.ts";
import { type Conll18Evaluation, scoreListedConll18 } from "./conll18.ts";

export interface TextFile {
  readonly name: string;
  readonly lines: string[];
}

function originsOf(files: TextFile[], items: (readonly { line: number }[])[]): Origins {
  if (items[0].length === 0) throw new ParselabError(`${files[0].name}: no sentences to score`);
  const [gold, predicted] = files.map(({ name }, i) => (
    { name, lines: items[i].map(({ line }) => line) }
  ));
  return [gold, predicted];
}

/**
 * The predicted sentences as EVALB sees them, one for each of the gold file's lines: a blank line
 * is a failed parse, and trees that share a line are one sentence. Undefined for other layouts.
 */
function byLine(
  gold: readonly LocatedTree[],
  predicted: readonly LocatedTree[],
  lines: number,
): LocatedTree[] | undefined {
  const onLine = Map.groupBy(predicted, ({ line }) => line);
  const lineByLine = gold.every(({ line, lastLine }) => line === lastLine && line <= lines) &&
    new Set(gold.map(({ line }) => line)).size === gold.length &&
    predicted.every(({ line, lastLine }) => line === lastLine);
  if (!lineByLine || gold.filter(({ line }) => onLine.has(line)).length < onLine.size) return;
  return gold.map(({ line }) => {
    const trees = (onLine.get(line) ?? []).map(({ tree }) => tree);
    const tree = trees.length === 1 ? trees[0] : { label: "TOP", children: trees };
    return { tree, line, lastLine: line };
  });
}

function convertedTrees(
  files: [gold: TextFile, predicted: TextFile],
  conventions: TreeOptions["conventions"],
): (readonly LocatedTree[])[] {
  const [written, predicted] = files.map(({ name, lines }) =>
    parseItems(lines, bracketFormat, name)
  );
  const gold = convertAll(written, conventions, files[0].name);
  const [ours, theirs] = [gold, predicted].map((items) => items.map(({ tree }) => tree));
  const converted = convertPredictions(theirs, ours, conventions);
  return [gold, predicted.map((item, i) => ({ ...item, tree: converted[i] }))];
}

export function scoreBracketFiles(
  files: [gold: TextFile, predicted: TextFile],
  rules: BracketRules,
  asEvalb: boolean,
  conventions?: TreeOptions["conventions"],
): BracketEvaluation {
  let [gold, predicted] = convertedTrees(files, conventions);
  if (!asEvalb) {
    const withWords = prepareAll(gold, reportEmpty(files[0].name), rules);
    const guesses = prepareAll(predicted, undefined, rules);
    if (guesses.length === withWords.length) [gold, predicted] = [withWords, guesses];
    else if (predicted.length === withWords.length) gold = withWords;
  }
  if (predicted.length !== gold.length) {
    predicted = byLine(gold, predicted, files[1].lines.length) ?? predicted;
  }
  const origins = originsOf(files, [gold, predicted]);
  const [ours, theirs] = [gold, predicted].map((items) => items.map(({ tree }) => tree));
  if (!asEvalb) return scoreEverySentence(ours, theirs, rules, origins);
  if (ours.length !== theirs.length) {
    requireAligned(
      { ...origins[0], words: ours.map(wordsOf) },
      { ...origins[1], words: theirs.map(wordsOf) },
    );
  }
  return scoreAsEvalb(ours, theirs, rules);
}

function conllTrees(
  files: [gold: TextFile, predicted: TextFile],
): { gold: DependencyTree[]; predicted: DependencyTree[]; origins: Origins } {
  const items = files.map(({ name, lines }) => {
    const sentences = parseItems(lines, conllFormat, name);
    for (const sentence of sentences) requireHeads(sentence, name);
    return sentences;
  });
  const [gold, predicted] = items.map((sentences) => sentences.map(({ tree }) => tree));
  return { gold, predicted, origins: originsOf(files, items) };
}

export function scoreConllFiles(
  files: [gold: TextFile, predicted: TextFile],
  rules: AttachmentRules,
): AttachmentEvaluation {
  const { gold, predicted, origins } = conllTrees(files);
  return scoreListedAttachments(gold, predicted, rules, origins);
}

export function scoreConll18Files(files: [gold: TextFile, predicted: TextFile]): Conll18Evaluation {
  const { gold, predicted, origins } = conllTrees(files);
  return scoreListedConll18(gold, predicted, origins);
}
