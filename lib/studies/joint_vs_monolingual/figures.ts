/** The tables and figures of `02_joint_vs_monolingual`. */
import { catalogueEntry } from "../../corpora/catalogue.ts";
import { BLUE, type Drawing } from "../../display/drawing.ts";
import { listAxis } from "../../display/effects.ts";
import { type Figure, figure } from "../../display/figure.ts";
import { drawLayers } from "../../display/layers.ts";
import { type Table, table } from "../../display/table.ts";
import type { Results } from "../../experiments/experiment.ts";
import { published } from "../../experiments/published.ts";
import { summarise } from "../../experiments/summary.ts";
import type { RunRecord } from "../../runs/record.ts";
import { mean, range, sum } from "../../support/arrays.ts";
import { samplingShares } from "../../train/mixture.ts";
import type { JointTable } from "./table.ts";

export { effectPlot } from "../../display/effects.ts";

const NO_RECORD = "That run has no record at this scale.";

function recordOf({ rows }: Results, label: string): RunRecord | undefined {
  return rows.find(({ row }) => row === label)?.record;
}

export function model(): Promise<Drawing> {
  return drawLayers([
    [["a batch", "holds sentences of every language"]],
    [["multilingual BERT", "shared"]],
    [["self-attention layers", "shared"]],
    [
      ["German head", "its own labels"],
      ["Japanese head", "its own labels"],
      ["Spanish head", "its own labels"],
      ["and seven more", "one for each treebank"],
    ],
  ]);
}

export function shares(exponent: number): Promise<Table> {
  const { rows } = published("kitaev-3");
  const sizes = rows.map(({ sentences }) => Number(sentences));
  const [natural, sampled] = [1, exponent].map((a) => samplingShares(sizes, a));
  const lines = rows.map(({ tested }, l) => ({
    language: tested,
    trees: sizes[l],
    "% of all trees": 100 * natural[l],
    "% of a batch": 100 * sampled[l],
  }));
  return table(lines, `The paper's treebanks, sampled with a = ${exponent}`);
}

export function budgets(results: Results): Promise<Table> | string {
  const seen = (run?: RunRecord): number | undefined =>
    run && run.steps * run.spec.training.batchSentences;
  const joint = recordOf(results, "joint");
  if (joint?.spec.task !== "constituency") return NO_RECORD;
  const parts = joint.treebanks!;
  const trees = parts.map(({ sentences }) => sentences.train);
  const lines = samplingShares(trees, joint.spec.joint!.exponent).map((share, l) => ({
    language: catalogueEntry(parts[l].corpus).language,
    row: parts[l].corpus,
    trees: trees[l],
    "no pre-training": seen(recordOf(results, `none-${parts[l].corpus}`)),
    monolingual: seen(recordOf(results, parts[l].corpus)),
    joint: Math.round(share * seen(joint)!),
  }));
  return table(
    lines,
    "The trees of each language, and how many each system sees, counting repeats",
  );
}

export function table2({ languages, average, parameters }: JointTable): Promise<Table> {
  const scores = [...languages, { language: "Average", ...average }].map((line) => {
    const { language, none, monolingual, joint, change, p = 1 } = line;
    const error = change?.toFixed(1).replace(/^\d/, "+$&").concat(p < 0.05 ? "%*" : "%");
    return { language, "no pre-training": none, monolingual, joint, "change in error": error };
  });
  const millions = (n?: number): number | undefined => n && n / 1e6;
  const sizes = {
    language: "Weights (M)",
    "no pre-training": millions(parameters.none),
    monolingual: millions(parameters.monolingual),
    joint: millions(parameters.joint),
  };
  return table([...scores, sizes], "Test F1; a dash is a run that has no record");
}

export function controls(results: Results, ours: JointTable): Promise<Table> | string {
  const summaries = summarise(results);
  const lines = ours.languages.flatMap(({ corpus, language, monolingual }) => {
    const without = summaries.find(({ row }) => row === `without-bert-${corpus}`)?.test?.scores.f1;
    if (without === undefined || monolingual === undefined) return [];
    return { language, "without BERT": without, monolingual, "BERT adds": monolingual - without };
  });
  if (lines.length === 0) return NO_RECORD;
  return table(lines, "Test F1 with the same updates, sentences and settings");
}

export function weights(results: Results): Promise<Figure> | string {
  const joint = recordOf(results, "joint");
  if (!joint) return NO_RECORD;
  const { parameters, wordParameters = 0, treebanks = [] } = joint;
  const heads = sum(treebanks.map((head) => head.parameters));
  const parts = {
    "word representation, shared": wordParameters,
    "self-attention layers, shared": parameters - wordParameters - heads,
    [`all ${treebanks.length} heads together`]: heads,
  };
  const millions = Object.values(parts).map((n) => n / 1e6);
  return figure({
    data: [{
      type: "bar",
      orientation: "h",
      x: millions,
      y: range(millions.length),
      text: millions.map((n) => `${n.toFixed(1)}M`),
      textposition: "auto",
      marker: { color: BLUE },
    }],
    layout: {
      height: 200,
      margin: { l: 220, r: 20, t: 20, b: 50 },
      xaxis: { title: { text: "weights of the joint model, in millions" } },
      yaxis: listAxis(Object.keys(parts)),
    },
  }, "The joint model's shared weights, and those of its languages");
}

export function slips(): Promise<Table> {
  const rows = published("kitaev-2").rows.slice(0, 10);
  const averageOf = (some: typeof rows): string =>
    mean(some.map(({ none }) => Number(none))).toFixed(2);
  const lines = rows.map(({ language, monolingual, joint }) => {
    const gap = 100 * (Number(monolingual) - Number(joint));
    return {
      language,
      "over the joint error": gap / (100 - Number(joint)),
      "over the monolingual error": gap / (100 - Number(monolingual)),
    };
  });
  const nine = rows.filter(({ language }) => language !== "English");
  return table(
    lines,
    `Change in error, in percent, from the published scores. With no pre-training they average ` +
      `${averageOf(rows)}, or ${averageOf(nine)} without English.`,
  );
}

export function table6(results: Results): Promise<Table> {
  const systems = { none: "no pre-training", without: "without BERT", joint: "joint" };
  const chinese = summarise(results).filter(({ corpus }) => /^(zh-sinica|ctb5)$/.test(corpus));
  const ours = chinese.map(({ row, corpus, test }) => {
    const { recall, precision, f1 } = test!.scores;
    const model = Object.entries(systems).find(([start]) => row.startsWith(start))?.[1];
    return { source: `ours, ${corpus}`, model: model ?? "monolingual", recall, precision, F1: f1 };
  });
  const theirs = published("kitaev-6").rows.map((row) => ({
    source: "published, CTB 5.1",
    ...row,
  }));
  return table([...ours, ...theirs], `Chinese test scores, ours at the ${results.scale} scale`);
}

export function trial(results: Results): Promise<Table> | string {
  const run = recordOf(results, "paper-trial");
  if (!run) return NO_RECORD;
  return table(
    run.curve.map(({ step, loss, dev }) => ({ step, loss, "dev F1": dev })),
    `${(run.parameters / 1e6).toFixed(0)}M weights, ${run.treebanks!.length} languages`,
  );
}
