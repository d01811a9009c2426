/** What tree and arc diagrams share. */
import { type Displayable, displayable, escapeMarkup } from "./notebook.ts";

export interface Drawing extends Displayable {
  readonly svg: string;
}

export const INK = "#222", BLUE = "#1f5fa8", GREY = "#777", RED = "#c62828";

export interface Canvas {
  /** The width of a text, in pixels. */
  measure(text: string, size: number): number;
  /** Centred on x, with its baseline at y. A halo hides what lies behind it. */
  text(text: string, x: number, y: number, size: number, colour: string, halo?: boolean): void;
  path(outline: string, colour: string, style?: "dashed" | "filled"): void;
  /** As SVG, and as PNG for viewers that distrust SVG. */
  finish(width: number, height: number, plain: string): Drawing;
}

export async function canvas(): Promise<Canvas> {
  const { FONT, textWidth, toPng } = await import("./raster.ts");
  const paths: string[] = [], texts: string[] = [];
  const round = (numbers: string): string => numbers.replace(/(\.\d)\d+/g, "$1");
  return {
    measure: textWidth,
    text(text, x, y, size, colour, halo): void {
      const width = textWidth(text, size) + 4;
      if (halo) {
        const box = `x="${x - width / 2}" y="${y - size}" width="${width}" height="${size + 3}"`;
        texts.push(`<rect ${round(box)} fill="white"/>`);
      }
      const place = round(`x="${x}" y="${y}" font-size="${size}"`);
      texts.push(`<text ${place} fill="${colour}">${escapeMarkup(text)}</text>`);
    },
    path(outline, colour, style): void {
      const paint = style === "filled" ? `fill="${colour}"` : `fill="none" stroke="${colour}"`;
      const dashes = style === "dashed" ? ' stroke-dasharray="4 3"' : "";
      paths.push(`<path d="${round(outline)}" ${paint}${dashes}/>`);
    },
    finish(width, height, plain): Drawing {
      const [w, h] = [width, height].map(Math.ceil);
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${w}" height="${h}" ` +
        `viewBox="0 0 ${w} ${h}" font-family="${FONT}" text-anchor="middle">` +
        `<rect width="100%" height="100%" fill="white"/>${paths.join("")}${texts.join("")}</svg>`;
      const bundle = { "text/plain": plain, "image/svg+xml": svg, "image/png": toPng(svg, w, h) };
      return displayable(bundle, { svg });
    },
  };
}
