/** Constituency trees. Nothing here recurses, so a tree may be nested to any depth. */
import type { Place } from "./sentence.ts";

/** A word that was parsed from running text has its place there. */
export interface Leaf extends Partial<Place> {
  readonly tag: string;
  readonly word: string;
}

export interface Phrase {
  readonly label: string;
  readonly children: readonly Tree[];
  /** The probability that the phrase is right, where a parser was asked for it. */
  readonly confidence?: number;
}

export type Tree = Leaf | Phrase;

/** A phrase over words start … end − 1. */
export interface Bracket extends Omit<Phrase, "children"> {
  readonly start: number;
  readonly end: number;
}

export function isLeaf(tree: Tree): tree is Leaf {
  return "word" in tree;
}

export interface Visitor {
  leaf?(leaf: Leaf): void;
  enter?(phrase: Phrase): void;
  leave?(phrase: Phrase): void;
}

/** Visits a tree in reading order. */
export function walk(tree: Tree, visitor: Visitor): void {
  // The phrases that are open, and how many children of each have been visited.
  const open: Phrase[] = [];
  const visited: number[] = [];
  for (let node: Tree | undefined = tree;;) {
    if (!node) {
      visited.pop();
      const phrase = open.pop()!;
      visitor.leave?.(phrase);
    } else if (isLeaf(node)) visitor.leaf?.(node);
    else {
      visitor.enter?.(node);
      open.push(node);
      visited.push(0);
    }
    const top = open.length - 1;
    if (top < 0) return;
    node = open[top].children[visited[top]];
    visited[top]++;
  }
}

/** Computes a value from the leaves up. */
export function fold<T>(
  tree: Tree,
  ofLeaf: (leaf: Leaf) => T,
  ofPhrase: (phrase: Phrase, children: T[]) => T,
): T {
  const values: T[] = [];
  walk(tree, {
    leaf: (leaf) => values.push(ofLeaf(leaf)),
    leave: (phrase) =>
      values.push(ofPhrase(phrase, values.splice(values.length - phrase.children.length))),
  });
  return values[0];
}

/**
 * The tagged words of a tree, left to right.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { leaves, parseBrackets } from "./lib/mod.ts";
 *
 * const [tree] = parseBrackets("(S (NP (NN Rain)) (VP (VBD fell)))");
 * deepEqual(leaves(tree), [{ tag: "NN", word: "Rain" }, { tag: "VBD", word: "fell" }]);
 * ```
 */
export function leaves(tree: Tree): Leaf[] {
  const found: Leaf[] = [];
  walk(tree, { leaf: (leaf) => found.push(leaf) });
  return found;
}

/**
 * The words of a tree, left to right.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { parseBrackets, wordsOf } from "./lib/mod.ts";
 *
 * const [tree] = parseBrackets("(S (NP (NN Rain)) (VP (VBD fell)))");
 * deepEqual(wordsOf(tree), ["Rain", "fell"]);
 * ```
 */
export function wordsOf(tree: Tree): string[] {
  return leaves(tree).map((leaf) => leaf.word);
}

function doubted<T extends object>(phrase: T, confidence?: number): T {
  return confidence === undefined ? phrase : { ...phrase, confidence };
}

/** Every phrase of a tree as a bracket, parents first. */
export function brackets(tree: Tree): Bracket[] {
  const all: { label: string; start: number; end: number }[] = [];
  const open: typeof all = [];
  let position = 0;
  walk(tree, {
    leaf(): void {
      position++;
    },
    enter({ label, confidence }): void {
      all.push(doubted({ label, start: position, end: position }, confidence));
      open.push(all[all.length - 1]);
    },
    leave(): void {
      open.pop()!.end = position;
    },
  });
  return all;
}

/** The inverse of `brackets`, for nested brackets of which the first covers all the words. */
export function fromBrackets(nested: readonly Bracket[], words: readonly Leaf[]): Phrase {
  // A phrase is made when it ends, from the trees that were finished since it began.
  const finished: Tree[] = [];
  const open: Bracket[] = [];
  const firsts: number[] = [];
  let next = 1;
  for (let position = 0; position < words.length; position++) {
    for (; next < nested.length && nested[next].start === position; next++) {
      open.push(nested[next]);
      firsts.push(finished.length);
    }
    finished.push(words[position]);
    while (open.length > 0 && open[open.length - 1].end <= position + 1) {
      const { label, confidence } = open.pop()!;
      const children = finished.slice(firsts.pop());
      for (let k = 0; k < children.length; k++) finished.pop();
      finished.push(doubted({ label, children }, confidence));
    }
  }
  return { label: nested[0].label, children: finished };
}
