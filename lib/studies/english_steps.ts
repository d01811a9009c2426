/** What the data, the encoder and distillation each buy the shipped students, in short runs. */
import type { Scale } from "../models/presets.ts";
import type { DeclaredRun, Experiment } from "../runs/experiment.ts";
import { type Choices, specify } from "../runs/specify.ts";
import { STUDENT_ENCODER, TEXT, TEXT_DIGESTS } from "./recipes.ts";

const MINILM = { words: "bert:sentence-transformers/all-MiniLM-L6-v2", set: {} };

/** Every row of a task takes the same steps, so that none gains by more training. */
const STEPS = 1000;
const TAUGHT = { text: [TEXT], sentences: 8000, goldRepeats: 2 };
const TRAINING = {
  "words.0.plain": true,
  "words.0.trimmed": true,
  "words.0.rateShare": 0.2,
  "training.batchSentences": 24,
  "training.schedule": { kind: "linear", length: STEPS, unit: "steps", checks: 1 },
};

function arcs(row: string, { set, ...choices }: Partial<Choices>): DeclaredRun {
  const spec = specify("dependency", {
    corpus: "ud-en-ewt",
    trainSentences: 2000,
    architecture: "biaffine",
    tags: false,
    ...choices,
    set: { ...TRAINING, "training.learningRate": 2e-3, "parser.layers": 1, ...set },
  });
  return { row, spec, digests: TEXT_DIGESTS };
}

export function englishSteps(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const distil = { ...TAUGHT, teacher: "en-dependency-large" };
  return {
    runs: [
      arcs("arcs-minilm", MINILM),
      arcs("arcs-e5", STUDENT_ENCODER),
      arcs("arcs-all-trees", { ...STUDENT_ENCODER, trainSentences: undefined }),
      arcs("arcs-hard", { ...STUDENT_ENCODER, distil }),
      arcs("arcs-soft", { ...STUDENT_ENCODER, distil: { ...distil, soft: true } }),
    ],
  };
}
