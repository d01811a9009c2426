/** How each shipped parser is trained. docs/english.md gives the reasons. */
import { kit } from "../../mod.ts";
import { SEGMENTERS } from "./segmenters.ts";

type Changes = Readonly<Record<string, unknown>>;

export interface Recipe extends kit.Choices {
  readonly task: "constituency" | "dependency";
  /** Changes to its annotator's settings. A dependency parser has one. */
  readonly annotator?: Changes;
  /** What it parses in by default: 8 bits, where they cost under 0.1 on dev. */
  readonly products?: "8-bit";
}

/** What the teachers parse. `deno task ship` makes it from the pre-training text. */
export const TAUGHT = kit.cachePath("text", "en-taught.txt.gz");

const training = (
  batchSentences: number,
  learningRate: number,
  length: number,
  checks: number,
): Changes => ({
  "precision": "I8",
  "words.0.plain": true,
  "training.batchSentences": batchSentences,
  "training.learningRate": learningRate,
  "training.warmupSteps": 200,
  "training.schedule": { kind: "linear", length, unit: "steps", checks },
});

const LIGHT_DROPOUT = {
  "parser.encoder.contentDropout": 0.1,
  "parser.encoder.attentionDropout": 0.1,
  "parser.encoder.residualDropout": 0.1,
};
/** An encoder knows where words stand. */
export const OVER_ENCODER = { ...LIGHT_DROPOUT, "parser.encoder.positions": false };

const biaffine = (hidden: number, layers: number, dropout: number): Changes => ({
  "parser.hidden": hidden,
  "parser.layers": layers,
  "parser.dropout": dropout,
  // Questions have crossing arcs.
  "parser.decoder": "spanning-tree",
});

const PHRASES = { task: "constituency", corpus: "en-masc-penn" } as const;
const ARCS = {
  task: "dependency",
  corpus: "ud-en-ewt",
  architecture: "biaffine",
  tags: false,
} as const;

const ROBERTA = {
  words: "bert:FacebookAI/roberta-large",
  adapters: 24,
  products: "8-bit",
} as const;
const XLM_R = {
  words: "bert:FacebookAI/xlm-roberta-base",
  adapters: 48,
  products: "8-bit",
} as const;
/** With its last subword standing for a word, a final "U.S." was read as a full stop. */
const FIRST_SUBWORD = { "words.0.subword": "first" };

/** The lower half of a 12-layer MiniLM learns syntax faster than a whole 6-layer one. */
export const HALF_OF_E5 = { words: "bert:intfloat/e5-small-v2", set: { "words.0.layers": 6 } };
/** E5 sees no capitals, and characters do. */
const STUDENT = { words: `${HALF_OF_E5.words}+characters`, products: "8-bit" } as const;
const OF_STUDENT = {
  ...HALF_OF_E5.set,
  ...FIRST_SUBWORD,
  "words.0.trimmed": true,
  "words.1.plain": true,
};
const TINY = { words: "table+characters" };
const OF_TINY = { "words.0.minCount": 10, "words.1.plain": true, "words.1.dropout": 0 };

/** The text is edited prose. EWT adds the writing of the web, and MASC e-mail, blogs and speech. */
const TAUGHT_PHRASES = {
  teacher: "en-constituency-large",
  text: [TAUGHT],
  corpora: ["ud-en-ewt"],
  goldRepeats: 2,
  without: ["en-mctb"],
};
const TAUGHT_ARCS = {
  teacher: "en-dependency-large",
  text: [TAUGHT],
  corpora: ["en-masc", "en-masc-3"],
  goldRepeats: 4,
  without: ["ud-en-gum"],
};

