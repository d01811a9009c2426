/** The tables and figures of `01_pretraining_comparison`. */
import { kit, published, type Results, summarise, table } from "../../mod.ts";
import { nameOf } from "../figures.ts";

export { curves, rows, scales, scores } from "../figures.ts";

export function model(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [
      ["characters", "nothing pre-trained"],
      ["or fastText", "a vector for a word"],
      ["or ELMo", "a frozen language model"],
      ["or BERT", "a fine-tuned transformer"],
    ],
    [["self-attention layers", "each word looks at the others, and gets a vector"]],
    [["span classifier", "scores every span under every label: s(i, j, l)"]],
    [["CKY", "finds the tree whose spans score most"]],
  ]);
}

const isRemark = (row: string): boolean => /^(minilm-6-|indonesian)/.test(row);

const publishedF1 = (row: string) =>
  published("kitaev-1").rows.find((line) => line.row === row)?.F1;

function withInterval(scored: kit.RowSummary["test"]): string | undefined {
  if (!scored) return;
  const [low, high] = scored.interval.map((x) => x.toFixed(1));
  return `${scored.scores.f1.toFixed(2)} (${low}–${high})`;
}

function scoreTable(results: Results, rows: readonly string[]): Promise<kit.Table> {
  const ours = summarise(results);
  const hasOutside = ours.some(({ outside }) => outside);
  const lines = rows.map((row) => {
    const run = ours.find((summary) => summary.row === row);
    return {
      system: nameOf(row),
      dev: withInterval(run?.dev) ?? "not run",
      test: withInterval(run?.test),
      ...(hasOutside && { biomedical: withInterval(run?.outside) }),
      ...rows.some(publishedF1) && { "published, WSJ dev": publishedF1(row) },
    };
  });
  return table(lines, `F1 with its 95% interval, at the ${results.scale} scale`);
}

/** The paper's rows that are not run at this scale are listed too, but for BERT-large. */
export function table1(results: Results): Promise<kit.Table> {
  const theirs = published("kitaev-1").rows.map(({ row }) => `${row}`);
  const rows = new Set([...results.names!, ...theirs.filter((row) => !row.includes("large"))]);
  return scoreTable(results, [...rows].filter((row) => !isRemark(row)));
}

/** Without intervals, which would borrow from other rows than those of `table1`, and so differ. */
export function largeRows(results: Results): Promise<kit.Table> {
  const lines = summarise(results).filter(({ row }) => row.startsWith("bert-")).map((run) => ({
    system: nameOf(run.row),
    dev: run.dev.scores.f1,
    test: run.test!.scores.f1,
    "published, WSJ dev": publishedF1(run.row),
  }));
  return table(lines, "F1 of BERT-base and BERT-large");
}

export function remarks(results: Results): Promise<kit.Table> {
  return scoreTable(results, ["minilm-6", ...results.names!.filter(isRemark)]);
}

export function costs(results: Results): Promise<kit.Table> {
  const lines = summarise(results).filter(({ row }) => !isRemark(row)).map((run) => ({
    system: nameOf(run.row),
    "weights (M)": run.parameters / 1e6,
    "minutes of training": Math.round(run.seconds / 60),
    "dev F1": run.dev.scores.f1,
  }));
  return table(lines, "What each system costs");
}

export function table5(results: Results): Promise<kit.Table> {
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
