/** Kitaev et al., Tables 2, 4 and 6. */
import { isLinked } from "../../corpora/catalogue.ts";
import type { DeclaredRun, Experiment, Study } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { specify } from "../../runs/specify.ts";
import {
  MINILM,
  modelOf,
  monolingualRows,
  parserDropout,
  treebanksAt,
  type Variation,
} from "../languages.ts";
import { equalBudgets, equalBudgetVerdicts } from "./equal_budgets.ts";
import { jointVerdicts } from "./table.ts";

/** The first steps of the `paper` scale's joint model, on short sentences, to show that it learns. */
function paperTrial(treebanks: readonly string[]): DeclaredRun {
  const spec = specify("constituency", {
    corpus: treebanks.join("+"),
    scale: "paper",
    steps: 40,
    words: "bert:google-bert/bert-base-multilingual-cased",
    joint: { share: 0.25, longest: 12, devSentences: 20, testSentences: 0 },
    set: { "training.schedule.checks": 4 },
  });
  return { row: "paper-trial", spec };
}

/** A monolingual run less its BERT: what pre-training adds, with nothing else changed. */
function withoutBert(id: string): DeclaredRun {
  const { spec } = modelOf(id, "compact", [id]);
  const words = spec.words.filter(({ kind }) => kind !== "bert");
  return { row: `without-bert-${id}`, spec: { ...spec, words } };
}

function chinese(): DeclaredRun {
  const words = "bert:google-bert/bert-base-chinese";
  return {
    row: "chinese",
    spec: specify("constituency", { corpus: "ctb5", scale: "paper", words }),
  };
}

function jointVsMonolingual(scale: Scale): Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const paper = scale === "paper";
  return {
    runs: [
      ...treebanks.map((id) =>
        modelOf(`none-${id}`, scale, [id], { pretrained: false, budget: 2 })
      ),
      ...monolingualRows(scale, treebanks),
      // A small treebank has few sentences in a joint batch, so the joint run is longer.
      modelOf("joint", scale, treebanks, { budget: 2 }),
      ...scale === "compact" ? [...treebanks.map(withoutBert), paperTrial(treebanks)] : [],
      ...paper && isLinked("ctb5") ? [chinese()] : [],
    ],
    licensed: paper ? [...licensed, "ctb5"] : [],
    tables: {
      "table-2": [...treebanks.map((id) => `none-${id}`), ...treebanks, "joint"],
      "table-4": [...treebanks.filter((id) => id !== "ptb"), "joint"],
      "table-6": paper && isLinked("ctb5") ? ["chinese"] : ["zh-sinica"],
    },
  };
}

const BOTH = `${MINILM}+characters`;
const NARROW = { "parser.encoder.width": 256, "parser.labelHidden": 128, ...parserDropout(0.1) };

function rates(rate: number, share: number): Record<string, number> {
  return { "training.learningRate": rate, "words.0.rateShare": share };
}

/** German has the largest treebank and French the smallest; Yiddish is foreign to the model. */
const [DE, FR, YI] = ["de-ipchg", "fr-sequoia", "yi-ppchy"];
const TRIALS: Record<string, [treebanks: string[], trial?: Variation["trial"]]> = {
  english: [[DE, FR, YI], { words: MINILM, set: {} }],
  faster: [[DE], { words: MINILM, set: rates(2e-3, 0.25) }],
  characters: [[DE, FR], { words: BOTH, set: rates(2e-3, 0.25) }],
  narrow: [[DE], { words: MINILM, set: { ...rates(2e-3, 0.5), ...NARROW } }],
  shallow: [[DE], {
    words: BOTH,
    set: { ...rates(3e-3, 0.2), ...NARROW, "words.0.tunedLayers": 2 },
  }],
  dropout: [[FR], { words: BOTH, set: rates(2e-3, 0.5) }],
  chosen: [[DE, FR, YI]],
};

/** The trials behind the multilingual model at `compact`. Only their dev scores count. */
function multilingualTuning(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const rows = Object.entries(TRIALS).flatMap(([name, [treebanks, trial]]) => {
    // The English settings alone were also scored on test, before the others were tried.
    const joint = { testSentences: name === "english" ? null : 0 };
    return treebanks.map((id) => modelOf(`${name}-${id}`, scale, [id], { joint, trial }));
  });
  return { runs: rows };
}

export const studies: Study[] = [
  { name: "joint_vs_monolingual", at: jointVsMonolingual, verdicts: jointVerdicts },
  { name: "equal_budgets", at: equalBudgets, verdicts: equalBudgetVerdicts },
  { name: "multilingual_tuning", at: multilingualTuning },
];
