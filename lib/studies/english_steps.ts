/** What the encoder, the data and distillation each buy a student, in short runs of equal length. */
import type { Task } from "../corpora/catalogue.ts";
import type { Scale } from "../models/presets.ts";
import type { DeclaredRun, Experiment, Rivals } from "../runs/experiment.ts";
import { type Choices, specify } from "../runs/specify.ts";
import { PHRASES, STUDENT_ENCODER, TEXT, TEXT_DIGESTS } from "./recipes.ts";

const SHORT_RUN = {
  "words.0.plain": true,
  "words.0.trimmed": true,
  "words.0.rateShare": 0.2,
  "training.batchSentences": 24,
  "training.schedule": { kind: "linear", length: 1000, unit: "steps", checks: 1 },
};

/** Each starts with few gold trees, so that a short run has seen enough of them. */
const STUDENTS: Record<Task, Choices> = {
  constituency: { corpus: "en-masc", set: { ...PHRASES.set, "parser.encoder.layers": 1 } },
  dependency: {
    corpus: "ud-en-ewt",
    trainSentences: 2000,
    architecture: "biaffine",
    tags: false,
    set: { "parser.layers": 1, "training.learningRate": 2e-3 },
  },
};

/** The two rows of a step differ in that alone. A row's name starts with its task. */
export const STEPS: Record<string, Rivals> = {
  "encoder: half of E5, not MiniLM": { better: "e5", worse: "minilm" },
  "data: all the gold trees": { better: "all-trees", worse: "e5" },
  "distillation: 8,000 of the teacher's trees": { better: "hard", worse: "e5" },
  "soft targets, not hard ones": { better: "soft", worse: "hard" },
};

function student(task: Task, name: string, { set, ...choices }: Partial<Choices>): DeclaredRun {
  const own = STUDENTS[task];
  const spec = specify(task, {
    ...own,
    ...choices,
    set: { ...own.set, ...SHORT_RUN, ...set },
  });
  return { row: `${task}-${name}`, spec, digests: TEXT_DIGESTS };
}

export function englishSteps(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const miniLm = { words: "bert:sentence-transformers/all-MiniLM-L6-v2" };
  const e5 = STUDENT_ENCODER;
  const taught = { text: [TEXT], sentences: 8000, goldRepeats: 2 };
  const ofPhrases = { ...taught, teacher: "en-constituency-large" };
  const ofArcs = { ...taught, teacher: "en-dependency-large" };
  return {
    runs: [
      student("constituency", "minilm", miniLm),
      student("constituency", "e5", e5),
      student("constituency", "all-trees", { ...e5, corpus: PHRASES.corpus }),
      student("constituency", "hard", { ...e5, distil: ofPhrases }),
      student("dependency", "minilm", miniLm),
      student("dependency", "e5", e5),
      student("dependency", "all-trees", { ...e5, trainSentences: undefined }),
      student("dependency", "hard", { ...e5, distil: ofArcs }),
      student("dependency", "soft", { ...e5, distil: { ...ofArcs, soft: true } }),
    ],
  };
}
