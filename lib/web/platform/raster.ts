/// <reference lib="dom" />
/** In a page, in place of `display/raster.ts`: the browser measures text, and there is no PNG. */

export const FONT = "DejaVu Sans, Verdana, sans-serif";

const context = new OffscreenCanvas(1, 1).getContext("2d")!;

export function textWidth(text: string, size: number): number {
  context.font = `${size}px ${FONT}`;
  return context.measureText(text).width;
}

export function toPng(): string {
  return "";
}
