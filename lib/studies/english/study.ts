/** The shipped English parsers: their training, and their scores on text of other kinds. */
import type { Task } from "../../corpora/catalogue.ts";
import type {
  DeclaredRun,
  Experiment,
  Labelled,
  Rivals,
  Study,
} from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { studiedFolder } from "../../network/shipped.ts";
import type { OfShipped } from "../../runs/evaluation.ts";
import { changesFor } from "../../runs/parts.ts";
import { type Choices, specify } from "../../runs/specify.ts";
import { PHRASES, RECIPES, STUDENT_ENCODER, TEXT, TEXT_DIGESTS } from "./recipes.ts";

type Scoring = OfShipped & Labelled;

const SIZES = ["-tiny", "", "-large"];
const PEERS = ["in-order", "in-order-bert"];
/** The sentences that are rewritten. Each way of writing them gets the same ones. */
const REWRITTEN = 400;

function scoring(shipped: string, corpus: string, more: Partial<OfShipped> = {}): Scoring {
  const label = [shipped, corpus, more.text].filter(Boolean).join(":");
  return { row: label, members: [], corpus, shipped, ...more };
}

function rewritings(shipped: string, corpus: string, texts: OfShipped["text"][]): Scoring[] {
  return texts.map((text) => scoring(shipped, corpus, { sample: REWRITTEN, text }));
}

function phraseScorings(shipped: string): Scoring[] {
  return [
    scoring(shipped, "en-mctb"),
    ...rewritings(shipped, "en-masc-3", ["as-written", "capitals", "lower-case", "run-together"]),
  ];
}

function arcScorings(shipped: string): Scoring[] {
  return [
    scoring(shipped, "ud-en-ewt"),
    scoring(shipped, "ud-en-ewt", { text: "raw" }),
    scoring(shipped, "ud-en-gum"),
    ...rewritings(shipped, "ud-en-ewt", ["as-written", "capitals", "lower-case"]),
  ];
}

/** What a few trees of another field buy, beside the scoring of the parser that it starts from. */
function adapted(): DeclaredRun {
  const spec = specify("constituency", {
    from: "en-constituency",
    corpus: "en-craft",
    trainSentences: 200,
    set: { "training.schedule.checks": 1 },
  });
  return { row: "en-constituency+craft", spec };
}

export function english(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const runs = Array.from(RECIPES, ([row, { task, set, ...choices }]): DeclaredRun => {
    const spec = specify(task, { ...choices, set: changesFor(set) });
    return { row, spec, digests: TEXT_DIGESTS };
  });
  const evaluations = [
    ...SIZES.flatMap((size) => phraseScorings(`en-constituency${size}`)),
    scoring("en-constituency", "en-craft"),
    ...PEERS.map((peer) => ({ row: `${peer}:en-mctb`, members: [], corpus: "en-mctb", peer })),
    ...SIZES.flatMap((size) => arcScorings(`en-dependency${size}`)),
  ];
  return { runs: [...runs, adapted()], evaluations };
}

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

/** What the encoder, the data and distillation each buy a student, in short runs of equal length. */
function englishSteps(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const miniLm = { words: "bert:sentence-transformers/all-MiniLM-L6-v2" };
  const e5 = STUDENT_ENCODER;
  const taught = { text: [TEXT], sentences: 8000, goldRepeats: 2 };
  const ofPhrases = { ...taught, teacher: studiedFolder("en-constituency-large") };
  const ofArcs = { ...taught, teacher: studiedFolder("en-dependency-large") };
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

export const studies: Study[] = [
  { name: "english", at: english },
  { name: "english_steps", at: englishSteps },
];
