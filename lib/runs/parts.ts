/**
 * The networks that a model holds beside its parser, in one table. Each has a hash of its own, so
 * runs on one treebank share those that do not read the parser. The tagger comes first, since the parser reads its tags. The others
 * are added afterwards, so the parser's run is the same with or without them.
 */
import type { Corpus } from "../corpora/corpus.ts";
import {
  ANNOTATOR,
  ANNOTATOR_REVISION,
  AnnotatorSpec,
  OWN_WORDS_ANNOTATOR,
} from "../models/annotator/entry.ts";
import { epochs, type Scale } from "../models/presets.ts";
import { SEGMENTER, segmenterEntry, SegmenterSpec } from "../models/segmenter/entry.ts";
import { TAGGER, taggerEntry, TaggerSpec } from "../models/tagger/entry.ts";
import type { Description } from "../network/description.ts";
import { partsFor, type StoredModel, type StoredNetwork } from "../network/stored.ts";
import type { TrainingSettings } from "../network/training.ts";
import type { Opened } from "../parsing/model.ts";
import { ParselabError } from "../support/errors.ts";
import { cachePath } from "../support/paths.ts";
import { validate, type z } from "../support/schema.ts";
import type { Tagging } from "../train/jackknife.ts";
import type { Home } from "../train/part.ts";
import type { Watch } from "../train/progress.ts";
import { scheduleOf } from "../train/schedule.ts";
import type { Segmenting } from "../train/segmenting.ts";
import { type Annotation, annotationOf } from "../treebank/annotation.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import { resolveWords } from "../words/kinds.ts";
import { baseCard, CONTINUING_RATE } from "./base.ts";
import { withChanges, withSteps } from "./changes.ts";
import { hashOf, TRAINING_REVISION } from "./hash.ts";
import type { Run } from "./identify.ts";
import { provenance } from "./provenance.ts";
import type { RunSpec } from "./spec.ts";

export interface PartChoices {
  /**
   * Whether a dependency parser also learns the tags, features and lemmas that its treebank has.
   * It does by default, unless `tags` is false or the model of `from` has no annotator.
   */
  readonly annotate?: boolean;
  /** Also learn to find sentences, tokens and multiword tokens in text. */
  readonly segment?: boolean;
}

interface Specs {
  readonly tagger: TaggerSpec;
  readonly annotator: AnnotatorSpec;
  readonly segmenter: SegmenterSpec;
}
type Role = keyof Specs;

/** What training each gives. */
interface Learned {
  readonly tagger: Tagging;
  readonly annotator: { readonly network?: StoredNetwork };
  readonly segmenter: Segmenting;
}

interface Part<R extends Role> {
  readonly schema: z.ZodType<Specs[R]>;
  readonly revision: number;
  readonly presets: Record<Scale, Specs[R]>;
  /** It reads the finished parser's encoder beside its own words, and so serves that parser alone. */
  readonly readsParser?: boolean;
  /** How a trained one goes on, where not as a fresh one trains. Its revision is then hashed too. */
  readonly continuing?: {
    readonly revision: number;
    schedule(fresh: Schedule): Schedule;
  };
  load(): Promise<
    (spec: Specs[R], home: Home, trees: Corpus<DependencyTree>, watch: Watch) => Promise<Learned[R]>
  >;
}
type Schedule = TrainingSettings["schedule"];

const PARTS: { [R in Role]: Part<R> } = {
  tagger: {
    schema: TaggerSpec,
    revision: taggerEntry.revision,
    presets: TAGGER,
    load: async () => (await import("../train/jackknife.ts")).tagCorpus,
  },
  annotator: {
    schema: AnnotatorSpec,
    revision: ANNOTATOR_REVISION,
    presets: ANNOTATOR,
    readsParser: true,
    // These steps are enough to learn a few corrections.
    continuing: { revision: 1, schedule: (fresh) => ({ ...fresh, leastSteps: 500 }) },
    load: async () => (await import("../train/annotating.ts")).trainAnnotator,
  },
  segmenter: {
    schema: SegmenterSpec,
    revision: segmenterEntry.revision,
    presets: SEGMENTER,
    // Its length follows the treebank, so that a few trees cannot make it forget.
    continuing: { revision: 1, schedule: () => epochs(3, 1, 60) },
    load: async () => (await import("../train/segmenting.ts")).trainSegmenter,
  },
};

/** The parts that are added to a finished parser, in the order of their training. */
export const ADDED = ["annotator", "segmenter"] as const;
type Added = typeof ADDED[number];
/** By role. One treebank of several may have its own: see `roleIn`. */
export type PartSpecs = Partial<Pick<Specs, Added>> & {
  [ofTreebank: `${Added}:${string}`]: Specs[Added];
};

/** @param base the trained part that it goes on from, which brings its words and sizes */
export function partSpec<R extends Role>(role: R, scale: Scale, base?: Description): Specs[R] {
  const { presets, continuing } = PARTS[role];
  const fresh = presets[scale];
  if (!base) return fresh;
  const { learningRate, schedule } = fresh.training;
  const changes = continuing && {
    learningRate: CONTINUING_RATE * learningRate,
    schedule: continuing.schedule(schedule),
    // A few dev trees may hold nothing of what it is to learn.
    keepLast: true,
  };
  return {
    ...fresh,
    ..."words" in fresh && { words: base.words },
    settings: base.settings,
    training: { ...fresh.training, ...changes },
  };
}

type Changes = Readonly<Record<string, unknown>>;

