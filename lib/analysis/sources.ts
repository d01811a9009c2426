/** Gold trees and predictions, from wherever a user has them. */
import { type AnyTree, wordsIn } from "../evaluate/calibration.ts";
import { convertGold, convertPredictions } from "../evaluate/brackets.ts";
import { namesModel } from "../parsing/locate.ts";
import type { Parser } from "../parsing/parser.ts";
import { ParselabError } from "../support/errors.ts";
import { parseItems, readLines } from "../support/lines.ts";
import { userPath } from "../support/paths.ts";
import { requireTrees } from "../treebank/arguments.ts";
import { bracketFormat } from "../treebank/brackets.ts";
import { conllFormat, requireHeads } from "../treebank/conll.ts";
import {
  convertAll,
  prepareAll,
  prepareTreeWith,
  reportEmpty,
  type TreeOptions,
} from "../treebank/prepare.ts";
import { isConll, refuseForeign } from "../treebank/recognise.ts";
import type { Phrase, Tree } from "../treebank/tree.ts";

/** Trees, a parser, or the name of a file of trees or of a model. */
export type System = readonly AnyTree[] | Parser | string;

export interface Listed {
  readonly name: string;
  readonly trees: readonly AnyTree[];
  readonly lines?: number[];
}

function arePhrases(trees: readonly AnyTree[]): trees is readonly Phrase[] {
  return trees.every((tree) => !("words" in tree));
}

function located(name: string, items: readonly { tree: AnyTree; line: number }[]): Listed {
  return { name, trees: items.map(({ tree }) => tree), lines: items.map(({ line }) => line) };
}

/** @param gold for predictions, the gold trees; with as many, an empty tree is a failed parse */
async function listedFile(path: string, options: TreeOptions, gold?: Listed): Promise<Listed> {
  const lines = await readLines(userPath(path));
  refuseForeign(lines, path);
  if (isConll(lines)) {
    const sentences = parseItems(lines, conllFormat, path);
    for (const sentence of sentences) requireHeads(sentence, path);
    return located(path, sentences);
  }
  const written = parseItems(lines, bracketFormat, path);
  if (!gold) {
    const converted = convertAll(written, options.conventions, path);
    return located(path, prepareAll(converted, reportEmpty(path), options));
  }
  const trees = preparedPredictions(written.map(({ tree }) => tree), options, gold);
  const items = written.map((item, i) => ({ ...item, tree: trees[i] }));
  const isWhole = items.length === gold.trees.length;
  return located(path, isWhole ? items : prepareAll(items, reportEmpty(path), options));
}

function preparedPredictions(trees: readonly Tree[], options: TreeOptions, gold: Listed): Phrase[] {
  const goldPhrases = arePhrases(gold.trees) ? gold.trees : [];
  return convertPredictions(trees, goldPhrases, options.conventions)
    .map((tree) => prepareTreeWith(tree, options));
}

/** Trees, or a file of them, as they are scored: gold ones, or predictions for `gold`. */
export async function listed(
  source: readonly AnyTree[] | string,
  name: string,
  options: TreeOptions,
  gold?: Listed,
): Promise<Listed> {
  if (typeof source === "string") return await listedFile(source, options, gold);
  requireTrees(source, `compare (for ${name})`);
  if (!arePhrases(source)) return { name, trees: source };
  if (gold) return { name, trees: preparedPredictions(source, options, gold) };
  const converted = convertGold(source, options.conventions);
  return { name, trees: converted.map((tree) => prepareTreeWith(tree, options)) };
}

async function predictions(
  system: System,
  name: string,
  gold: Listed,
  options: TreeOptions,
): Promise<Listed> {
  const words = (): string[][] => gold.trees.map(wordsIn);
  if (typeof system === "object" && system !== null && "parse" in system) {
    return { name, trees: system.parse(words()) };
  }
  if (typeof system !== "string" || !namesModel(system)) {
    return await listed(system, name, options, gold);
  }
  using model = await (await import("../parsing/named.ts")).openModel(system);
  return { name, trees: model.in().analyser.best(words().map((words) => ({ words }))) };
}

/** A system's trees for the gold sentences. A parser is given their words alone. */
export async function predictionsOf(
  system: System,
  name: string,
  gold: Listed,
  options: TreeOptions,
): Promise<Listed> {
  const predicted = await predictions(system, name, gold, options);
  const kind = (tree: AnyTree): string => "words" in tree ? "dependencies" : "phrases";
  const odd = predicted.trees.find((tree) => kind(tree) !== kind(gold.trees[0]));
  if (!odd) return predicted;
  throw new ParselabError(
    `${predicted.name} gives ${kind(odd)}, and ${gold.name} holds ${kind(gold.trees[0])}`,
  );
}
