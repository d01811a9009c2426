import { requireAligned } from "../evaluate/alignment.ts";
import { connectionsOf } from "../evaluate/connections.ts";
import { ParselabError } from "../support/errors.ts";
import { formatConllu } from "../treebank/conll.ts";
import { type DependencyTree, formsOf, type Word } from "../treebank/dependency.ts";
import {
  canvas,
  type Drawing,
  GREY,
  INK,
  marked,
  readsFromRight,
  requireDependencyTree,
  type TreeDrawing,
  withLatex,
} from "./drawing.ts";
import { escapeLatex } from "./escape.ts";

const LEVEL = 24;
const GAP = 22;
const MARGIN = 14;
const SIZE = 14;
const LABEL = 10;

/** Each word's arc is drawn one level above the arcs that it spans or crosses; the root's on top. */
function levelsOf(words: readonly Word[]): number[] {
  const levels = words.map(() => 0);
  const over = words.map(() => 0);
  const length = (d: number): number => Math.abs(words[d].head! - 1 - d);
  const arcs = [...words.keys()].filter((d) => words[d].head).sort((a, b) => length(a) - length(b));
  for (const d of arcs) {
    const from = Math.min(d, words[d].head! - 1);
    const to = from + length(d);
    levels[d] = 1 + Math.max(...over.slice(from, to));
    over.fill(levels[d], from, to);
  }
  const top = 1 + Math.max(0, ...levels);
  return levels.map((level, d) => words[d].head === 0 ? top : level);
}

function latexOf(tree: DependencyTree): string {
  const { words } = tree;
  const fromRight = readsFromRight(formsOf(tree));
  const columns = fromRight ? words.toReversed() : words;
  const column = (id: number): number => fromRight ? words.length + 1 - id : id;
  // The package takes \& for its separator.
  const text = (cell: string): string => escapeLatex(cell).replaceAll("\\&", "\\symbol{38}");
  const line = (key: "form" | "upos"): string =>
    `    ${columns.map((word) => text(word[key])).join(" \\& ")} \\\\`;
  const arcs = words.flatMap(({ head, deprel }, d) => {
    if (head === null) return [];
    const command = head === 0 ? "\\deproot" : `\\depedge{${column(head)}}`;
    return `  ${command}{${column(d + 1)}}{${text(deprel)}}`;
  });
  return [
    "% \\usepackage{tikz-dependency}",
    "\\begin{dependency}",
    "  \\begin{deptext}",
    line("form"),
    line("upos"),
    "  \\end{deptext}",
    ...arcs,
    "\\end{dependency}",
    "",
  ].join("\n");
}

/**
 * A dependency tree as labelled arcs above its words. With `gold`, the gold arcs go below the
 * words, and arcs whose head or label differs are red and dashed. A doubted arc is amber. A
 * sentence in Hebrew, Arabic or the like runs from the right.
 *
 * @param names what the two sides are called
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { drawArcs, readConll } from "./lib/mod.ts";
 *
 * const [tree] = await readConll("data/sample/dev.conllu");
 * const { latex } = await drawArcs(tree);
 * assert.match(latex, /\\deproot/);
 * ```
 */
export async function drawArcs(
  tree: DependencyTree,
  gold?: DependencyTree,
  names: readonly string[] = ["predicted", "gold"],
): Promise<TreeDrawing> {
  requireDependencyTree("drawArcs", tree);
  if (gold) {
    requireDependencyTree("drawArcs, as gold,", gold);
    requireAligned({ name: "gold", words: [formsOf(gold)] }, {
      name: "predicted",
      words: [formsOf(tree)],
    });
  }
  const sides = gold ? [tree.words, gold.words] : [tree.words];
  const differs = (_: number, d: number): boolean =>
    sides.some(({ [d]: w }) => w.head !== sides[0][d].head || w.deprel !== sides[0][d].deprel);
  const drawing = await drawSides(tree, sides, names, differs);
  return withLatex(drawing, latexOf(tree));
}