/** The settings of `set` that are a part's, without its name; or with no role, the parser's run's. */
export function changesFor(set: Changes = {}, role?: Added): Changes {
  const own = Object.entries(set).flatMap(([path, value]) => {
    const owner = ADDED.find((one) => path.startsWith(`${one}.`));
    return owner === role ? [[role ? path.slice(role.length + 1) : path, value]] : [];
  });
  return Object.fromEntries(own);
}

/** Whether a run's parser learns from more than its treebank: a teacher, a base or pre-trained words. */
function knowsMore({ from, distil, words }: RunSpec): boolean {
  return Boolean(from || distil) || words.some(({ file, hub }) => file || hub);
}

export function specifyParts(
  spec: RunSpec,
  choices: PartChoices & { scale?: Scale; set?: Changes },
): PartSpecs {
  const isDependency = spec.task === "dependency";
  const base = spec.from &&
    partsFor(baseCard(spec.from.model, spec.task).networks, spec.from.treebank);
  // A fresh annotator's tags would replace those of a tagger that has seen far more trees.
  const annotates = base ? "annotator" in base : isDependency && spec.tagger !== null;
  const { scale = "compact", segment, annotate = annotates } = choices;
  if (annotate && !isDependency) throw new ParselabError("only a dependency parser annotates");
  const specified = <R extends Added>(role: R, wanted?: boolean): Specs[R] | undefined => {
    const set = changesFor(choices.set, role);
    const paths = Object.keys(set);
    if (paths.some((path) => /^words(\.\d+(\.(kind|file|hub))?)?$/.test(path))) {
      throw new ParselabError(`the ${role}'s kinds of words cannot be changed`);
    }
    const check = (given: Specs[R]): Specs[R] =>
      validate(PARTS[role].schema, given, `the ${role}'s settings`);
    const preset = role === "annotator" && !knowsMore(spec)
      ? OWN_WORDS_ANNOTATOR[scale] as Specs[R]
      : partSpec(role, scale, base?.[role]);
    if (wanted) return check(withChanges(preset, { set }, check));
    if (paths.length > 0) throw new ParselabError(`this model has no ${role} to set`);
  };
  return {
    annotator: specified("annotator", annotate),
    segmenter: specified("segmenter", segment),
  };
}

/** The steps a second that a small network is taken to make, when a budget is in minutes. */
export const PART_STEPS_A_SECOND = 20;

/**
 * A run and its parts, none of which trains for more than `steps`, unless its schedule was `set`.
 *
 * @param trees the size of the training set
 */
export function withinBudget(
  spec: RunSpec,
  parts: PartSpecs,
  steps: number,
  trees: number,
  set: Changes = {},
): [RunSpec, PartSpecs] {
  const cut = <Spec extends Specs[Role]>(role: Role, own?: Spec | null): Spec | undefined => {
    if (!own) return;
    const isSet = Object.keys(set).some((path) => path.startsWith(`${role}.training.schedule`));
    const planned = scheduleOf(own.training, Math.ceil(trees / own.training.batchSentences)).steps;
    return isSet || planned! <= steps ? own : withSteps(own, steps);
  };
  return [
    spec.task === "dependency" ? { ...spec, tagger: cut("tagger", spec.tagger) ?? null } : spec,
    { annotator: cut("annotator", parts.annotator), segmenter: cut("segmenter", parts.segmenter) },
  ];
}

export function partHash<R extends Role>(
  { spec, data, hash }: Pick<Run, "spec" | "data"> & Partial<Run>,
  role: R,
  own: Specs[R],
): string {
  const { revision, continuing, readsParser } = PARTS[role];
  const words = "words" in own ? own.words : [];
  return hashOf({
    spec: own,
    data: Object.entries(data).filter(([name]) => new RegExp(`^(corpus|from|${role})`).test(name)),
    parser: readsParser && hash,
    trainSentences: spec.trainSentences,
    precision: spec.precision,
    revisions: [
      TRAINING_REVISION,
      revision,
      ...words.map((part) => resolveWords(part).entry.revision),
      ...spec.from && continuing ? [continuing.revision] : [],
    ],
  });
}

/** Names the cache folder of a parser with its added parts. With none, it is the run's own. */
export function modelHash(run: Run, parts: PartSpecs): string {
  const hashes = Object.entries(parts).flatMap(([name, own]) =>
    own ? partHash(run, name.split(":")[0] as Added, own) : []
  );
  return hashes.length === 0 && !run.spec.from ? run.hash : hashOf([run.hash, ...hashes]);
}

/** Trains a part, from the run's base if that has one, unless this cache has finished it. */
export async function trainPartOf<R extends Role>(
  run: Run,
  role: R,
  own: Specs[R],
  trees: Corpus<DependencyTree>,
  watch: Watch,
  { base, parser }: { base?: StoredModel; parser?: StoredModel },
): Promise<Learned[R]> {
  // A tagger may read files, and its hash has their names without their folders.
  const hash = role === "tagger" ? run.tagging! : partHash(run, role, own);
  const { openStored, parsedBy } = await import("../parsing/open.ts");
  const home: Home = {
    home: cachePath(`${role}s`, hash),
    precision: run.spec.precision,
    training: provenance(run),
    base: base?.networks[role],
    parse: (sentences, { eightBits }) =>
      parsedBy(parser!, sentences, eightBits ? "8-bit" : "single", watch.signal),
    async annotateAsBefore(sentences): Promise<Annotation[]> {
      using model = await openStored(base!, "the model to go on from");
      const { analyser, predicts } = model.in() as Opened<"dependency">;
      const trees = analyser.best(sentences.map((words) => ({ words })));
      return trees.map((tree) => annotationOf(tree, predicts));
    },
  };
  return await (await PARTS[role].load())(own, home, trees, watch);
}
