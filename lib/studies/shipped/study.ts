/** The shipped parsers' scores, and the short runs that chose how their students are made. */
import { kit } from "../../mod.ts";
import { mirrored, SHARDS } from "../rows.ts";
import { HALF_OF_E5, OVER_ENCODER, RECIPES } from "./recipes.ts";

type Task = "constituency" | "dependency";
type Scoring = kit.OfShipped & { readonly row: string };

const SIZES = ["-tiny", "", "-large"];
const PEERS = ["in-order", "in-order-bert"];
/** The sentences that are rewritten. Each way of writing them gets the same ones. */
const REWRITTEN = 400;

/** Of a model as it parses by default. */
function scoring(shipped: string, corpus: string, more: Partial<kit.OfShipped> = {}): Scoring {
  const row = [shipped, corpus, more.text].filter(Boolean).join(":");
  return { row, members: [], corpus, shipped, products: RECIPES.get(shipped)!.products, ...more };
}

function rewritings(shipped: string, corpus: string, texts: Scoring["text"][]): Scoring[] {
  return texts.map((text) => scoring(shipped, corpus, { sample: REWRITTEN, text }));
}

function phraseScorings(shipped: string): Scoring[] {
  return [
    scoring(shipped, "en-masc-penn", { withDev: true }),
    scoring(shipped, "en-mctb"),
    ...rewritings(shipped, "en-masc-penn", [
      "as-written",
      "capitals",
      "lower-case",
      "run-together",
    ]),
  ];
}

const bothReadings = (shipped: string, corpus: string): Scoring[] => [
  scoring(shipped, corpus, { withDev: true }),
  scoring(shipped, corpus, { text: "raw" }),
];

function arcScorings(shipped: string): Scoring[] {
  return [
    ...bothReadings(shipped, "ud-en-ewt"),
    scoring(shipped, "ud-en-gum"),
    ...rewritings(shipped, "ud-en-ewt", ["as-written", "capitals", "lower-case"]),
  ];
}

/** What a few trees of another field buy, beside the scoring of the parser that it starts from. */
function adapted(): kit.DeclaredRun {
  const spec = kit.specify("constituency", {
    from: "en-constituency",
    corpus: "en-craft",
    trainSentences: 200,
    set: { "training.schedule.checks": 1 },
  });
  return { row: "en-constituency+craft", spec };
}

function english(): kit.Experiment {
  const evaluations = [
    ...SIZES.flatMap((size) => phraseScorings(`en-constituency${size}`)),
    scoring("en-constituency", "en-craft"),
    ...PEERS.map((peer) => ({ row: `${peer}:en-mctb`, members: [], corpus: "en-mctb", peer })),
    ...SIZES.flatMap((size) => arcScorings(`en-dependency${size}`)),
  ];
  return { runs: [adapted()], evaluations };
}

function manyLanguages(): kit.Experiment {
  const treebanks = kit.corporaIn(kit.MANY.dependency);
  return { runs: [], evaluations: treebanks.flatMap((id) => bothReadings("multi-dependency", id)) };
}

const SHORT_RUN = {
  "words.0.plain": true,
  "words.0.trimmed": true,
  "words.0.rateShare": 0.2,
  "training.batchSentences": 24,
  "training.schedule": { kind: "linear", length: 1000, unit: "steps", checks: 1 },
};

/** Each starts with few gold trees, so that a short run has seen enough of them. */
const STUDENTS: Record<Task, kit.Choices> = {
  constituency: {
    corpus: "en-masc",
    set: {
      ...OVER_ENCODER,
      "precision": "I8",
      "training.warmupSteps": 150,
      "parser.encoder.layers": 1,
    },
  },
  dependency: {
    corpus: "ud-en-ewt",
    trainSentences: 2000,
    architecture: "biaffine",
    tags: false,
    set: { "parser.layers": 1, "training.learningRate": 2e-3 },
  },
};

/** The two rows of a step differ in that alone. A row's name starts with its task. */
export const STEPS: Record<string, { better: string; worse: string }> = {
  "encoder: half of E5, not MiniLM": { better: "e5", worse: "minilm" },
  "data: all the gold trees": { better: "all-trees", worse: "e5" },
  "distillation: 8,000 of the teacher's trees": { better: "hard", worse: "e5" },
  "soft targets, not hard ones": { better: "soft", worse: "hard" },
};

function student(
  task: Task,
  name: string,
  { set, ...choices }: Partial<kit.Choices>,
): kit.DeclaredRun {
  const own = STUDENTS[task];
  const spec = kit.specify(task, { ...own, ...choices, set: { ...own.set, ...SHORT_RUN, ...set } });
  return { row: `${task}-${name}`, spec, digests: { "text.0": SHARDS[0].sha256 } };
}

/** What the encoder, the data and distillation each buy a student, in short runs of equal length. */
function englishSteps(): kit.Experiment {
  const miniLm = { words: "bert:sentence-transformers/all-MiniLM-L6-v2" };
  const e5 = HALF_OF_E5;
  // Their teachers are over RoBERTa-base, and are not the shipped ones.
  const taught = (task: Task) => ({
    teacher: kit.studiedFolder(`en-${task}-large`),
    text: [mirrored(SHARDS[0])],
    sentences: 8000,
    goldRepeats: 2,
  });
  return {
    runs: [
      student("constituency", "minilm", miniLm),
      student("constituency", "e5", e5),
      student("constituency", "all-trees", { ...e5, corpus: "en-masc,en-masc-3" }),
      student("constituency", "hard", { ...e5, distil: taught("constituency") }),
      student("dependency", "minilm", miniLm),
      student("dependency", "e5", e5),
      student("dependency", "all-trees", { ...e5, trainSentences: undefined }),
      student("dependency", "hard", { ...e5, distil: taught("dependency") }),
      student("dependency", "soft", { ...e5, distil: { ...taught("dependency"), soft: true } }),
    ],
  };
}

export const studies: kit.Study[] = Object.entries({
  english,
  english_steps: englishSteps,
  many_languages: manyLanguages,
}).map(([name, compact]) => ({
  name,
  at: (scale) => scale === "compact" ? compact() : { runs: [] },
}));