const HEADS = {
  "training.schedule": kit.epochs(5, 1),
  "words.1.hidden": 32,
  "settings.dropout": 0.25,
};
/** A large encoder reads the treebank once, in 8 bits. */
const HEADS_OVER_ENCODER = {
  ...HEADS,
  "settings": { narrow: 256, hidden: 96, layers: 1, dropout: 0.25 },
  "training.eightBits": true,
  "training.bfloat16": true,
  "training.batchSentences": 32,
  "training.learningRate": 3e-3,
};
/** Each of 26 languages has its own, so they are small. */
const SMALL_HEADS = {
  "settings": { narrow: 80, hidden: 32, layers: 1, dropout: 0.2 },
  "words.0.width": 16,
  "words.0.minCount": 3,
  "words.1.embedding": 16,
  "words.1.hidden": 24,
  "training.eightBits": true,
  "training.bfloat16": true,
  "training.schedule": kit.epochs(6, 1, 1000),
  "leastAccuracy": 88,
};

/** Each teacher stands before its students. */
export const RECIPES = new Map<string, Recipe>(Object.entries({
  "en-constituency-large": {
    ...PHRASES,
    ...ROBERTA,
    set: {
      ...training(128, 1e-3, 2100, 7),
      ...FIRST_SUBWORD,
      ...OVER_ENCODER,
      "words.0.rateShare": 0.6,
      "training.subBatchWords": 220,
    },
  },
  "en-constituency": {
    ...PHRASES,
    ...STUDENT,
    distil: TAUGHT_PHRASES,
    set: {
      ...training(256, 1e-3, 4200, 4),
      ...OF_STUDENT,
      ...OVER_ENCODER,
      "words.0.rateShare": 0.3,
      "parser.encoder.layers": 1,
    },
  },
  "en-constituency-tiny": {
    ...PHRASES,
    ...TINY,
    distil: TAUGHT_PHRASES,
    set: { ...training(256, 2e-3, 4800, 4), ...OF_TINY, ...LIGHT_DROPOUT },
  },
  "en-dependency-large": {
    ...ARCS,
    ...ROBERTA,
    set: {
      ...training(96, 2e-3, 1800, 4),
      ...FIRST_SUBWORD,
      ...biaffine(256, 1, 0.2),
      "words.0.rateShare": 0.3,
      "training.subBatchWords": 440,
    },
    annotator: HEADS_OVER_ENCODER,
  },
  "en-dependency": {
    ...ARCS,
    ...STUDENT,
    distil: TAUGHT_ARCS,
    set: {
      ...training(256, 2e-3, 4500, 4),
      ...OF_STUDENT,
      ...biaffine(128, 1, 0.1),
      "words.0.rateShare": 0.2,
    },
    annotator: HEADS_OVER_ENCODER,
  },
  "en-dependency-tiny": {
    ...ARCS,
    ...TINY,
    products: "8-bit",
    distil: TAUGHT_ARCS,
    set: { ...training(256, 3e-3, 5500, 4), ...OF_TINY, ...biaffine(128, 3, 0.15) },
    annotator: HEADS,
  },
  "multi-constituency": {
    task: "constituency",
    corpus: kit.MANY.constituency,
    ...XLM_R,
    set: {
      ...training(256, 1e-3, 1500, 2),
      ...OVER_ENCODER,
      "words.0.rateShare": 1,
      "words.0.byScript": true,
    },
  },
  "multi-dependency": {
    ...ARCS,
    corpus: kit.MANY.dependency,
    ...XLM_R,
    set: {
      ...training(160, 2e-3, 2600, 3),
      ...biaffine(256, 1, 0.2),
      "words.0.rateShare": 0.5,
      "words.0.byScript": true,
      "training.subBatchWords": 800,
    },
    annotator: SMALL_HEADS,
  },
}));

/** A shipped model's run, and the parts that are added to its parser. */
export function recipeOf(name: string): Required<Pick<kit.DeclaredRun, "spec" | "parts">> {
  const { task, annotator = {}, products: _, ...choices } = RECIPES.get(name)!;
  const spec = kit.specify(task, choices);
  const set = Object.fromEntries(
    Object.entries(annotator).map(([path, value]) => [`annotator.${path}`, value]),
  );
  const parts = kit.specifyParts(spec, { annotate: task === "dependency", set });
  return { spec, parts: { ...parts, ...SEGMENTERS[name] } };
}
