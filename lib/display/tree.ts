import { formatTree } from "../treebank/brackets.ts";
import { fold, type Tree, walk } from "../treebank/tree.ts";
import { BLUE, canvas, type Drawing, GREY, INK } from "./drawing.ts";

const LEVEL = 36, GAP = 14, MARGIN = 12, SIZE = 13;

/** A constituency tree, with its words on one line and each phrase just above its children. */
export async function drawTree(tree: Tree): Promise<Drawing> {
  const pen = await canvas();
  const levels = fold(tree, () => 0, (_, below) => below.reduce((a, b) => Math.max(a, b), 0) + 1);
  const baseline = (level: number): number => MARGIN + SIZE + (levels - level) * LEVEL;
  // A word's column is wide enough for the labels of the phrases that hold only that word.
  const widths: number[] = [];
  let least = 0;
  walk(tree, {
    enter: ({ label, children }) =>
      least = children.length === 1 ? Math.max(least, pen.measure(label, SIZE)) : 0,
    leaf({ tag, word }): void {
      widths.push(GAP + Math.max(least, pen.measure(word, SIZE + 1), pen.measure(tag, SIZE - 2)));
      least = 0;
    },
  });
  let right = MARGIN, next = 0;
  fold(tree, ({ tag, word }) => {
    const x = right + widths[next] / 2;
    right += widths[next++];
    pen.text(tag, x, baseline(0), SIZE - 2, GREY);
    pen.text(word, x, baseline(0) + 20, SIZE + 1, INK);
    return { x, level: 0 };
  }, ({ label }, children) => {
    const x = children.length > 0 ? (children[0].x + children.at(-1)!.x) / 2 : (right += 40) - 20;
    const level = children.reduce((top, child) => Math.max(top, child.level), 0) + 1;
    pen.text(label, x, baseline(level), SIZE, BLUE);
    for (const child of children) {
      // Down to the next level, then straight down, so that no line crosses another phrase.
      const [bend, end] = [baseline(level - 1) - SIZE, baseline(child.level) - SIZE];
      pen.path(`M${x} ${baseline(level) + 4}L${child.x} ${bend}V${end}`, GREY);
    }
    return { x, level };
  });
  return pen.finish(right + MARGIN, baseline(0) + 20 + MARGIN, formatTree(tree));
}
