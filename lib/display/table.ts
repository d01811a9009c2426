import type { RowSummary } from "../experiments/summary.ts";
import type { ColumnTable } from "../support/arquero.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { escapeLatex } from "./escape.ts";
import {
  type Column,
  flatten,
  gridOf,
  html,
  latex,
  markdown,
  Mean,
  plain,
  textOf,
} from "./grid.ts";
import { type Displayable, displayable } from "./notebook.ts";
import { type Savable, savable } from "./save.ts";

export interface LatexOptions {
  /** Wraps the `tabular` in a `table` with its `\caption`. It is the default for a summary. */
  readonly float?: boolean;
  /** A `\label` for the float, which it implies. */
  readonly label?: string;
}

/** It saves as `.csv`, `.md` or `.tex`. */
export interface Table extends Displayable, Savable {
  /** The Arquero table, for further queries. */
  readonly data: ColumnTable;
  /** With numbers unrounded. */
  toCSV(): string;
  toMarkdown(): string;
  /** For the booktabs package. It fits the line of an `article`. */
  toLatex(options?: LatexOptions): string;
}

function captioned(tabular: string, caption: string, { float, label }: LatexOptions): string {
  if (label !== undefined && !/^[\p{L}\d:._/+-]+$/u.test(label)) {
    throw new ParselabError(
      `${quote(`${label}`)} cannot be a LaTeX label; try one like tab:results`,
    );
  }
  if (!float && !label) return `${caption && `% ${escapeLatex(caption)}\n`}${tabular}\n`;
  return [
    "\\begin{table}",
    "\\centering",
    tabular,
    `\\caption{${escapeLatex(caption)}}`,
    ...label ? [`\\label{${label}}`] : [],
    "\\end{table}\n",
  ].join("\n");
}

function requireRows(rows: unknown): void {
  if (Array.isArray(rows) && rows.every((row) => row != null)) return;
  let advice = 'pass one like [{ name: "a", score: 1 }]';
  if (rows instanceof Promise) advice = "await this promise first";
  else if (Object(rows).claims) advice = "pass summarise(results) or judge(results)";
  throw new ParselabError(`table takes a list of rows; ${advice}`);
}

/**
 * An Arquero table, or a list of rows, shown and exported whole: Arquero's own HTML and Markdown
 * stop at 100 rows, and leave some text unescaped. A missing value is a dash, and an object gives a
 * column for each key. The rows of `summarise` show as mean ± sd, under a caption that says so.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { table } from "./lib/mod.ts";
 *
 * const shown = await table([{ year: 2019, dev: { F1: 91.234 }, p: 0 }], "One result");
 * assert.match(shown.toMarkdown(), /2019 \| 91.23 \| \\< 0.001/);
 * console.log(shown.toLatex({ label: "tab:result" }));
 * ```
 */
export async function table(rows: ColumnTable | readonly object[], caption = ""): Promise<Table> {
  const aq = await import("../support/arquero.ts");
  const { toCsv } = await import("../support/csv.ts");
  if (!(rows instanceof aq.ColumnTable)) requireRows(rows);
  const data = rows instanceof aq.ColumnTable
    ? rows
    : aq.from([...rows], [...new Set(rows.flatMap(Object.keys))]);
  const columns = data.columnNames().map((name) => ({
    name,
    values: Array.from(data.array(name)),
  }));
  const summary = asSummary(columns);
  const title = caption || (summary?.caption ?? "");
  const grid = gridOf((summary?.columns ?? columns).flatMap((column) => flatten(column)));

  const flat = columns.flatMap((column) => flatten(column));
  const scalar = (value: unknown): unknown =>
    typeof value !== "object" || value === null || value instanceof Date ? value : textOf(value);
  const csvOf = (some: Column[]): string =>
    toCsv(aq.table(new Map(some.map((c) => [c.name, c.values])), some.map(({ name }) => name)));
  const toCSV = (): string => csvOf(flat.map((c) => ({ ...c, values: c.values.map(scalar) })));
  const [head, ...body] = grid.lines;
  const toMarkdown = (): string => markdown(grid, title);
  const toLatex = (options: LatexOptions = {}): string => {
    checkOptions("toLatex", options, ["float", "label"]);
    return captioned(latex(grid), title, { ...options, float: options.float ?? Boolean(summary) });
  };
  return displayable({
    "text/plain": [...title ? [title] : [], ...plain(grid)].join("\n"),
    "text/html": html(grid, title),
    // Exported pages offer the cells, as they are shown, for download.
    "text/csv": csvOf(head.map((name, c) => ({ name, values: body.map((line) => line[c]) }))),
  }, {
    data,
    toCSV,
    toMarkdown,
    toLatex,
    ...savable({ ".csv": toCSV, ".md": toMarkdown, ".tex": toLatex }),
  });
}

type Scored = RowSummary["dev"];

const METRICS = { f1: "F1", uas: "UAS", las: "LAS" };

function isScored(value: unknown): value is Scored {
  return typeof value === "object" && value !== null && "scores" in value && "interval" in value;
}

function holdsScores({ values }: Column): boolean {
  return values.some(isScored) && values.every((value) => value == null || isScored(value));
}

/** A split's F1, or its UAS and LAS. A summary gives the spread of F1 and LAS alone. */
function scoreColumns({ name, values }: Column): Column[] {
  const splits = values as (Scored | undefined)[];
  return Object.entries(METRICS).map(([metric, title]) => ({
    name: `${name} ${title}`,
    values: splits.map((split) => {
      const mean = split?.scores[metric];
      const spread = metric === "uas" ? undefined : split?.spread;
      return mean === undefined || spread === undefined ? mean : new Mean(mean, spread);
    }),
  })).filter(({ values }) => values.some((value) => value !== undefined));
}

/** The columns to show and a caption that explains them, if these are the columns of `summarise`. */
function asSummary(all: Column[]): { columns: Column[]; caption: string } | undefined {
  if (!all.some(holdsScores)) return;
  const corpora = new Set(all.find(({ name }) => name === "corpus")?.values);
  const hidden = ["seconds", ...corpora.size === 1 ? ["corpus"] : []];
  const columns = all
    .filter(({ name, values }) => !hidden.includes(name) && values.some((value) => value != null))
    .flatMap((column) => holdsScores(column) ? scoreColumns(column) : [column]);
  const spread = columns.some(({ values }) => values.some((value) => value instanceof Mean));
  const where = corpora.size === 1 ? ` after training on ${[...corpora][0]}` : "";
  const method = spread
    ? ": means over seeds, ± the standard deviation where there are several"
    : "";
  return { columns, caption: `Scores${where}${method}.` };
}
