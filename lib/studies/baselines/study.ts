/** The experiments that have no notebook. docs/runs.md explains their step counts. */
import type { DeclaredRun, Experiment, Study } from "../../experiments/experiment.ts";
import { epochs, type Scale } from "../../models/presets.ts";
import { specifyParts } from "../../runs/parts.ts";
import type { RunSpec } from "../../runs/spec.ts";
import { type Choices, specify } from "../../runs/specify.ts";
import { gloveExtract, ours, seeded } from "../rows.ts";
import { paperScale } from "./paper_scale.ts";

/** Both parsers from scratch, and one fine-tuned. */
export function baselines(scale: Scale): Experiment {
  const row = (row: string, task: RunSpec["task"], choices: Choices): DeclaredRun => {
    const sample = task === "constituency" ? "sample" : "ud-sample";
    const corpus = scale === "smoke" ? sample : choices.corpus;
    const steps = scale === "compact" ? choices.steps : undefined;
    return { row, spec: specify(task, { ...choices, scale, corpus, steps }) };
  };
  const hungarian = ["eisner", "spanning-tree"].map((decoder) =>
    row(`hu-${decoder}`, "dependency", {
      corpus: "ud-hu-szeged",
      set: { "parser.decoder": decoder },
    })
  );
  const english = { corpus: "ud-en-ewt", steps: 12113 };
  const { words, digests } = gloveExtract();
  const withGlove = {
    ...row("en-ewt-glove", "dependency", { ...english, steps: 4932, words }),
    digests,
  };
  const fineTuned = row("en-ewt-minilm", "dependency", {
    ...english,
    steps: 3136,
    words: "bert:sentence-transformers/all-MiniLM-L6-v2",
  });
  const rows = [
    row("en-masc", "constituency", { corpus: "en-masc", steps: 5234 }),
    row("id-icon", "constituency", { corpus: "id-icon", steps: 1511 }),
    row("en-ewt", "dependency", english),
    ...(scale === "smoke" ? [] : [withGlove, fineTuned]),
    ...hungarian,
  ];
  const decoders = ours(
    "The spanning tree beats Eisner's decoder in Hungarian",
    "hu-spanning-tree",
    "hu-eisner",
    { afterResults: true },
  );
  return { runs: rows, claims: [decoders] };
}

/** About 13 passes over EWT. */
const STEPS = 5000;

/** Wang et al.'s parser beside Dozat & Manning's, with the same words, BiLSTM and updates. */
function graphParsers(scale: Scale): Experiment {
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const steps = scale === "compact" ? STEPS : undefined;
  const runsOf = (row: string, architecture: string): DeclaredRun[] =>
    seeded({ row, spec: specify("dependency", { corpus, scale, steps, architecture }) }, scale);
  return {
    runs: [...runsOf("wang", "graph"), ...runsOf("biaffine", "biaffine")],
    claims: [ours("The biaffine parser beats Wang et al.'s", "biaffine", "wang")],
  };
}

/** A fifth of the Hungarian sentences have crossing arcs. */
const CROSSING = { set: { "parser.decoder": "spanning-tree" } };

const XLM_R = {
  architecture: "biaffine",
  words: "bert:FacebookAI/xlm-roberta-base",
  adapters: 32,
  tags: false,
  set: {
    "parser.layers": 1,
    "words.0.rateShare": 0.5,
    "training.learningRate": 2e-3,
    "training.batchSentences": 8,
    "training.warmupSteps": 150,
    "training.eightBits": true,
    "training.schedule": epochs(10, 3),
  },
};

function pipeline(row: string, choices: Choices): DeclaredRun {
  const spec = specify("dependency", choices);
  const parts = specifyParts(spec, {
    scale: choices.scale,
    annotate: true,
    segment: true,
  });
  return { row, spec, parts };
}

/** Whole pipelines, from raw text to full Universal Dependencies, trained on a small treebank. */
export function rawText(scale: Scale): Experiment {
  if (scale === "smoke") return { runs: [pipeline("sample", { corpus: "ud-sample", scale })] };
  return {
    runs: [
      pipeline("french", { corpus: "ud-fr-sequoia", scale, ...CROSSING }),
      pipeline("hungarian", { corpus: "ud-hu-szeged", scale, ...CROSSING }),
      pipeline("french-xlm-r", { corpus: "ud-fr-sequoia", scale, ...XLM_R }),
    ],
  };
}

export const studies: Study[] = [
  { name: "graph_parsers", at: graphParsers },
  { name: "paper_scale", at: paperScale },
  { name: "raw_text", at: rawText },
  { name: "baselines", at: baselines },
];
