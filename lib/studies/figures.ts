/** What any study of rows shows: its design, its scores and its curves, by its rows' names. */
import { figure, kit, learningCurves, type Results, summarise, table } from "../mod.ts";

export function rows(results: Results): Promise<kit.Table> {
  const { names = [], scale } = results;
  const lines = names.flatMap((row) => {
    const runs = kit.seedsOf(results, row);
    if (runs.length === 0) return [];
    return {
      system: nameOf(row),
      row,
      seeds: runs.length,
      steps: runs[0].steps,
      "weights (M)": runs[0].parameters / 1e6,
    };
  });
  return table(lines, `The rows at the ${scale} scale`);
}

/** The summaries of those rows that have records, in the order asked for. */
function summariesOf(results: Results, wanted: readonly string[]): kit.RowSummary[] {
  const all = summarise(results);
  return wanted.flatMap((row) => all.find((summary) => summary.row === row) ?? []);
}

/** Each row's mean test score with its interval, and each seed's own. */
export function scores(
  results: Results,
  wanted: readonly string[],
  metric: "f1" | "las",
): Promise<kit.Figure> {
  const summaries = summariesOf(results, wanted);
  const means = summaries.map(({ test }) => {
    const [low, high] = test!.interval;
    return { at: test!.scores[metric], low, high };
  });
  const seeds = summaries.flatMap(({ row }, place) =>
    kit.seedsOf(results, row).map(({ test }) => ({ place, score: test!.scores[metric] }))
  );
  const title = `test ${metric.toUpperCase()}`;
  return figure({
    data: [{
      name: "mean, with 95% interval",
      mode: "markers",
      marker: { color: kit.BLUE, size: 9 },
      x: means.map(({ at }) => at),
      y: [...means.keys()],
      error_x: kit.errorBars(means),
    }, {
      name: "one seed",
      mode: "markers",
      marker: { color: kit.GREY, size: 5 },
      x: seeds.map(({ score }) => score),
      y: seeds.map(({ place }) => place + 0.25),
    }],
    layout: {
      height: 130 + 36 * summaries.length,
      margin: { l: 290, r: 20, t: 40, b: 50 },
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" },
      xaxis: { title: { text: title } },
      yaxis: kit.listAxis(summaries.map(({ row }) => nameOf(row))),
    },
  }, `Each system's ${title}, at the ${results.scale} scale`);
}

/** The first seed of a few rows. The first quarter is left out, since its rise would flatten the rest. */
export function curves(
  results: Results,
  wanted: readonly string[],
  metric: string,
): Promise<kit.Figure> {
  const runs = results.rows.filter(({ row }) => wanted.includes(row)).map(({ row, record }) => ({
    row: nameOf(row),
    record: { curve: record.curve.filter(({ step }) => step >= record.steps / 4) },
  }));
  return learningCurves(runs, { title: "After the first quarter of training", metric });
}

/** Rows at different scales: what each cost, and what it scores. */
export function scales(
  results: Results,
  wanted: readonly string[],
  metric: "f1" | "las",
): Promise<kit.Table> {
  const name = metric.toUpperCase();
  const lines = summariesOf(results, wanted).map(({ row, dev, test }) => {
    const runs = kit.seedsOf(results, row);
    const { parameters, curve, hardware } = runs[0];
    return {
      system: nameOf(row),
      seeds: runs.length,
      "weights (M)": parameters / 1e6,
      epochs: Math.round(curve.at(-1)!.epoch),
      "trained on": hardware.device === "cuda" ? "a GPU" : "a CPU",
      [`dev ${name}`]: dev!.scores[metric],
      [`test ${name}`]: test!.scores[metric],
    };
  });
  return table(lines, "The compact scale beside the paper's");
}

const NAMES: Record<string, string> = {
  "none": "no pre-training",
  "fasttext": "fastText",
  "elmo": "ELMo",
  "minilm-6": "MiniLM, 6 layers",
  "minilm-12": "MiniLM, 12 layers",
  "minilm-6-random": "MiniLM from random weights",
  "minilm-6-no-layers": "MiniLM, no layers on top",
  "minilm-6-first-subword": "MiniLM, first subword",
  "bert-base-uncased": "BERT-base, uncased",
  "bert-base-cased": "BERT-base, cased",
  "bert-base-multilingual": "BERT-base, multilingual",
  "bert-base-chinese": "BERT-base, Chinese",
  "bert-large-uncased": "BERT-large, uncased",
  "bert-large-cased": "BERT-large, cased",
  "wo": "with word ordering",
  "lm": "with a language model",
  "lm-wo": "with both",
  "wo-no-attention": "with word ordering, no attention",
  "lm-wo-no-attention": "with both, no attention",
  "wo-untrained": "with untrained word ordering",
  "no-tags": "baseline, no tags",
  "no-tags-wo": "with word ordering, no tags",
  "phrases": "span parser",
  "phrases-wo": "span parser with word ordering",
  "arcs-bert": "graph parser with BERT",
  "arcs-bert-wo": "graph parser with BERT and word ordering",
  "random": "any word",
  "adjacent": "the next word",
  "nearest": "the nearest word",
  "verb": "any verb",
  "in-order": "in-order parser",
  "in-order-bert": "in-order parser with BERT",
};

/** A row's name may start with what sets it apart from the plain one. */
const VARIANTS: Record<string, string> = {
  long: "trained longer",
  full: "all of EWT",
  paper: "at the paper's scale",
  gum: "GUM",
  indonesian: "Indonesian",
  far: "no neighbours",
  bare: "no punctuation",
};

export function nameOf(row: string): string {
  const [start, rest] = row.split(/-(.*)/);
  if (Object.hasOwn(VARIANTS, start)) return `${nameOf(rest)} (${VARIANTS[start]})`;
  return Object.hasOwn(NAMES, row) ? NAMES[row] : row;
}
