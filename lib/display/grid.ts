/** A table's values as the text that is shown, and that text in each format. */
import { sum } from "../support/arrays.ts";
import { escapeLatex, escapeMarkdown, escapeMarkup } from "./escape.ts";

export interface Column {
  readonly name: string;
  readonly values: readonly unknown[];
}

/** A mean over seeds, which is shown with its standard deviation. */
export class Mean {
  constructor(readonly mean: number, readonly spread: number) {}
}

/** Objects are opened into columns down to this depth, which ends one that holds itself. */
const DEPTH = 4;

function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** A column of objects as a column for each of their keys: `{ dev: { f1 } }` gives "dev f1". */
export function flatten({ name, values }: Column, depth = 0): Column[] {
  if (!values.some(isRecord) || depth === DEPTH) return [{ name, values }];
  const keys = [...new Set(values.filter(isRecord).flatMap(Object.keys))];
  const inner = keys.flatMap((key) => {
    const members = values.map((value) => isRecord(value) ? value[key] : undefined);
    return flatten({ name: `${name} ${key}`, values: members }, depth + 1);
  });
  const others = values.map((value) => isRecord(value) ? undefined : value);
  const hasOthers = keys.length === 0 || others.some((value) => value != null);
  return hasOthers ? [{ name, values: others }, ...inner] : inner;
}

/** One format for all of a column's numbers, but for those that it would turn into zero. */
function numberFormat(numbers: number[]): (x: number) => string {
  const small = numbers.every((x) => Math.abs(x) < 0.1 || x === 1);
  const digits = numbers.every(Number.isInteger) ? 0 : small ? 4 : 2;
  const usual = new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "negative",
    useGrouping: "min2", // From five digits, so that a year has no comma.
  });
  return (x) => {
    const vanishes = x !== 0 && Math.abs(x) < 0.5 * 10 ** -digits;
    return vanishes ? `${Number(x.toPrecision(2))}` : usual.format(x);
  };
}

