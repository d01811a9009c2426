/** The tables and figures of `05_word_connections`. */
import { figure, kit, type Results, table } from "../../mod.ts";
import { nameOf } from "../figures.ts";
import type { Trace } from "./planting.ts";
import { ofLength, type Planting } from "./study.ts";

export { orderingModel as model } from "../dependency_ablations/figures.ts";

export function attention(words: readonly string[], shares: number[][]): Promise<kit.Figure> {
  return kit.matrixPlot({
    title: "Where each word's attention goes, in percent",
    rows: ["attending word", words],
    columns: ["attended word", words],
    cells: shares.map((row) => row.map((share) => 100 * share)),
    texts: shares.map((row) => row.map((share) => (100 * share).toFixed(0))),
    range: [0, 100],
  });
}

/** In the sentences of `from` to `to` words, if there are any. */
function overlapIn(counts: kit.Counts, from: number, to: number): number | undefined {
  const kept = ofLength(counts, from, to);
  return kit.sum(kept.words) > 0 ? kit.scoresOf(kept, "overlap").overlap : undefined;
}

const BANDS = [
  ["2–9 words", 2, 9],
  ["10–19", 10, 19],
  ["20–29", 20, 29],
  ["30 or more", 30, Infinity],
  ["all", 2, Infinity],
] as const;

export function overlaps({ evaluations, scale }: Results): Promise<kit.Table> {
  const lines = evaluations.map(({ row, record }) => {
    const cells = BANDS.map(([band, from, to]) => [band, overlapIn(record.test.counts, from, to)]);
    return { "connected by": nameOf(row), ...Object.fromEntries(cells) };
  });
  const { corpus } = evaluations[0].record.spec;
  return table(lines, `Overlap in percent on ${corpus}, at the ${scale} scale`);
}

export function byLength({ evaluations }: Results): Promise<kit.Figure> {
  const lengths = kit.range(28).map((i) => i + 3);
  const colours = { attention: kit.BLUE, random: "#999", adjacent: "#d9730d" };
  const curves = Object.entries(colours).map(([name, color]) => {
    const { counts } = evaluations.find(({ row }) => row === name)!.record.test;
    const y = lengths.map((n) => overlapIn(counts, n, n) ?? null);
    const line = { color, width: name === "attention" ? 4 : 2 };
    return { name: nameOf(name), mode: "lines", x: lengths, y, line };
  });
  const line = { color: kit.INK, dash: "dash" };
  return figure({
    data: [...curves, {
      name: "the published 40%",
      mode: "lines",
      x: [3, 9],
      y: [40, 40],
      line,
    }],
    layout: {
      xaxis: { title: { text: "words in the sentence" } },
      yaxis: { title: { text: "overlap, %" }, rangemode: "tozero" },
      margin: { l: 60, r: 20, t: 20, b: 50 },
    },
  }, "Overlap by sentence length");
}

/** What `plant` and its settings add to a record. */
type Planted = { spec: { planting: Planting }; trace: Trace };

const COLOURS: Record<string, string> = { planted: kit.BLUE, control: kit.GREY };
const AXES = {
  overlap: { title: { text: "dev overlap, %" }, rangemode: "tozero" },
  loss: { title: { text: "loss, nats a word" } },
};

/** A line for each seed. */
export function trace({ evaluations }: Results, measure: keyof typeof AXES): Promise<kit.Figure> {
  const trained = evaluations.filter((one) => one.name in COLOURS);
  const data = trained.map((one) => {
    const name = one.name;
    // Before any step, the planted model's loss is so high that it would flatten the rest.
    const points = (one.record as unknown as Planted).trace.filter(({ step }) =>
      measure === "overlap" || step > 0
    );
    return {
      name,
      showlegend: one.row === name,
      mode: "lines+markers",
      line: { color: COLOURS[name] },
      x: points.map(({ step }) => step),
      y: points.map((point) => point[measure]),
    };
  });
  const { held } = (trained[0].record as unknown as Planted).spec.planting.steps;
  const freed = {
    type: "line",
    x0: held,
    x1: held,
    yref: "paper",
    y0: 0,
    y1: 1,
    line: { color: kit.GREY, dash: "dot" },
  };
  return figure({
    data,
    layout: {
      height: 320,
      margin: { l: 70, r: 20, t: 20, b: 50 },
      xaxis: { title: { text: "steps of ordering" } },
      yaxis: AXES[measure],
      shapes: [freed],
    },
  }, `The ${measure} while the model trains on`);
}
