/** How each shipped parser is trained. docs/english.md gives the reasons. */
import type { Task } from "../../corpora/catalogue.ts";
import { epochs } from "../../models/presets.ts";
import type { PartChoices } from "../../runs/parts.ts";
import type { Choices } from "../../runs/specify.ts";
import { mirrored, SHARDS } from "../rows.ts";

export interface Recipe extends Choices, PartChoices {
  readonly task: Task;
}

const SHIPPING = { "precision": "I8", "words.0.plain": true, "training.warmupSteps": 150 };

export const PHRASES = {
  task: "constituency",
  corpus: "en-masc,en-masc-3",
  set: {
    ...SHIPPING,
    "training.batchSentences": 24,
    "parser.encoder.positions": false,
    "parser.encoder.contentDropout": 0.1,
    "parser.encoder.attentionDropout": 0.1,
    "parser.encoder.residualDropout": 0.1,
  },
} as const;

const ARCS = {
  task: "dependency",
  corpus: "ud-en-ewt",
  architecture: "biaffine",
  tags: false,
  annotate: true,
  segment: true,
  set: {
    ...SHIPPING,
    "training.learningRate": 2e-3,
    "parser.layers": 1,
    "annotator.words.0.plain": true,
    "annotator.words.1.plain": true,
    "segmenter.settings.afterRules": true,
    "segmenter.training.schedule.length": 5000,
  },
} as const;

const LARGE = { words: "bert:FacebookAI/roberta-base", adapters: 32 };

const CONSTITUENCY_LARGE: Recipe = {
  ...PHRASES,
  ...LARGE,
  set: {
    ...PHRASES.set,
    "training.batchSentences": 32,
    "training.eightBits": true,
    "training.schedule": epochs(4, 1),
  },
};

const DEPENDENCY_LARGE: Recipe = {
  ...ARCS,
  ...LARGE,
  set: {
    ...ARCS.set,
    "words.0.rateShare": 0.5,
    "training.eightBits": true,
    "training.schedule": epochs(7, 3),
  },
};

export const TEXT = mirrored(SHARDS[0]);
export const TEXT_DIGESTS = { "text.0": SHARDS[0].sha256 };

/** The lower half of a 12-layer MiniLM learns syntax faster than a whole 6-layer one. */
export const STUDENT_ENCODER = { words: "bert:intfloat/e5-small-v2", set: { "words.0.layers": 6 } };

const CONSTITUENCY: Recipe = {
  ...PHRASES,
  words: STUDENT_ENCODER.words,
  distil: {
    teacher: "en-constituency-large",
    text: [TEXT],
    sentences: 45_000,
    // The text is edited prose, and EWT adds the writing of the web.
    corpora: ["ud-en-ewt"],
    without: ["en-mctb"],
    goldRepeats: 2,
  },
  set: {
    ...PHRASES.set,
    ...STUDENT_ENCODER.set,
    "words.0.trimmed": true,
    "words.0.rateShare": 0.3,
    "parser.encoder.layers": 1,
    "training.batchSentences": 48,
    "training.schedule": epochs(2, 2),
  },
};

const DEPENDENCY: Recipe = {
  ...ARCS,
  // The encoder sees no capitals, and characters do.
  words: `${STUDENT_ENCODER.words}+characters`,
  distil: {
    teacher: "en-dependency-large",
    text: [TEXT],
    sentences: 40_000,
    // The text is edited prose, and MASC adds e-mail, blogs and speech.
    corpora: ["en-masc", "en-masc-3"],
    without: ["ud-en-gum"],
    goldRepeats: 4,
  },
  set: {
    ...ARCS.set,
    ...STUDENT_ENCODER.set,
    "words.0.trimmed": true,
    "words.0.rateShare": 0.2,
    "words.1.plain": true,
    "training.batchSentences": 48,
    "training.schedule": epochs(2, 2),
  },
};

/** Each teacher stands before its student. */
export const RECIPES = new Map([
  ["en-constituency-large", CONSTITUENCY_LARGE],
  ["en-dependency-large", DEPENDENCY_LARGE],
  ["en-constituency", CONSTITUENCY],
  ["en-dependency", DEPENDENCY],
]);
