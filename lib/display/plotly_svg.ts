/** Runs plotly.js with no browser, in a jsdom window that is taught to measure text. */
// @ts-types="npm:@types/jsdom@21.1.7"
import { JSDOM } from "npm:jsdom@26.1.0";
import { plotlySource } from "./plotly_source.ts";
import { textWidth } from "./raster.ts";

/** The little that is used of a DOM element. */
interface Element {
  readonly tagName: string;
  readonly textContent: string;
  readonly children: Iterable<Element>;
  readonly style?: { fontSize?: string };
  readonly parentElement: Element | null;
  getAttribute(name: string): string | null;
}

function fontSize(element: Element | null): number {
  return element
    ? parseFloat(element.style?.fontSize ?? "") || fontSize(element.parentElement)
    : 12;
}

function textBox(element: Element): { x: number; y: number; width: number; height: number } {
  const size = fontSize(element);
  const lines = [...element.children].filter((child) => child.getAttribute("class") === "line");
  const texts = (lines.length > 0 ? lines : [element]).map(({ textContent }) => textContent);
  const width = Math.max(...texts.map((text) => textWidth(text, size)));
  const share = { middle: 0.5, end: 1 }[element.getAttribute("text-anchor") ?? ""] ?? 0;
  return { x: -share * width, y: -0.93 * size, width, height: size * (1.3 * texts.length - 0.13) };
}

const { window } = new JSDOM("<!doctype html><body></body>", { runScripts: "outside-only" });
Object.assign(window.SVGElement.prototype, {
  getBBox(this: Element): object {
    return textBox(this);
  },
  getComputedTextLength(this: Element): number {
    return textBox(this).width;
  },
  getBoundingClientRect(this: Element): object {
    const empty = { x: 0, y: 0, width: 0, height: 0 };
    const { x, y, width, height } = this.tagName === "svg" ? empty : textBox(this);
    return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
  },
});
Object.assign(window.HTMLCanvasElement.prototype, { getContext: () => null });
Object.assign(window.URL, { createObjectURL: () => "" });
window.eval(plotlySource());

/** The figure as an SVG document. */
export async function plotlySvg(figure: object, width: number, height: number): Promise<string> {
  const { Plotly, JSON: theirs } = window;
  // Plotly checks that objects are plain, which those of another realm are not.
  const url: string = await Plotly.toImage(theirs.parse(JSON.stringify(figure)), {
    ...{ format: "svg", width, height, imageDataOnly: true },
  });
  // The rasteriser takes only unquoted references.
  return url.replace(/url\('(#[^']*)'\)/g, "url($1)");
}
