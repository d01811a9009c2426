/** The tables and figures of `04_dependency_ablations`. */
import { kit, published, type Results, summarise, table } from "../../mod.ts";
import { nameOf } from "../figures.ts";
import { heldOutCounts } from "./study.ts";

export { curves, rows, scales, scores } from "../figures.ts";

export function orderingModel(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [["a bag of words", "each is read by its characters into a vector c, with no position"]],
    [["self-attention", "each word takes a weighted mean of the bag's vectors"]],
    [["forward LSTM", "picks the next word"], ["backward LSTM", "picks the word before"]],
  ]);
}

export function model(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [
      ["word table", "starts as GloVe"],
      ["characters", "a small BiLSTM"],
      ["tags", "predicted"],
      ["ordering", "pre-trained, frozen"],
    ],
    [["BiLSTM", "reads the sentence both ways, and gives each word a vector v"]],
    [["arc scorer", "scores every pair of a head h and a dependent d"]],
    [["Eisner's algorithm", "finds the tree whose arcs score most"]],
  ]);
}

/** @param scores [dependents, heads], with the root first among the heads */
export function arcScores(words: readonly string[], scores: Float32Array): Promise<kit.Figure> {
  const rows = kit.cut([...scores], words.map(() => words.length + 1));
  // No word is its own head.
  const possible = rows.map((row, d) => row.map((x, h) => h === d + 1 ? -Infinity : x));
  const cells = possible.map((row) => {
    const best = row[kit.argMax(row)];
    return row.map((x) => Number.isFinite(x) ? x - best : undefined);
  });
  const reach = Math.max(1, ...cells.flat().map((x) => -(x ?? 0)));
  return kit.matrixPlot({
    title: "Each head's score, less that of the word's best head",
    rows: ["dependent", words],
    columns: ["head", ["(root)", ...words]],
    cells,
    texts: cells.map((row) => row.map((x) => x === 0 ? "best" : x?.toFixed(1) ?? "")),
    range: [-reach, 0],
  });
}

export function tables(results: Results): Promise<kit.Table> {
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

export function byArcLength(results: Results): Promise<kit.Table> {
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

export function bySeed(results: Results): Promise<kit.Table> {
  const lines = results.names!.map((row) => {
    const seeds = heldOutCounts(results, row);
    const cells = seeds.map((counts, k) => [`seed ${k + 1}`, kit.meanScore([counts], "las")]);
    return { system: nameOf(row), ...Object.fromEntries(cells), mean: kit.meanScore(seeds, "las") };
  });
  return table(lines, "LAS on the test trees and the unused training trees together");
}
