/** What the encoder, the data and distillation each buy a student, in short runs of equal length. */
import type { Scale } from "../models/presets.ts";
import type { DeclaredRun, Experiment, Rivals } from "../runs/experiment.ts";
import { type Choices, specify } from "../runs/specify.ts";
import { STUDENT_ENCODER, TEXT, TEXT_DIGESTS } from "./recipes.ts";

const SETTINGS = {
  "words.0.plain": true,
  "words.0.trimmed": true,
  "words.0.rateShare": 0.2,
  "parser.layers": 1,
  "training.learningRate": 2e-3,
  "training.batchSentences": 24,
  "training.schedule": { kind: "linear", length: 1000, unit: "steps", checks: 1 },
};

const HARD = { teacher: "en-dependency-large", text: [TEXT], sentences: 8000, goldRepeats: 2 };

/** The two rows of a step differ in that alone. */
export const STEPS: Record<string, Rivals> = {
  "encoder: half of E5 in place of MiniLM": { better: "e5", worse: "minilm" },
  "data: all of EWT in place of 2,000 trees": { better: "all-trees", worse: "e5" },
  "distillation: 8,000 of the teacher's trees": { better: "hard", worse: "e5" },
  "soft targets in place of hard ones": { better: "soft", worse: "hard" },
};

function student(row: string, { set, ...choices }: Partial<Choices>): DeclaredRun {
  const spec = specify("dependency", {
    corpus: "ud-en-ewt",
    trainSentences: 2000,
    architecture: "biaffine",
    tags: false,
    ...choices,
    set: { ...SETTINGS, ...set },
  });
  return { row, spec, digests: TEXT_DIGESTS };
}

export function englishSteps(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  return {
    runs: [
      student("minilm", { words: "bert:sentence-transformers/all-MiniLM-L6-v2" }),
      student("e5", STUDENT_ENCODER),
      student("all-trees", { ...STUDENT_ENCODER, trainSentences: undefined }),
      student("hard", { ...STUDENT_ENCODER, distil: HARD }),
      student("soft", { ...STUDENT_ENCODER, distil: { ...HARD, soft: true } }),
    ],
  };
}
