/** Diagrams that explain: a model as boxes, and CKY's chart. */
import { BLUE, canvas, type Drawing, GREY, INK } from "./drawing.ts";

/** What a part is, and a line on what it does. */
export type Box = readonly [name: string, role: string];

/** A phone's width, less the page's margins. */
const WIDTH = 356;
const LINE = 15;
const GAP = 22;

/** @param levels from the bottom up; a level's boxes stand side by side */
export async function drawLayers(levels: readonly (readonly Box[])[]): Promise<Drawing> {
  const page = await canvas();
  const wrap = (text: string, size: number, width: number): string[] => {
    const lines: string[] = [];
    for (const word of text.split(" ")) {
      const fits = lines.length > 0 && page.measure(`${lines.at(-1)} ${word}`, size) <= width;
      lines.push(fits ? `${lines.pop()} ${word}` : word);
    }
    return lines;
  };
  let top = 1;
  for (const [level, boxes] of [...levels.entries()].reverse()) {
    const share = WIDTH / boxes.length;
    const contents = boxes.map(([name, role]) => [
      ...wrap(name, 13, share - 10).map((text) => ({ text, size: 13, colour: INK })),
      ...wrap(role, 11, share - 10).map((text) => ({ text, size: 11, colour: GREY })),
    ]);
    const height = 12 + LINE * Math.max(...contents.map(({ length }) => length));
    for (const [k, lines] of contents.entries()) {
      page.path(`M${k * share + 2} ${top}h${share - 4}v${height}h${4 - share}z`, BLUE);
      for (const [i, { text, size, colour }] of lines.entries()) {
        page.text(text, (k + 0.5) * share, top + 18 + i * LINE, size, colour);
      }
    }
    const bottom = top + height;
    const arrows = level > 0 ? Math.max(boxes.length, levels[level - 1].length) : 0;
    for (let k = 0; k < arrows; k++) {
      const x = (k + 0.5) * WIDTH / arrows;
      page.path(`M${x} ${bottom}v${GAP}`, GREY);
      page.path(`M${x} ${bottom}l4 8h-8z`, GREY, "filled");
    }
    top = bottom + GAP;
  }
  const plain = levels.map((boxes) => boxes.map(([name]) => name).join(" | ")).join(" → ");
  return page.finish(WIDTH, top - GAP + 1, plain);
}

export interface ChartCell {
  /** Empty if the span is best left without a phrase. */
  readonly label: string;
  /** The score of the best tree over the span. */
  readonly total: number;
  /** Where that tree divides it, unless it is one word. */
  readonly split?: number;
}

/** The cell of the span from position i to j is `[i][j]`. */
export type Chart = readonly (readonly (ChartCell | undefined)[])[];

const ROW = 38;

/** The cells of the best tree over a span. */
function cellsUnder(chart: Chart, i: number, j: number): ChartCell[] {
  const cell = chart[i][j];
  if (cell?.split === undefined) return cell ? [cell] : [];
  return [cell, ...cellsUnder(chart, i, cell.split), ...cellsUnder(chart, cell.split, j)];
}

/**
 * A cell for each span, with the single words at the bottom. Cells that are not filled yet are left
 * blank. Once all are, the best tree's are blue.
 */
export async function drawChart(words: readonly string[], chart: Chart): Promise<Drawing> {
  const page = await canvas();
  const n = words.length;
  const column = 16 + Math.max(48, ...words.map((word) => page.measure(word, 14)));
  const chosen = new Set(cellsUnder(chart, 0, n));
  for (let i = 0; i < n; i++) {
    page.text(words[i], (i + 0.5) * column, n * ROW + 18, 14, INK);
    for (let j = i + 1; j <= n; j++) {
      const cell = chart[i][j];
      const x = (i + j) / 2 * column;
      const y = (n - (j - i)) * ROW + 2;
      const colour = cell && chosen.has(cell) ? BLUE : GREY;
      const outline = `M${x - column / 2 + 2} ${y}h${column - 4}v${ROW - 4}h${4 - column}z`;
      page.path(outline, colour, colour === BLUE ? undefined : "dashed");
      if (!cell) continue;
      page.text(cell.label || "∅", x, y + 14, 12, colour);
      page.text(cell.total.toFixed(1), x, y + 29, 11, colour);
    }
  }
  return page.finish(n * column, n * ROW + 28, `A chart of the spans of: ${words.join(" ")}`);
}
