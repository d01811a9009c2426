/** From trees as treebanks write them to trees as parsers are trained and scored on them. */
import { notify } from "../support/errors.ts";
import { readItems, sourceName } from "../support/lines.ts";
import { bracketFormat, type LocatedTree } from "./brackets.ts";
import { fold, isLeaf, type Phrase, type Tree } from "./tree.ts";

const WRAPPERS = new Set(["", "TOP", "ROOT", "S1", "VROOT"]);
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

/**
 * Roots a tree in TOP, in place of any wrapper, and removes empty elements, markup, the phrases
 * that this leaves empty, and function tags. A tree with no words becomes a TOP with no children.
 */
export function prepareTree(tree: Tree): Phrase {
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
        return children.length > 0 ? [{ label: category(label), children }] : [];
      },
    )
  );
  return { label: "TOP", children };
}

export interface PreparedTree extends LocatedTree {
  readonly tree: Phrase;
}

/** Prepares trees and leaves out those that have no words, telling `onEmpty` their lines. */
export function prepareAll(
  trees: readonly LocatedTree[],
  onEmpty: (lines: number[]) => void = () => {},
): PreparedTree[] {
  const prepared = trees.map((located) => ({ ...located, tree: prepareTree(located.tree) }));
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

/** The trees of a file, plain or gzipped, prepared as `prepareTree` describes. */
export async function readTrees(path: string): Promise<Phrase[]> {
  return prepareAll(await readItems(path, bracketFormat), reportEmpty(path)).map(({ tree }) =>
    tree
  );
}
