/** The tables and figures of `01_pretraining_comparison`. */
import type { Drawing } from "../../display/drawing.ts";
import { type Figure, figure } from "../../display/figure.ts";
import { drawLayers } from "../../display/layers.ts";
import { type Table, table } from "../../display/table.ts";
import type { Results } from "../../experiments/experiment.ts";
import { published } from "../../experiments/published.ts";
import { type RowSummary, summarise } from "../../experiments/summary.ts";
import { nameOf } from "../figures.ts";

export { type ChartCell, drawChart } from "../../display/chart.ts";
export { effectPlot } from "../../display/effects.ts";
export { claims, curves, rows, scales, scores } from "../figures.ts";

export function model(): Promise<Drawing> {
  return drawLayers([
    [
      ["characters", "nothing pre-trained"],
      ["or fastText", "a vector for a word"],
      ["or ELMo", "a frozen language model"],
      ["or BERT", "a fine-tuned transformer"],
    ],
    [["self-attention layers", "each word looks at the others, and gets a vector y"]],
    [["span classifier", "scores every span under every label: s(i, j, l)"]],
    [["CKY", "finds the tree whose spans score most"]],
  ]);
}

const isRemark = (row: string): boolean => /^(minilm-6-|indonesian)/.test(row);

function withInterval(scored: RowSummary["test"]): string | undefined {
  if (!scored) return;
  const [low, high] = scored.interval.map((x) => x.toFixed(1));
  return `${scored.scores.f1.toFixed(2)} (${low}–${high})`;
}

function scoreTable(results: Results, rows: readonly string[]): Promise<Table> {
  const ours = summarise(results);
  const hasOutside = ours.some(({ outside }) => outside);
  const lines = rows.map((row) => {
    const run = ours.find((summary) => summary.row === row);
    return {
      system: nameOf(row),
      dev: withInterval(run?.dev) ?? "not run",
      test: withInterval(run?.test),
      ...(hasOutside && { biomedical: withInterval(run?.outside) }),
      "published, WSJ dev": published("kitaev-1").rows.find((line) => line.row === row)?.F1,
    };
  });
  return table(lines, `F1 with its 95% interval, at the ${results.scale} scale`);
}

const publishedRows = (): string[] => published("kitaev-1").rows.map(({ row }) => `${row}`);

/** BERT-large is left to `largeRows`, unless this study has it too. */
export function table1(results: Results): Promise<Table> {
  const theirs = publishedRows().filter((row) => !row.startsWith("bert-large"));
  const rows = new Set([...results.names!, ...theirs]);
  return scoreTable(results, [...rows].filter((row) => !isRemark(row)));
}

export function largeRows(results: Results): Promise<Table> {
  return scoreTable(results, publishedRows().filter((row) => results.names!.includes(row)));
}

export function remarks(results: Results): Promise<Table> {
  return scoreTable(results, ["minilm-6", ...results.names!.filter(isRemark)]);
}

export function costs(results: Results): Promise<Figure> {
  const english = summarise(results).filter(({ row }) => !isRemark(row));
  const tickvals = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
  const axis = (text: string, domain: number[]): object => (
    { title: { text }, type: "log", tickvals, domain }
  );
  // Some rows lie too close together for labels, so each has a colour and a shape in both panels.
  const points = english.flatMap(({ row, dev, parameters, seconds }, i) => {
    const marker = { size: 9, symbol: i, color: `hsl(${360 * i / english.length}, 65%, 42%)` };
    const name = nameOf(row);
    const point = { name, legendgroup: row, mode: "markers", marker, y: [dev.scores.f1] };
    return [
      { ...point, x: [parameters / 1e6] },
      { ...point, x: [seconds / 60], xaxis: "x2", showlegend: false },
    ];
  });
  return figure({
    data: points,
    layout: {
      xaxis: axis("weights (M)", [0, 0.45]),
      xaxis2: axis("minutes of training", [0.55, 1]),
      yaxis: { title: { text: "dev F1" } },
      legend: { traceorder: "reversed" },
    },
  }, "Dev F1 against weights and against training time");
}

export function table5(results: Results): Promise<Table> {
  const english = summarise(results).filter(({ row }) => !isRemark(row));
  const [single] = english.filter(({ row }) => row !== "ensemble")
    .sort((a, b) => b.dev.scores.f1 - a.dev.scores.f1);
  const ours = [single, ...english.filter(({ row }) => row === "ensemble")].map(({ row, test }) => {
    const { recall, precision, f1 } = test!.scores;
    return { source: `ours, ${single.corpus}`, model: nameOf(row), recall, precision, F1: f1 };
  });
  const theirs = published("kitaev-5").rows.map((row) => ({ source: "published, WSJ", ...row }));
  return table([...ours, ...theirs], `Test scores, ours at the ${results.scale} scale`);
}
