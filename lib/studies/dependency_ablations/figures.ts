/** The tables and figures of `04_dependency_ablations`. */
import type { Drawing } from "../../display/drawing.ts";
import type { Figure } from "../../display/figure.ts";
import { drawLayers } from "../../display/layers.ts";
import { matrixPlot } from "../../display/matrix.ts";
import { type Table, table } from "../../display/table.ts";
import type { Results } from "../../experiments/experiment.ts";
import { published } from "../../experiments/published.ts";
import { summarise } from "../../experiments/summary.ts";
import { argMax, cut } from "../../support/arrays.ts";
import { nameOf } from "../figures.ts";

export { effectPlot } from "../../display/effects.ts";
export { claims, curves, rows, scales, scores } from "../figures.ts";

export function model(): Promise<Drawing> {
  return drawLayers([
    [
      ["word table", "starts as GloVe"],
      ["characters", "a small BiLSTM"],
      ["tags", "predicted"],
      ["word ordering", "pre-trained, frozen"],
    ],
    [["BiLSTM", "reads the sentence both ways, and gives each word a vector v"]],
    [["arc scorer", "scores every pair of a head h and a dependent d"]],
    [["Eisner's algorithm", "finds the tree whose arcs score most"]],
  ]);
}

/** @param scores [dependents, heads], with the root first among the heads */
export function arcScores(words: readonly string[], scores: Float32Array): Promise<Figure> {
  const rows = cut([...scores], words.map(() => words.length + 1));
  // No word is its own head.
  const possible = rows.map((row, d) => row.map((x, h) => h === d + 1 ? -Infinity : x));
  const cells = possible.map((row) => {
    const best = row[argMax(row)];
    return row.map((x) => Number.isFinite(x) ? x - best : undefined);
  });
  const reach = Math.max(1, ...cells.flat().map((x) => -(x ?? 0)));
  return matrixPlot({
    title: "Each head's score, less that of the word's best head",
    rows: ["dependent", words],
    columns: ["head", ["(root)", ...words]],
    cells,
    texts: cells.map((row) => row.map((x) => x === 0 ? "best" : x?.toFixed(1) ?? "")),
    range: [-reach, 0],
  });
}

export function tables(results: Results): Promise<Table> {
  const ours = summarise(results);
  const theirs = [...published("wang-1").rows, ...published("wang-2").rows];
  const rows = new Set([...theirs.map(({ row }) => `${row}`), ...results.names!]);
  const lines = [...rows].map((row) => {
    const run = ours.find((summary) => summary.row === row);
    const paper = theirs.find((line) => line.row === row.replace(/^(full|gum|long)-/, ""));
    return {
      system: nameOf(row),
      seeds: run?.seeds ?? "not run",
      "dev LAS": run?.dev.scores.las,
      "test UAS": run?.test?.scores.uas,
      "test LAS": run?.test?.scores.las,
      spread: run?.test?.spread,
      "published LAS": paper?.[row.startsWith("gum-") ? "CoNLL 09 LAS" : "PTB LAS"],
    };
  });
  return table(lines, `Means at the ${results.scale} scale; punctuation counted, subtypes ignored`);
}

export function byArcLength(results: Results): Promise<Table> {
  const ours = summarise(results);
  const lasOf = (row: string): Record<string, number> =>
    ours.find((summary) => summary.row === row)?.test?.byArcLength ?? {};
  const gains = [
    ["word ordering adds", lasOf("wo"), lasOf("baseline")],
    ["a language model adds", lasOf("lm"), lasOf("baseline")],
    ["word ordering adds to that", lasOf("lm-wo"), lasOf("lm")],
  ] as const;
  const bands = Object.entries(lasOf("baseline")).map(([length, baseline]) => {
    const cells = gains.filter(([_, better, worse]) => length in better && length in worse)
      .map(([name, better, worse]) => [name, better[length] - worse[length]]);
    return { length, baseline, ...Object.fromEntries(cells) };
  });
  bands.sort((a, b) => (parseInt(a.length) || 0) - (parseInt(b.length) || 0));
  return table(bands, "Test LAS, and gains in it, by the length of the gold arc");
}
