/** A parser's run as data. */
import { CorpusSource } from "../corpora/corpus.ts";
import { PUNCTUATION_RULES } from "../evaluate/attachments.ts";
import type { GraphSettings } from "../models/graph/entry.ts";
import { parserEntry } from "../models/registry.ts";
import type { SpanSettings } from "../models/span/entry.ts";
import { TaggerSpec } from "../models/tagger/entry.ts";
import { WordsSpec } from "../network/description.ts";
import { TrainingSettings } from "../network/training.ts";
import { count, validate, z } from "../support/schema.ts";
import { resolveWords } from "../words/kinds.ts";
import { JointSettings } from "./joint.ts";
import { Distillation } from "./teacher.ts";

// A setting added later must be optional, with its absence meaning the old behaviour: absent
// settings are not hashed, so earlier records stay valid.
const run = {
  words: z.array(WordsSpec).min(1),
  training: TrainingSettings,
  seed: z.int().nonnegative(),
  corpus: CorpusSource,
  trainSentences: count.optional(),
  loss: z.string().optional(),
  /** How the weights are stored. Scores are those of the stored weights. */
  precision: z.enum(["F32", "F16", "I8"]),
  /** The parser's name in the registry, where it is not the first for its task. */
  architecture: z.string().optional(),
  /** The parser whose weights it starts from, and which treebank's, if that is a joint model. */
  from: z.strictObject({ model: z.string(), treebank: z.string().optional() }).optional(),
  /** It also learns from a teacher's trees for unlabelled text. */
  distil: Distillation.optional(),
};

// `parser` has the type of the task's first parser, and is checked by its own architecture's schema.
const RunSpec = z.discriminatedUnion("task", [
  z.strictObject({
    task: z.literal("constituency"),
    ...run,
    parser: z.custom<SpanSettings>(),
    /** `own` is each treebank's own rule, in a joint run. */
    scoring: z.enum(["collins", "spmrl", "own"]),
    /** Given for a joint run, whose corpus is catalogue ids joined by +. */
    joint: JointSettings.optional(),
    /** Labels keep their function tags, in training and in scoring. */
    functionTags: z.literal(true).optional(),
  }).refine(
    ({ joint, scoring, corpus, loss }) =>
      joint ? scoring === "own" && typeof corpus === "string" && !loss : scoring !== "own",
    "a joint run takes catalogued corpora, their own scoring, and the parser's own loss",
  ),
  z.strictObject({
    task: z.literal("dependency"),
    ...run,
    parser: z.custom<GraphSettings>(),
    tagger: TaggerSpec.nullable(),
    scoring: z.strictObject({ punctuation: z.enum(PUNCTUATION_RULES), subtypes: z.boolean() }),
  }),
]).refine(
  (spec) =>
    spec.words.some(({ kind }) => kind === "tags") === Boolean("tagger" in spec && spec.tagger),
  "the words include tags if, and only if, the run has a tagger",
).refine(
  (spec) => !(spec.distil && spec.task === "constituency" && spec.joint),
  "a teacher's student takes one treebank, or several pooled by commas",
);
export type RunSpec = Readonly<z.infer<typeof RunSpec>>;

/** What tables and model cards call a run's training data. */
export function corpusName(corpus: CorpusSource): string {
  return typeof corpus === "string" ? corpus : [corpus.train].flat().join(", ");
}

export function checkedSpec(given: RunSpec): RunSpec {
  const what = "the run's settings";
  const spec = validate(RunSpec, given, what);
  const { parser } = validate(z.object({ parser: parserEntry(spec).settings }), spec, what);
  spec.words.forEach(resolveWords);
  return { ...spec, parser } as RunSpec;
}
