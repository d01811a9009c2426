/** Trees as the span parser sees them: each span has one label, a whole chain of unary phrases. */
import {
  type Bracket,
  brackets,
  fromBrackets,
  type Leaf,
  type Phrase,
} from "../../treebank/tree.ts";
import type { Span } from "../../decode/cky.ts";

export interface ChainSpan extends Span {
  /** The chain's labels, outermost first, joined by spaces, which no label holds. */
  readonly chain: string;
}

/** The labelled spans of a tree that is rooted in TOP, parents first. TOP itself is none. */
export function collapse(tree: Phrase): ChainSpan[] {
  const spans: ChainSpan[] = [];
  for (const { label, start, end } of brackets(tree).slice(1)) {
    const above = spans.at(-1);
    const unary = above?.start === start && above.end === end;
    spans.push({ start, end, chain: unary ? `${spans.pop()!.chain} ${label}` : label });
  }
  return spans;
}

/** A bracket for each label of each chain. */
export function unchained(spans: readonly ChainSpan[]): Bracket[] {
  const phrases: Bracket[] = [];
  for (const { chain, start, end } of spans) {
    if (!chain.includes(" ")) phrases.push({ label: chain, start, end });
    else for (const label of chain.split(" ")) phrases.push({ label, start, end });
  }
  return phrases;
}

/** The inverse of `collapse`. */
export function expand(spans: readonly ChainSpan[], words: readonly Leaf[]): Phrase {
  return fromBrackets([{ label: "TOP", start: 0, end: words.length }, ...unchained(spans)], words);
}
