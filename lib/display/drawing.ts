/** What tree and arc diagrams share: what can be drawn, which way it reads, and the pen. */
import { ParselabError } from "../support/errors.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import { type Tree, walk } from "../treebank/tree.ts";
import { escapeMarkup } from "./escape.ts";
import { type Displayable, displayable } from "./notebook.ts";
import { pictureFormats, type Savable, savable } from "./save.ts";

/** The most in one drawing. Words and characters are twice what a parser takes in a sentence. */
const LIMITS = { words: 2_000, phrases: 6_000, characters: 100_000 };

function requireWithinLimits(caller: string, sizes: Partial<typeof LIMITS>): void {
  for (const [unit, size] of Object.entries(sizes)) {
    const limit = LIMITS[unit as keyof typeof LIMITS];
    if (size <= limit) continue;
    const [most, given] = [limit, size].map((n) => n.toLocaleString("en"));
    throw new ParselabError(
      `${caller} draws up to ${most} ${unit}, and this tree has ${given}; draw a part of it`,
    );
  }
}

function has(value: unknown, key: string): boolean {
  return typeof value === "object" && value !== null && key in value;
}

const isPhraseTree = (value: unknown): boolean => has(value, "children") || has(value, "word");

/** What was passed in place of a tree, and what to do about it. */
function mistake(value: unknown): string {
  if (Array.isArray(value)) return "a list; pass one of its trees, such as trees[0]";
  if (value instanceof Promise) return "a promise; await it first";
  if (typeof value === "string") {
    return "text; pass a tree from parser.parse(text), parseBrackets(text) or parseConll(text)";
  }
  if (has(value, "words")) return "a dependency tree; use drawArcs";
  if (isPhraseTree(value)) return "a phrase tree; use drawTree";
  if (has(value, "tree")) return "a scored tree; pass its .tree";
  return `${value == null ? value : "something else"}; pass a tree, such as parser.parse(text)[0]`;
}

export function requirePhraseTree(caller: string, tree: Tree): void {
  if (!isPhraseTree(tree)) {
    throw new ParselabError(`${caller} takes a phrase tree, and was given ${mistake(tree)}`);
  }
  const malformed = (): ParselabError =>
    new ParselabError(`${caller} needs each node to be { label, children } or { tag, word }`);
  const sizes = { words: 0, phrases: 0, characters: 0 };
  const count = (unit: "words" | "phrases", ...texts: string[]): void => {
    if (texts.some((text) => typeof text !== "string")) throw malformed();
    sizes[unit]++;
    sizes.characters += texts.at(-1)!.length;
  };
  walk(tree, {
    leaf: ({ tag, word }) => count("words", tag, word),
    enter({ label, children }): void {
      if (!Array.isArray(children) || !children.every(isPhraseTree)) throw malformed();
      count("phrases", label);
    },
  });
  requireWithinLimits(caller, sizes);
}

export function requireDependencyTree(caller: string, tree: DependencyTree): void {
  if (!Array.isArray(tree?.words)) {
    throw new ParselabError(`${caller} takes a dependency tree, and was given ${mistake(tree)}`);
  }
  const n = tree.words.length;
  let characters = 0;
  tree.words.forEach((word, i) => {
    if ([word?.form, word?.upos, word?.deprel].some((text) => typeof text !== "string")) {
      throw new ParselabError(`${caller} needs each word to have a form, upos, head and deprel`);
    }
    const { head, form } = word;
    if (head !== null && !(Number.isInteger(head) && head >= 0 && head <= n)) {
      throw new ParselabError(`${caller}: word ${i + 1} of ${n} has the head ${head}`);
    }
    characters += form.length;
  });
  requireWithinLimits(caller, { words: n, characters });
}

const RIGHT_TO_LEFT =
  /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}\p{sc=Samaritan}\p{sc=Mandaic}\p{sc=Rohg}\p{sc=Phoenician}\p{sc=Armi}]/u;

/**
 * Whether most words are in a script written from the right; at a tie, whether the first is.
 * Numbers, punctuation and the Penn Treebank's names for brackets have no say.
 */
export function readsFromRight(words: readonly string[]): boolean {
  const votes = words.filter((word) => !/^-[LR][RSC]B-$/.test(word))
    .flatMap((word) => word.match(/\p{L}/u)?.[0] ?? [])
    .map((letter) => RIGHT_TO_LEFT.test(letter));
  const lead = 2 * votes.filter(Boolean).length - votes.length;
  return lead === 0 ? votes[0] === true : lead > 0;
}

/** It saves as `.svg` or `.png`. */
export interface Drawing extends Displayable, Savable {
  readonly svg: string;
  readonly width: number;
  readonly height: number;
}

/** It also saves as `.tex`. */
export interface TreeDrawing extends Drawing {
  /** For the forest package, or for arcs tikz-dependency. It shows the tree alone. */
  readonly latex: string;
}

export function withLatex(drawing: Drawing, latex: string): TreeDrawing {
  const formats = pictureFormats(drawing.svg, drawing.bundle["image/png"] as string);
  return { ...drawing, latex, ...savable({ ...formats, ".tex": () => latex }) };
}

