/** The tables and figures of `05_word_connections`. */
import { BLUE, type Drawing, INK } from "../../display/drawing.ts";
import { type Figure, figure } from "../../display/figure.ts";
import { drawLayers } from "../../display/layers.ts";
import { matrixPlot } from "../../display/matrix.ts";
import { type Table, table } from "../../display/table.ts";
import type { Counts } from "../../evaluate/counts.ts";
import type { Results } from "../../experiments/experiment.ts";
import { range, sum } from "../../support/arrays.ts";
import { nameOf } from "../figures.ts";

export { effectPlot } from "../../display/effects.ts";
export { claims } from "../figures.ts";

export function model(): Promise<Drawing> {
  return drawLayers([
    [["a bag of words", "each is read by its characters into a vector c, with no position"]],
    [["self-attention", "each word takes a weighted mean of the bag's vectors"]],
    [["forward LSTM", "picks the next word"], ["backward LSTM", "picks the word before"]],
  ]);
}

export function attention(words: readonly string[], shares: number[][]): Promise<Figure> {
  return matrixPlot({
    title: "Where each word's attention goes, in percent",
    rows: ["attending word", words],
    columns: ["attended word", words],
    cells: shares.map((row) => row.map((share) => 100 * share)),
    texts: shares.map((row) => row.map((share) => (100 * share).toFixed(0))),
    range: [0, 100],
  });
}

/** In the sentences of `from` to `to` words, if there are any. */
function overlapIn(
  { length, words, linked }: Counts,
  from: number,
  to: number,
): number | undefined {
  const isKept = (_: number, i: number): boolean => from <= length[i] && length[i] <= to;
  const all = sum(words.filter(isKept));
  return all > 0 ? 100 * sum(linked.filter(isKept)) / all : undefined;
}

const BANDS = [
  ["2–9 words", 2, 9],
  ["10–19", 10, 19],
  ["20–29", 20, 29],
  ["30 or more", 30, Infinity],
  ["all", 2, Infinity],
] as const;

export function overlaps({ evaluations, scale }: Results): Promise<Table> {
  const lines = evaluations.map(({ row, record }) => {
    const cells = BANDS.map(([band, from, to]) => [band, overlapIn(record.test.counts, from, to)]);
    return { "connected by": nameOf(row), row, ...Object.fromEntries(cells) };
  });
  const { corpus } = evaluations[0].record.spec;
  return table(lines, `Overlap in percent on ${corpus}, at the ${scale} scale`);
}

export function byLength({ evaluations }: Results): Promise<Figure> {
  const lengths = range(28).map((i) => i + 3);
  const colours = { attention: BLUE, random: "#999", adjacent: "#d9730d" };
  const curves = Object.entries(colours).map(([name, color]) => {
    const { counts } = evaluations.find(({ row }) => row === name)!.record.test;
    const y = lengths.map((n) => overlapIn(counts, n, n) ?? null);
    const line = { color, width: name === "attention" ? 4 : 2 };
    return { name: nameOf(name), mode: "lines", x: lengths, y, line };
  });
  const line = { color: INK, dash: "dash" };
  return figure({
    data: [...curves, {
      name: "published: over this",
      mode: "lines",
      x: [3, 9],
      y: [40, 40],
      line,
    }],
    layout: {
      xaxis: { title: { text: "words in the sentence" } },
      yaxis: { title: { text: "overlap, %" }, rangemode: "tozero" },
      margin: { l: 60, r: 190, t: 20, b: 50 },
    },
  }, "Overlap by sentence length");
}
