/** A model as boxes, with the sentence at the bottom and the answer at the top. */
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
