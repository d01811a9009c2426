import { requireAligned } from "../evaluate/alignment.ts";
import { formatTree } from "../treebank/brackets.ts";
import { type Bracket, brackets, fold, type Tree, walk, wordsOf } from "../treebank/tree.ts";
import {
  canvas,
  GREY,
  INK,
  marked,
  readsFromRight,
  RED,
  requirePhraseTree,
  type TreeDrawing,
  withLatex,
} from "./drawing.ts";
import { escapeLatex } from "./escape.ts";

const LEVEL = 36;
const GAP = 14;
const MARGIN = 12;
const SIZE = 13;
/** The width of a phrase with no words. */
const EMPTY = 40;

function latexOf(tree: Tree, fromRight: boolean): string {
  const node = (text: string, ...children: string[]): string =>
    `[${[`{${escapeLatex(text)}}`, ...children].join(" ")}]`;
  const nodes = fold(
    tree,
    ({ tag, word }) => node(tag, node(word)),
    ({ label }, children) => node(label, (fromRight ? children.toReversed() : children).join(" ")),
  );
  return `% \\usepackage{forest}\n\\begin{forest}\n${nodes}\n\\end{forest}\n`;
}

/** For the span of each word and phrase, the span of its parent. A unary chain counts as one. */
function parentsIn(tree: Tree): Map<string, string> {
  const parents = new Map<string, string>();
  let next = 0;
  fold(tree, () => {
    next++;
    return [next - 1, next];
  }, (_, children) => {
    const span = [children[0]?.[0] ?? next, next];
    if (children.length > 1) children.forEach((child) => parents.set(`${child}`, `${span}`));
    return span;
  });
  return parents;
}

/**
 * A constituency tree, with its words on one line and each phrase just above its children. A
 * doubted phrase is amber. With `gold`, a phrase that the gold tree lacks is red, and the line to
 * a word or phrase that hangs elsewhere there is red and dashed. A sentence in Hebrew, Arabic or
 * the like runs from the right.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { drawTree, parseBrackets } from "./lib/mod.ts";
 *
 * const [tree] = parseBrackets("(S (NP (NNS Dogs)) (VP (VBP bark)))");
 * const drawing = await drawTree(tree);
 * assert.match(drawing.svg, />bark</);
 * await drawing.save(`${await Deno.makeTempDir()}/tree.svg`);
 * ```
 */
export async function drawTree(tree: Tree, gold?: Tree): Promise<TreeDrawing> {
  requirePhraseTree("drawTree", tree);
  if (gold) {
    requirePhraseTree("drawTree, as gold,", gold);
    const sides = (name: string, one: Tree) => ({ name, words: [wordsOf(one)] });
    requireAligned(sides("gold", gold), sides("predicted", tree));
  }
  const key = ({ label, start, end }: Bracket): string => `${start} ${end} ${label}`;
  const unmatched = gold && Map.groupBy(brackets(gold), key);
  const parents = parentsIn(gold ?? tree);
  const fromRight = readsFromRight(wordsOf(tree));
  const pen = await canvas(fromRight);
  const levels = fold(tree, () => 0, (_, below) => below.reduce((a, b) => Math.max(a, b), 0) + 1);
  const baseline = (level: number): number => MARGIN + SIZE + (levels - level) * LEVEL;
  // A word's column is wide enough for the labels of the phrases that hold only that word.
  const widths: number[] = [];
  let least = 0;
  walk(tree, {
    enter({ label, children, confidence }): void {
      const width = pen.measure(marked(label, false, confidence)[0], SIZE);
      least = children.length === 1 ? Math.max(least, width) : 0;
    },
    leaf({ tag, word }): void {
      widths.push(GAP + Math.max(least, pen.measure(word, SIZE + 1), pen.measure(tag, SIZE - 2)));
      least = 0;
    },
  });
  let right = MARGIN;
  let next = 0;
  fold(tree, ({ tag, word }) => {
    const x = right + widths[next] / 2;
    right += widths[next];
    next++;
    pen.text(tag, x, baseline(0), SIZE - 2, GREY);
    pen.text(word, x, baseline(0) + 20, SIZE + 1, INK);
    return { x, level: 0, start: next - 1, end: next };
  }, ({ label, confidence }, children) => {
    if (children.length === 0) right += EMPTY;
    const x = children.length > 0 ? (children[0].x + children.at(-1)!.x) / 2 : right - EMPTY / 2;
    const level = children.reduce((top, child) => Math.max(top, child.level), 0) + 1;
    const start = children[0]?.start ?? next;
    const wrong = unmatched && !unmatched.get(key({ label, start, end: next }))?.pop();
    const [text, colour] = marked(label, Boolean(wrong), confidence);
    pen.text(text, x, baseline(level), SIZE, colour);
    for (const child of children) {
      // Down to the next level, then straight down, so that no line crosses another phrase.
      const [bend, end] = [baseline(level - 1) - SIZE, baseline(child.level) - SIZE];
      const line = `M${x} ${baseline(level) + 4}L${child.x} ${bend}V${end}`;
      const parent = children.length > 1 && parents.get(`${child.start},${child.end}`);
      if (parent && parent !== `${start},${next}`) pen.path(line, RED, "dashed");
      else pen.path(line, GREY);
    }
    return { x, level, start, end: next };
  });
  const drawing = pen.finish(right + MARGIN, baseline(0) + 20 + MARGIN, formatTree(tree));
  return withLatex(drawing, latexOf(tree, fromRight));
}
