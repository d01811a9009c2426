/** From trees as treebanks write them to trees as parsers are trained and scored on them. */
import { notify } from "../support/errors.ts";
import { readItems, sourceName } from "../support/lines.ts";
import { checkOptions } from "../support/options.ts";
import { requirePath, requireTree } from "./arguments.ts";
import { bracketFormat, type LocatedTree } from "./brackets.ts";
import { type Conventions, converter } from "./conventions.ts";
import { lemmaFault, refuseTraces, resolveConventions } from "./named_conventions.ts";
import { fold, isLeaf, type Phrase, type Tree } from "./tree.ts";

export const WRAPPERS = new Set(["", "TOP", "ROOT", "S1", "VROOT"]);
/** Leaves that are no words: empty elements and markup. */
const NOT_WORDS = new Set(["-NONE-", "CODE"]);

/** A sentence's identifier or header, which stands beside it under the wrapper. */
function isHeader(tree: Tree): boolean {
  if (isLeaf(tree)) return tree.tag === "ID";
  return tree.label === "META" &&
    tree.children.some((child) => isLeaf(child) && child.tag.startsWith("ID-"));
}

/** NP-SBJ-1 and NP=2 become NP. A label such as -LRB- stays whole. */
function category(label: string): string {
  return /^-.*-$/.test(label) ? label : label.replace(/(?<=.)[-=].*/, "");
}

/** NP-SBJ-1 and NP-SBJ=2 become NP-SBJ. */
export function withoutIndices(label: string): string {
  return label.replace(/(?<=.)(-\d+(?=$|[-=])|=[^-]*)/g, "");
}

/** How to read a treebank's trees. */
export interface TreeOptions {
  /** `penn-historical`, a catalogued corpus's id, a JSON file, or the conventions themselves. */
  readonly conventions?: string | Conventions;
  /** Keep function tags, as in NP-SBJ. Indices still go. */
  readonly functionTags?: boolean;
}
export const TREE_OPTIONS = ["conventions", "functionTags"] as const;

/** `prepareTree`, which can also keep function tags. */
export function prepareTreeWith(
  tree: Tree,
  { functionTags }: Pick<TreeOptions, "functionTags">,
): Phrase {
  const cut = functionTags ? withoutIndices : category;
  let top: readonly Tree[] = [tree];
  for (let only = tree; top.length === 1 && !isLeaf(only) && WRAPPERS.has(only.label);) {
    top = only.children.filter((child) => !isHeader(child));
    only = top[0];
  }
  const children = top.flatMap((child) =>
    fold<Tree[]>(
      child,
      (leaf) => NOT_WORDS.has(leaf.tag) ? [] : [leaf],
      ({ label }, parts) => {
        const children = parts.flat();
        return children.length > 0 ? [{ label: cut(label), children }] : [];
      },
    )
  );
  return { label: "TOP", children };
}

/**
 * Roots a tree in TOP, in place of any wrapper, and removes empty elements, markup, the phrases
 * that this leaves empty, and function tags. A tree with no words becomes a TOP with no children.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { formatTree, parseBrackets, prepareTree } from "./lib/mod.ts";
 *
 * const [tree] = parseBrackets("( (S-IMP (NP-SBJ (-NONE- *)) (VP (VB Go))) )");
 * equal(formatTree(prepareTree(tree)), "(TOP (S (VP (VB Go))))");
 * ```
 */
export function prepareTree(tree: Tree): Phrase {
  requireTree(tree, "prepareTree");
  return prepareTreeWith(tree, {});
}

export interface PreparedTree extends LocatedTree {
  readonly tree: Phrase;
}

/** Prepares trees and leaves out those that have no words, telling `onEmpty` their lines. */
export function prepareAll(
  trees: readonly LocatedTree[],
  onEmpty: (lines: number[]) => void = () => {},
  options: Pick<TreeOptions, "functionTags"> = {},
): PreparedTree[] {
  const prepared = trees.map((item) => ({ ...item, tree: prepareTreeWith(item.tree, options) }));
  const empty = prepared.filter(({ tree }) => tree.children.length === 0);
  if (empty.length > 0) onEmpty(empty.map(({ line }) => line));
  return prepared.filter(({ tree }) => tree.children.length > 0);
}

export function reportEmpty(path: string): (lines: number[]) => void {
  return (lines) =>
    notify(
      `${sourceName(path)}: left out ${lines.length} tree(s) with no words, ` +
        `the first at line ${lines[0]}`,
    );
}

/** One file's trees, rewritten by its conventions. A file that evidently lacks some is refused. */
export function convertAll(
  items: readonly LocatedTree[],
  conventions: TreeOptions["conventions"],
  path: string,
): readonly LocatedTree[] {
  if (conventions === undefined) {
    for (const item of items) refuseTraces(item, sourceName(path));
    const fault = lemmaFault(items, sourceName(path));
    if (fault) throw fault;
    return items;
  }
  const convert = converter(resolveConventions(conventions), items.map(({ tree }) => tree));
  return items.map((item) => ({ ...item, tree: convert(item.tree) }));
}

/**
 * The trees of a file, plain or gzipped, prepared as `prepareTree` describes.
 *
 * @example
 * ```ts
 * import { match } from "node:assert/strict";
 * import { formatTree, readTrees } from "./lib/mod.ts";
 *
 * const options = { conventions: "penn-historical", functionTags: true };
 * const [tree] = await readTrees("data/sample/historical/dev/voyage.psd", options);
 * match(formatTree(tree), /NP-SBJ/);
 * ```
 */
export function readTrees(path: string, options: TreeOptions): Promise<Phrase[]>;
// Last, so that `paths.map(readTrees)` has a type.
export function readTrees(path: string): Promise<Phrase[]>;
export async function readTrees(path: string, options: TreeOptions = {}): Promise<Phrase[]> {
  requirePath(path, "readTrees");
  // `map` passes an index.
  if (typeof options === "number") options = {};
  checkOptions("readTrees", options, TREE_OPTIONS);
  const items = convertAll(await readItems(path, bracketFormat), options.conventions, path);
  return prepareAll(items, reportEmpty(path), options).map(({ tree }) => tree);
}
