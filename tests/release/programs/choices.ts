/** The tiny runs, as a user asks for them. */
import { fileURLToPath } from "node:url";
import type { Grid, TrainOptions } from "../../../lib/mod.ts";
import "./namespace_parts.ts";
import "./own_parts.ts";

export const stored = (path: string): string =>
  fileURLToPath(new URL(`../stored/${path}`, import.meta.url));

const corpus = (ending: string) => ({
  train: stored(`inputs/train.${ending}`),
  dev: stored(`inputs/dev.${ending}`),
  test: stored(`inputs/test.${ending}`),
});
export const PHRASES = corpus("mrg");
export const ARCS = corpus("conllu");

export const SPAN = {
  "parser.encoder.width": 16,
  "parser.encoder.layers": 1,
  "parser.encoder.heads": 2,
  "parser.encoder.headWidth": 4,
  "parser.encoder.feedForward": 16,
  "parser.labelHidden": 16,
  "training.learningRate": 0.02,
  "training.batchSentences": 16,
  "training.schedule.checks": 4,
};
export const GRAPH = {
  "parser.hidden": 8,
  "parser.layers": 1,
  "parser.pairWidth": 8,
  "parser.arcHidden": 8,
  "parser.labelHidden": 8,
  "training.learningRate": 0.03,
  "training.schedule.checks": 4,
};
export const TAGGER = {
  "tagger.settings.hidden": 6,
  "tagger.words.0.width": 4,
  "tagger.words.1.embedding": 4,
  "tagger.words.1.hidden": 4,
  "tagger.training.learningRate": 0.04,
  "tagger.training.schedule.length": 1,
  "tagger.training.schedule.leastSteps": 40,
};
export const CHARACTERS = { "words.0.embedding": 4, "words.0.hidden": 4 };

/** The runs that were stopped at `STOPPED_AT`. */
export const INTERRUPTED = {
  constituency: { corpus: PHRASES, scale: "smoke", steps: 24, set: { ...SPAN, ...CHARACTERS } },
  dependency: {
    corpus: ARCS,
    scale: "smoke",
    steps: 24,
    words: "characters",
    set: { ...GRAPH, ...TAGGER, ...CHARACTERS, "words.1.width": 4 },
  },
} satisfies Record<string, TrainOptions>;
export const STOPPED_AT = 19;

/** They are at `compact`, since only then do records go to the store. */
const spanGrid = {
  task: "constituency",
  corpus: PHRASES,
  scale: "compact",
  steps: 8,
  words: "table",
  set: SPAN,
} as const;

export const GRIDS = {
  named: {
    ...spanGrid,
    name: "named",
    seeds: [1, 2],
    rows: { a: {}, b: { words: "table+release-suffixes", loss: "release-spans" } },
  },
  arcs: {
    name: "arcs",
    task: "dependency",
    corpus: ARCS,
    scale: "compact",
    steps: 4,
    trainSentences: 32,
    tags: false,
    seeds: [1],
    set: GRAPH,
    rows: { own: { words: "release-suffixes", loss: "release-arcs" } },
    claims: [],
  },
  namespace: {
    ...spanGrid,
    name: "namespace",
    seeds: [1],
    rows: { words: { words: "table+release-capitals" }, loss: { loss: "release-root" } },
  },
} satisfies Record<string, Grid>;