/**
 * Wang et al.'s Figure 3. Above the words, an arrow comes to each from the other word that it attends
 * to most, red and dashed unless the two share an arc. Below are the tree's arcs.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { drawConnections, readConll } from "./lib/mod.ts";
 *
 * const [tree] = await readConll("data/sample/dev.conllu");
 * // Each word attends to the next. A word orderer's `attention(words)` gives real weights.
 * const attention = tree.words.map((_, i, all) => all.map((_, j) => j === i + 1 ? 1 : 0));
 * assert.match((await drawConnections(tree, attention)).svg, /100%/);
 * ```
 */
export async function drawConnections(
  tree: DependencyTree,
  attention: readonly (readonly number[])[],
): Promise<Drawing> {
  requireDependencyTree("drawConnections", tree);
  const { words } = tree;
  const n = words.length;
  if (attention?.length !== n || attention.some((row) => row?.length !== n)) {
    throw new ParselabError(`the tree has ${n} words, so its attention must be ${n} × ${n}`);
  }
  const attended = words.map((word, i): Word => {
    const [j] = connectionsOf((i, j) => attention[i][j], i, n);
    const arc = j === undefined
      ? { head: null }
      : { head: j + 1, deprel: `${Math.round(100 * attention[i][j])}%` };
    return { ...word, confidence: undefined, ...arc };
  });
  const strays = (side: number, d: number): boolean => {
    const j = attended[d].head;
    return side === 0 && j !== null && words[d].head !== j && words[j - 1].head !== d + 1;
  };
  return await drawSides(tree, [attended, words], ["attended", "arcs"], strays);
}

/** One set of arcs above the tree's words, and any second one below. */
async function drawSides(
  tree: DependencyTree,
  sides: (readonly Word[])[],
  names: readonly string[],
  isWrong: (side: number, d: number) => boolean,
): Promise<Drawing> {
  const pen = await canvas(readsFromRight(formsOf(tree)));
  const both = sides.length > 1;
  const levels = sides.map(levelsOf);
  const heights = levels.map((l) => LEVEL * Math.max(0, ...l) + MARGIN);
  const baseline = heights[0] + SIZE + 4;
  const edges = [heights[0], baseline + 22];

  let right = MARGIN + (both ? 64 : 0);
  const xs = tree.words.map(({ form, upos }, d) => {
    const labels = sides.map((words) =>
      10 + pen.measure(marked(words[d].deprel, false, words[d].confidence)[0], LABEL)
    );
    const width = GAP + Math.max(pen.measure(form, SIZE), pen.measure(upos, LABEL), ...labels);
    const x = right + width / 2;
    right += width;
    pen.text(form, x, baseline, SIZE, INK);
    pen.text(upos, x, baseline + 15, LABEL, GREY);
    return x;
  });

  sides.forEach((words, side) => {
    const edge = edges[side];
    const up = side === 0 ? -1 : 1;
    if (both) pen.text(names[side], 38, edge + up * 16 + 4, LABEL + 1, GREY);
    xs.forEach((x, d) => {
      const { head, deprel, confidence } = words[d];
      const wrong = isWrong(side, d);
      if (head === null) return;
      const [label, colour] = marked(deprel, wrong, confidence);
      const y = edge + up * LEVEL * levels[side][d];
      const towards = Math.sign(d + 1 - head);
      // Higher arcs leave their head nearer its centre, so that arcs from one head do not cross.
      const from = head === 0 ? x : xs[head - 1] + towards * (4 + 10 / levels[side][d]);
      const bend = `M${from} ${edge}V${y - up * 8}Q${from} ${y} ${from + towards * 8} ${y}` +
        `H${x - towards * 8}Q${x} ${y} ${x} ${y - up * 8}`;
      pen.path(`${head === 0 ? `M${x} ${y}` : bend}V${edge}`, colour, wrong ? "dashed" : undefined);
      pen.path(`M${x} ${edge}l-3.5 ${up * 7}h7z`, colour, "filled");
      pen.text(label, (from + x) / 2, y + 3, LABEL, colour, true);
    });
  });
  const height = edges[1] + (heights[1] ?? 4);
  return pen.finish(right + MARGIN, height, formatConllu(tree).trimEnd());
}
