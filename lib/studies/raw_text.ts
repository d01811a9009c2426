/** Whole pipelines, from raw text to full Universal Dependencies, trained on a small treebank. */
import { epochs, type Scale } from "../models/presets.ts";
import { specifyCompanions } from "../runs/companions.ts";
import type { DeclaredRun, Experiment } from "../runs/experiment.ts";
import { type Choices, specify } from "../runs/specify.ts";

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
  const companions = specifyCompanions(spec, {
    scale: choices.scale,
    annotate: true,
    segment: true,
  });
  return { row, spec, companions };
}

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