export const INK = "#222";
export const BLUE = "#1f5fa8";
export const GREY = "#777";
export const RED = "#c62828";
const AMBER = "#b36200";

/** A label and its colour: red if it is wrong, amber with its confidence if that is under 90%. */
export function marked(label: string, wrong: boolean, confidence = 1): [string, string] {
  const doubted = confidence < 0.9;
  const text = doubted ? `${label} ${Math.floor(100 * confidence)}%` : label;
  return [text, wrong ? RED : doubted ? AMBER : BLUE];
}

export interface Canvas {
  /** The width of a text, in pixels. */
  measure(text: string, size: number): number;
  /** Centred on x, with its baseline at y. A halo hides what lies behind it. */
  text(text: string, x: number, y: number, size: number, colour: string, halo?: boolean): void;
  path(outline: string, colour: string, style?: "dashed" | "filled"): void;
  inset(drawing: Drawing, x: number, y: number): void;
  /** As SVG, and as PNG for viewers that distrust SVG. */
  finish(width: number, height: number, plain: string): Drawing;
}

/** `fromRight` measures every x from the right edge, for a sentence that is read that way. */
export async function canvas(fromRight = false): Promise<Canvas> {
  const { FONT, textWidth, toPng } = await import("./raster.ts");
  const paths: string[] = [];
  const texts: {
    text: string;
    x: number;
    y: number;
    size: number;
    colour: string;
    halo?: boolean;
  }[] = [];
  const round = (numbers: string): string => numbers.replace(/(\.\d)\d+/g, "$1");
  const write = ({ text, x, y, size, colour, halo }: typeof texts[number]): string => {
    const width = textWidth(text, size) + 4;
    const box = `x="${x - width / 2}" y="${y - size}" width="${width}" height="${size + 3}"`;
    const place = round(`x="${x}" y="${y}" font-size="${size}"`);
    // The direction puts a word's own punctuation, such as a final geresh, on its proper side.
    const direction = fromRight && readsFromRight([text]) ? ' direction="rtl"' : "";
    return (halo ? `<rect ${round(box)} fill="white"/>` : "") +
      `<text ${place} fill="${colour}"${direction}>${escapeMarkup(text)}</text>`;
  };
  return {
    measure: textWidth,
    text(text, x, y, size, colour, halo): void {
      texts.push({ text, x, y, size, colour, halo });
    },
    path(outline, colour, style): void {
      const paint = style === "filled" ? `fill="${colour}"` : `fill="none" stroke="${colour}"`;
      const dashes = style === "dashed" ? ' stroke-dasharray="4 3"' : "";
      paths.push(`<path d="${round(outline)}" ${paint}${dashes}/>`);
    },
    inset: ({ svg }, x, y) => void paths.push(`<g transform="translate(${x} ${y})">${svg}</g>`),
    finish(width, height, plain): Drawing {
      const [w, h] = [width, height].map(Math.ceil);
      const lines = fromRight
        ? `<g transform="matrix(-1 0 0 1 ${w} 0)">${paths.join("")}</g>`
        : paths.join("");
      const labels = texts.map((one) => write(fromRight ? { ...one, x: w - one.x } : one));
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${w}" height="${h}" ` +
        `viewBox="0 0 ${w} ${h}" font-family="${FONT}" text-anchor="middle">` +
        `<rect width="100%" height="100%" fill="white"/>${lines}${labels.join("")}</svg>`;
      const png = toPng(svg, w, h);
      const bundle = { "text/plain": plain, "image/svg+xml": svg, "image/png": png };
      return displayable(bundle, {
        svg,
        width: w,
        height: h,
        ...savable(pictureFormats(svg, png)),
      });
    },
  };
}

/** A row of panels wider than this is stacked. */
const PAGE = 1300;

/** Rows of titled drawings as one. */
export async function drawPanels(
  rows: { title: string; drawing: Drawing }[][],
  ifNone: string,
): Promise<Drawing> {
  const pen = await canvas();
  let right = 0;
  let bottom = 0;
  const heading = (text: string, x: number, y: number): number => {
    const width = pen.measure(text, 13) + 24;
    pen.text(text, x + width / 2, y + 18, 13, INK);
    return width;
  };
  if (rows.length === 0) return pen.finish(heading(ifNone, 0, 0), 28, ifNone);
  for (const row of rows) {
    const stacked = row.reduce((width, { drawing }) => width + drawing.width, 0) > PAGE;
    let x = 0;
    let y = bottom;
    for (const { title, drawing } of row) {
      if (stacked) {
        x = 0;
        y = bottom;
      }
      pen.inset(drawing, x, y + 24);
      x += Math.ceil(Math.max(drawing.width, heading(title, x, y)));
      right = Math.max(right, x);
      bottom = Math.max(bottom, y + drawing.height + 36);
    }
  }
  const plain = rows.flat().map(({ title, drawing }) =>
    `${title}\n${drawing.bundle["text/plain"]}`
  );
  return pen.finish(right, bottom, plain.join("\n\n"));
}
