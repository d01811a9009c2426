/**
 * The networks that a user's parser comes with: an annotator, and a segmenter. They are trained
 * apart from it and have hashes of their own, so the parser's run is the same with or without them.
 */
import { ANNOTATOR, annotatorEntry, AnnotatorSpec } from "../models/annotator/entry.ts";
import { epochs, type Scale } from "../models/presets.ts";
import { SEGMENTER, segmenterEntry, SegmenterSpec } from "../models/segmenter/entry.ts";
import type { Description } from "../network/description.ts";
import type { TrainingSettings } from "../network/training.ts";
import { ParselabError } from "../support/errors.ts";
import { validate, type z } from "../support/schema.ts";
import { resolveWords } from "../words/kinds.ts";
import { baseCard } from "./base.ts";
import { withChanges } from "./changes.ts";
import { hashOf, TRAINING_REVISION } from "./hash.ts";
import type { Run } from "./identify.ts";
import type { RunSpec } from "./spec.ts";
import { CONTINUING_RATE } from "./specify.ts";

export interface CompanionChoices {
  /**
   * Whether a dependency parser also learns the tags, features and lemmas that its treebank has.
   * It does by default, unless `tags` is false or the model of `from` has no annotator.
   */
  readonly annotate?: boolean;
  /** Also learn to find sentences, tokens and multiword tokens in text. */
  readonly segment?: boolean;
}

export interface Companions {
  readonly annotator?: AnnotatorSpec;
  readonly segmenter?: SegmenterSpec;
}
type Schedule = TrainingSettings["schedule"];
type Role = keyof Companions;
type Changes = Readonly<Record<string, unknown>>;

/** Parts the settings of `set` that are the companions' from those that are the run's. */
export function splitChanges(set: Changes = {}): Record<"run" | Role, Changes> {
  const parts: Record<"run" | Role, Record<string, unknown>> = {
    run: {},
    annotator: {},
    segmenter: {},
  };
  for (const [path, value] of Object.entries(set)) {
    const [role, rest] = path.split(/\.(.*)/s);
    if (rest && (role === "annotator" || role === "segmenter")) parts[role][rest] = value;
    else parts.run[path] = value;
  }
  return parts;
}

function changed<Spec extends { training: TrainingSettings }>(
  role: Role,
  schema: z.ZodType<Spec>,
  spec: Spec | undefined,
  set: Changes,
): Spec | undefined {
  const check = (given: Spec): Spec => validate(schema, given, `the ${role}'s settings`);
  if (spec) return check(withChanges(spec, { set }, check));
  if (Object.keys(set).length > 0) throw new ParselabError(`this model has no ${role} to set`);
}

/** Raised when a change to how a trained companion goes on alters results. */
const CONTINUING_REVISION = 1;
/** The steps in which a trained annotator learns a few corrections. */
const CORRECTING_STEPS = 500;

/** It keeps its last weights, since a few dev trees may hold nothing of what it is to learn. */
function continuing(training: TrainingSettings, schedule: Schedule): TrainingSettings {
  const learningRate = CONTINUING_RATE * training.learningRate;
  return { ...training, learningRate, schedule, keepLast: true };
}

function annotatorFor(scale: Scale, base?: Description): AnnotatorSpec {
  const fresh = ANNOTATOR[scale];
  if (!base) return fresh;
  const schedule = { ...fresh.training.schedule, leastSteps: CORRECTING_STEPS };
  const settings = base.settings as AnnotatorSpec["settings"];
  return { ...fresh, words: base.words, settings, training: continuing(fresh.training, schedule) };
}

/** A trained one's length follows the treebank, so that a few trees cannot make it forget. */
function segmenterFor(scale: Scale, base?: Description): SegmenterSpec {
  const fresh = SEGMENTER[scale];
  if (!base) return fresh;
  const settings = base.settings as SegmenterSpec["settings"];
  return { ...fresh, settings, training: continuing(fresh.training, epochs(3, 1, 60)) };
}

export function specifyCompanions(
  spec: RunSpec,
  choices: CompanionChoices & { scale?: Scale; set?: Changes },
): Companions {
  const isDependency = spec.task === "dependency";
  const base = spec.from && baseCard(spec.from.model, spec.task).networks;
  // A fresh annotator's tags would replace those of a tagger that has seen far more trees.
  const annotates = base ? "annotator" in base : isDependency && spec.tagger !== null;
  const { scale = "compact", segment, annotate = annotates } = choices;
  if (annotate && !isDependency) throw new ParselabError("only a dependency parser annotates");
  if (segment && !isDependency && spec.joint) {
    throw new ParselabError("a joint model cannot have a segmenter");
  }
  const set = splitChanges(choices.set);
  const annotator = annotate ? annotatorFor(scale, base?.annotator) : undefined;
  const segmenter = segment ? segmenterFor(scale, base?.segmenter) : undefined;
  if (Object.keys(set.annotator).some((path) => /^words(\.\d+(\.(kind|file|hub))?)?$/.test(path))) {
    throw new ParselabError("the annotator's kinds of words cannot be changed");
  }
  return {
    annotator: changed("annotator", AnnotatorSpec, annotator, set.annotator),
    segmenter: changed("segmenter", SegmenterSpec, segmenter, set.segmenter),
  };
}

/** Runs on one treebank share it, whatever their parsers. */
export function companionHash({ spec, data }: Run, role: Role, companions: Companions): string {
  const { annotator } = companions;
  const revisions = role === "segmenter" ? [segmenterEntry.revision] : [
    annotatorEntry.revision,
    ...annotator!.words.map((part) => resolveWords(part).entry.revision),
  ];
  return hashOf({
    spec: companions[role],
    data: Object.entries(data).filter(([name]) => /^(corpus|from)/.test(name)),
    trainSentences: spec.trainSentences,
    precision: spec.precision,
    revisions: [TRAINING_REVISION, ...revisions, ...spec.from ? [CONTINUING_REVISION] : []],
  });
}

/** Names the cache folder of a parser with its companions. With none, it is the run's own. */
export function modelHash(run: Run, companions: Companions): string {
  const roles = (["annotator", "segmenter"] as const).filter((role) => companions[role]);
  if (roles.length === 0 && !run.spec.from) return run.hash;
  return hashOf([run.hash, ...roles.map((role) => companionHash(run, role, companions))]);
}