const P_VALUE = /(^|[\s_])p($|[\s_-]?[vV]al(ue)?$|\s\()/;

/** A bootstrap in which no draw went the other way gives 0, which says only that p is small. */
const formatP = (p: number): string => p < 0.001 ? "< 0.001" : p.toFixed(4);

function numbersIn(value: unknown): number[] {
  if (value instanceof Mean) return [value.mean, value.spread];
  return [value].flat().filter((x) => typeof x === "number");
}

/** Any value on one line. `number` formats the numbers in it. */
export function textOf(value: unknown, number: (x: number) => string = String): string {
  if (typeof value === "number") return number(value);
  if (value instanceof Mean) return `${number(value.mean)} ± ${number(value.spread)}`;
  if (Array.isArray(value)) return value.map((item) => textOf(item, number)).join(", ");
  const text = isRecord(value) ? "[object Object]" : `${value ?? "–"}`;
  if (typeof value === "string" || !text.startsWith("[object ")) return text;
  return Deno.inspect(value, { breakLength: Infinity, compact: true });
}

function formatColumn({ name, values }: Column): { cells: string[]; numeric: boolean } {
  const numbers = values.flatMap(numbersIn);
  const isP = P_VALUE.test(name) && numbers.every((x) => x >= 0 && x <= 1);
  const format = isP ? formatP : numberFormat(numbers);
  return { cells: values.map((value) => textOf(value, format)), numeric: numbers.length > 0 };
}

/** The cells as text, the header first, and which columns hold numbers. */
export interface Grid {
  readonly lines: string[][];
  readonly numeric: boolean[];
}

export function gridOf(shown: Column[]): Grid {
  const columns = shown.map((column) => {
    const { cells, numeric } = formatColumn(column);
    return { cells: [column.name, ...cells], numeric };
  });
  return {
    lines: (columns[0]?.cells ?? [""]).map((_, i) => columns.map(({ cells }) => cells[i])),
    numeric: columns.map(({ numeric }) => numeric),
  };
}

export function plain({ lines, numeric }: Grid): string[] {
  const widths = numeric.map((_, c) => lines.reduce((most, l) => Math.max(most, l[c].length), 0));
  return lines.map((line) =>
    line.map((cell, c) => cell[numeric[c] ? "padStart" : "padEnd"](widths[c])).join("  ").trimEnd()
  );
}

export function html({ lines, numeric }: Grid, caption: string): string {
  const [head, ...body] = lines.map((line, i) => {
    const tag = i === 0 ? "th" : "td";
    const cells = line.map((cell, c) =>
      `<${tag} style="text-align:${numeric[c] ? "right" : "left"}">${escapeMarkup(cell)}</${tag}>`
    );
    return `<tr>${cells.join("")}</tr>`;
  });
  return `<div class="tex2jax_ignore mathjax_ignore"><p>${escapeMarkup(caption)}</p>` +
    `<table style="margin-left:0"><thead>${head}</thead><tbody>${
      body.join("")
    }</tbody></table></div>`;
}

export function markdown({ lines, numeric }: Grid, caption: string): string {
  const [head, ...body] = lines.map((line) => line.map(escapeMarkdown));
  const rows = [head, numeric.map((right) => right ? "--:" : "---"), ...body];
  return (caption && `${escapeMarkdown(caption.trim())}\n\n`) +
    rows.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

/** An article's line in ems of its type, from 10 to 12 points, less a paragraph's indent. */
const ARTICLE = 31;
/** The same in `\footnotesize`, with no indent. */
const ARTICLE_SMALL = 38.5;
/** In a table that is too wide, a text is broken into lines of so many ems. */
const TEXT_COLUMN = 13;

const LETTER_WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[ijl.,:;'!]/, 0.29],
  [/[ frst()-]/, 0.4],
  [/[\dacegoz/*–]/, 0.515],
  [/[a-ln-vxy]/, 0.57],
  [/[A-LN-VX-Z±+<=w]/, 0.8],
];

/** In ems of Computer Modern, and rather over than under. */
function widthOf(text: string): number {
  const widths = Array.from(text, (c) => LETTER_WIDTHS.find(([kind]) => kind.test(c))?.[1] ?? 1.05);
  return sum(widths);
}

const widest = (texts: string[]): number =>
  texts.reduce((most, t) => Math.max(most, widthOf(t)), 0);

/** The columns `chosen`. A cell that is wider than its column's width is set in several lines. */
function tabular({ lines, numeric }: Grid, chosen: number[], widths: number[]): string {
  const [head, ...body] = lines.map((line, i) => {
    const cells = chosen.map((c) => {
      const text = escapeLatex(line[c]);
      if (widthOf(line[c]) <= widths[c]) return text;
      const box = `\\parbox[${i === 0 ? "b" : "t"}]{${widths[c].toFixed(2)}em}`;
      return `${box}{\\ragged${numeric[c] ? "left" : "right"} ${text}\\strut}`;
    });
    return `${cells.join(" & ")} \\\\`;
  });
  return [
    `\\begin{tabular}{${chosen.map((c) => numeric[c] ? "r" : "l").join("")}}`,
    "\\toprule",
    head,
    "\\midrule",
    ...body,
    "\\bottomrule",
    "\\end{tabular}",
  ].join("\n");
}

/**
 * LaTeX that fits an article's line, with no package but booktabs. A wide table is set in small
 * type, with its headings and texts broken into lines. Columns that are still left over go below,
 * beside the first again.
 */
export function latex(grid: Grid): string {
  const columns = grid.numeric.map((_, c) => grid.lines.map((line) => line[c]));
  const natural = columns.map(widest);
  const all = [...columns.keys()];
  if (sum(natural) + 1.2 * all.length <= ARTICLE) return tabular(grid, all, natural);

  const widths = columns.map(([name, ...cells], c) => {
    const words = [name, ...cells].flatMap((cell) => cell.split(" "));
    return Math.max(
      widest(words),
      Math.min(widest(cells), grid.numeric[c] ? Infinity : TEXT_COLUMN),
    );
  });
  const panels = [[0]];
  for (const c of all.slice(1)) {
    const last = panels.at(-1)!;
    const fits = sum([...last, c].map((k) => widths[k] + 0.7)) <= ARTICLE_SMALL;
    if (fits || last.length === 1) last.push(c);
    else panels.push([0, c]);
  }
  const set = panels.map((chosen) => `\\noindent\n${tabular(grid, chosen, widths)}`);
  return `{\\footnotesize\\setlength{\\tabcolsep}{0.35em}\n${set.join("\n\\par\\medskip")}\n\\par}`;
}
