/** The rows that `summarise` returns, laid out as a paper would print them. */
import type { RowSummary } from "../experiments/summary.ts";
import { type Column, Mean } from "./cells.ts";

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

/** The columns to show and a caption that explains them, if these columns are a summary's. */
export function asSummary(all: Column[]): { columns: Column[]; caption: string } | undefined {
  if (!all.some(holdsScores)) return;
  const corpora = new Set(all.find(({ name }) => name === "corpus")?.values);
  const hidden = ["seconds", ...corpora.size === 1 ? ["corpus"] : []];
  const columns = all
    .filter(({ name, values }) => !hidden.includes(name) && values.some((value) => value != null))
    .flatMap((column) => holdsScores(column) ? scoreColumns(column) : [column]);
  const spread = columns.some(({ values }) => values.some((value) => value instanceof Mean));
  const where = corpora.size === 1 ? ` on ${[...corpora][0]}` : "";
  const method = spread
    ? ": means over seeds, ± the standard deviation where there are several"
    : "";
  return { columns, caption: `Scores${where}${method}.` };
}
