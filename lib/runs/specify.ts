/** Builds a run's spec from a scale and a few choices. */
import { catalogueEntry, type CorpusEntry, type Task } from "../corpora/catalogue.ts";
import { type CorpusSource, OwnCorpus } from "../corpora/corpus.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { presetOver, type Scale, SCALES } from "../models/presets.ts";
import { parserEntry, storedName } from "../models/registry.ts";
import type { TaggerSpec } from "../models/tagger/entry.ts";
import type { WordsSpec } from "../network/description.ts";
import { shippedFolder } from "../network/shipped.ts";
import type { TrainingSettings } from "../network/training.ts";
import { ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import { userPath } from "../support/paths.ts";
import { definedWords } from "../words/kinds.ts";
import { isEncoder } from "../words/origin.ts";
import { baseCard, baseTreebank, CONTINUING_RATE } from "./base.ts";
import { withChanges } from "./changes.ts";
import { JOINT_DEFAULTS, JointSettings, treebanksIn } from "./joint.ts";
import { partSpec } from "./parts.ts";
import { checkedSpec, type RunSpec } from "./spec.ts";
import { Distillation } from "./teacher.ts";

export interface Choices {
  /**
   * Constituency treebanks joined by +, as in "en-masc+fr-sequoia", train one joint model. Treebanks
   * of one scheme joined by commas, as in "en-masc,en-masc-3", are pooled into one.
   */
  readonly corpus: CorpusSource;
  /** Changes to the settings of joint training. It makes a joint model of one treebank too. */
  readonly joint?: Partial<JointSettings>;
  /** `compact` by default. */
  readonly scale?: Scale;
  /** For dependencies, `graph` (Wang et al.; the default) or `biaffine` (Dozat & Manning). */
  readonly architecture?: string;
  /** A trained parser to go on from: any name that `loadParser` takes. It brings its words and sizes. */
  readonly from?: string;
  /** If that is a joint model, the language whose labels are kept. */
  readonly language?: string;
  /** As `--words` takes it, such as "characters+vectors:glove.txt", or spelt out. */
  readonly words?: string | readonly WordsSpec[];
  /** Freezes the encoder of `bert:NAME`, and trains low-rank adapters of this rank in its place. */
  readonly adapters?: number;
  /** Also learn from a teacher's trees for unlabelled text: `{ teacher, text: [file] }`. */
  readonly distil?: Distillation;
  /** The name of a loss from `defineLoss`, in place of the parser's own. */
  readonly loss?: string;
  /** The length of training, with the schedule fitted to it. */
  readonly steps?: number;
  /** Train on a sample of so many sentences, which is the same for every seed. */
  readonly trainSentences?: number;
  readonly seed?: number;
  /** Whether a dependency parser reads predicted tags; it does by default. */
  readonly tags?: boolean;
  /** Keep function tags, as in NP-SBJ, in training, parsing and scoring. */
  readonly functionTags?: boolean;
  /** Any other settings, by their path in the spec: `{ "parser.encoder.layers": 2 }`. */
  readonly set?: Readonly<Record<string, unknown>>;
}

export const CHOICES: readonly (keyof Choices)[] = [
  "corpus",
  "joint",
  "scale",
  "architecture",
  "from",
  "language",
  "words",
  "adapters",
  "distil",
  "loss",
  "steps",
  "trainSentences",
  "seed",
  "tags",
  "functionTags",
  "set",
];

/** Those of `train` that change nothing in a spec. `specify` takes them too. */
const PART_CHOICES = ["annotate", "segment"];
export const RUN_OPTIONS = ["minutes", "out", "again", "licence", "credit", "signal", "onProgress"];

/** What other libraries' users reach for. */
export const GUESSES = {
  epochs: '"steps"',
  learningRate: 'set: { "training.learningRate": … }',
  lr: 'set: { "training.learningRate": … }',
  batchSize: 'set: { "training.batchSentences": … }',
};

/** Refuses an unknown name among the choices, or within those of them that have parts. */
export function checkChoices(functionName: string, choices: Choices): void {
  checkOptions(
    functionName,
    choices ?? null,
    [...CHOICES, ...PART_CHOICES, ...RUN_OPTIONS],
    GUESSES,
  );
  const { corpus, distil, joint } = choices;
  if (typeof corpus === "object") checkOptions("corpus", corpus, Object.keys(OwnCorpus.shape));
  checkOptions("distil", distil, Object.keys(Distillation.shape));
  checkOptions("joint", joint, Object.keys(JointSettings.shape));
}

/** The catalogue's entries for a corpus: several if they are joint or pooled, and none for a user's files. */
function entriesOf(task: Task, corpus: CorpusSource): CorpusEntry[] {
  if (corpus === undefined) {
    throw new ParselabError("give a corpus: a catalogue id, or { train, dev } as paths");
  }
  const entries = typeof corpus === "string" ? corporaIn(corpus).map(catalogueEntry) : [];
  const other = entries.find((entry) => entry.task !== task);
  if (other) throw new ParselabError(`${other.id} is a ${other.task} treebank`);
  return entries;
}

function jointSettings(task: Task, { corpus, joint, from }: Choices): JointSettings | undefined {
  const ids = typeof corpus === "string" ? treebanksIn(corpus) : [];
  if (!joint && ids.length <= 1) return;
  if (
    task === "dependency" || new Set(ids).size < ids.length || ids.some((id) => id.includes(","))
  ) {
    throw new ParselabError("a joint model takes constituency treebanks, each once");
  }
  if (from !== undefined) throw new ParselabError("a joint model cannot go on from another");
  return { ...JOINT_DEFAULTS, ...joint };
}

/** The parts of a spec that say what is trained, and how. */
interface Design {
  readonly architecture?: string;
  readonly words: WordsSpec[];
  readonly parser: unknown;
  readonly training: TrainingSettings;
  readonly tagger: TaggerSpec | null;
  readonly functionTags?: boolean;
  readonly from?: RunSpec["from"];
}

function freshDesign(task: Task, scale: Scale, choices: Choices): Design {
  if (choices.language !== undefined) {
    throw new ParselabError("language picks one of a joint model's, so it goes with from");
  }
  const entry = parserEntry({ task, architecture: choices.architecture });
  const preset = entry.presets[scale];
  const given = choices.words ?? entry.words;
  const chosen = typeof given === "string" ? wordsFrom(given, task, preset.words) : [...given];
  const words = choices.adapters === undefined ? chosen : withAdapters(chosen, choices.adapters);
  const { parser, training } = presetOver(preset, words);
  const tagger = task === "dependency" && choices.tags !== false ? partSpec("tagger", scale) : null;
  if (tagger) words.push({ kind: "tags", ...preset.words.tags });
  return { architecture: storedName(entry), words, parser, training, tagger };
}

function inheritedDesign(task: Task, scale: Scale, from: string, choices: Choices): Design {
  const changes = [choices.words, choices.adapters, choices.architecture];
  if (changes.some((change) => change !== undefined) || choices.tags === false) {
    throw new ParselabError(
      "a parser that goes on from another keeps its architecture, words and tags",
    );
  }
  const card = baseCard(from, task);
  const { architecture, functionTags, networks: { parser, tagger } } = card;
  const { training } = presetOver(parserEntry({ task, architecture }).presets[scale], parser.words);
  return {
    architecture,
    words: parser.words,
    parser: parser.settings,
    training: { ...training, learningRate: CONTINUING_RATE * training.learningRate },
    tagger: tagger ? partSpec("tagger", scale, tagger) : null,
    functionTags,
    from: { model: from, treebank: baseTreebank(card, choices.language) },
  };
}

export function scaleOf(given = "compact"): Scale {
  const scale = SCALES.find((one) => one === given);
  if (!scale) throw new ParselabError(`the scale must be ${SCALES.join(", ")}`);
  return scale;
}

/** The spec of a run: the scale's settings, changed by the choices. */
export function specify(task: Task, choices: Choices): RunSpec {
  checkChoices("specify", choices);
  const { corpus, seed = 1, from } = choices;
  const scale = scaleOf(choices.scale);
  const { tagger, training, functionTags: inherited, ...design } = from === undefined
    ? freshDesign(task, scale, choices)
    : inheritedDesign(task, scale, from, choices);
  const treebanks = entriesOf(task, corpus);
  const joint = jointSettings(task, choices);
  const functionTags = choices.functionTags ??
    (typeof corpus === "object" ? corpus.functionTags : undefined) ?? inherited;
  if (functionTags && (task === "dependency" || joint)) {
    throw new ParselabError("function tags are for a constituency parser of one treebank");
  }
  // Kitaev et al.'s joint batch is eight times the usual one.
  const batches = joint ? Math.min(8, treebanks.length || 1) : 1;
  const common = {
    task,
    corpus: typeof corpus === "string" ? corpus : { ...corpus, functionTags: undefined },
    ...design,
    training: { ...training, batchSentences: batches * training.batchSentences },
    trainSentences: choices.trainSentences,
    distil: choices.distil,
    loss: choices.loss,
    seed,
    precision: scale === "paper" ? "F32" : "F16",
  };
  const ofTask = task === "constituency"
    ? {
      scoring: joint ? "own" : treebanks[0]?.scoring ?? "collins",
      joint,
      functionTags: functionTags || undefined,
    }
    : { tagger, scoring: treebanks[0]?.attachments ?? { punctuation: "keep", subtypes: false } };
  return withChanges({ ...common, ...ofTask } as RunSpec, choices, checkedSpec);
}

const DEFAULT_FILES = new Map([
  ["glove", "glove.840B.300d"],
  ["elmo", shippedFolder("en-elmo")],
  ["word-order", shippedFolder("en-word-order")],
]);

/** Reads `--words`. */
function wordsFrom(text: string, task: Task, builtIn: Record<string, object>): WordsSpec[] {
  const presets = {
    ...builtIn,
    ...Object.fromEntries(definedWords().keys().map((name) => [name, {}])),
  };
  // A path may hold "+", so the text is cut only before a name.
  const names = [...Object.keys(presets), "glove"].join("|");
  const chosen = text.split(new RegExp(`\\+(?=(?:${names})(?:[:+]|$))`)).map((part): WordsSpec => {
    const [name, given] = part.split(/:(.*)/s);
    const kind = name === "glove" ? "vectors" : name;
    const file = given || DEFAULT_FILES.get(name);
    const needsFile = ["vectors", "bert", "elmo", "word-order"].includes(kind);
    if (!Object.hasOwn(presets, kind) || kind === "tags" || needsFile !== Boolean(file)) {
      throw new ParselabError(
        `--words: "${part}" is not characters, table, glove, vectors:FILE, elmo[:FOLDER], word-order[:FOLDER] or bert:NAME; join several with +`,
      );
    }
    if (kind === "bert" && !exists(userPath(file!))) return { kind, ...presets[kind], hub: file };
    return { kind, ...presets[kind], ...(file && { file }) };
  });
  // Static vectors start Wang et al.'s word table; they do not replace the characters.
  const alone = chosen.length === 1 && chosen[0].kind === "vectors" && task === "dependency";
  return alone ? [...chosen, { kind: "characters", ...presets.characters }] : chosen;
}

/** Adapters start at zero, and need larger steps than the weights that they stand in for. */
const ADAPTER_RATE = 10;

function withAdapters(words: readonly WordsSpec[], rank: number): WordsSpec[] {
  if (!words.some(isEncoder)) {
    throw new ParselabError("adapters are for an encoder: add the words bert:NAME");
  }
  return words.map((spec) => {
    if (!isEncoder(spec)) return spec;
    return { ...spec, adapters: { rank }, rateShare: ADAPTER_RATE * Number(spec.rateShare) };
  });
}
