/** Pre-training as a run: its spec, its hash and its training. */
import { basename } from "node:path";
import { join } from "node:path";
import { marksOfCorpus, shippedMarks } from "../corpora/benchmarks.ts";
import { catalogue } from "../corpora/catalogue.ts";
import { noteLeftOut } from "../corpora/corpus.ts";
import { HeldOut } from "../corpora/held_out.ts";
import {
  checkSettings,
  formatOf,
  sentencesOf,
  TEXT_SETTINGS,
  TextFiles,
} from "../corpora/sentences.ts";
import { openText, type Text } from "../corpora/text.ts";
import { type Counts, scoresOf } from "../evaluate/counts.ts";
import { LanguageModelSettings } from "../models/language_model/entry.ts";
import { PRETRAINED } from "../models/registry.ts";
import { WordOrderSettings } from "../models/word_order/entry.ts";
import { writeModel } from "../network/folder.ts";
import type { Example } from "../network/model.ts";
import { TrainingSettings } from "../network/training.ts";
import { notify } from "../support/errors.ts";
import { fileDigest } from "../support/files.ts";
import { rereadable } from "../support/pipes.ts";
import { validate, z } from "../support/schema.ts";
import type { Training } from "../train/loop.ts";
import type { Watch } from "../train/progress.ts";
import { withChanges } from "./changes.ts";
import { leftOutOf, locateText } from "./files.ts";
import { hashOf, TRAINING_REVISION } from "./hash.ts";
import { OF_TEXT } from "./provenance.ts";
import { circumstances, RECORD_FORMAT, writeRecord } from "./record.ts";
import { type Choices, scaleOf } from "./specify.ts";
import { type Trained, trainOnce } from "./store.ts";

/** Raised when a change to the holding out, counting or shuffling of text alters results. */
const TEXT_REVISION = 1;

const common = {
  text: TextFiles,
  ...TEXT_SETTINGS,
  language: z.string().optional(),
  without: TextFiles.optional(),
  training: TrainingSettings,
  seed: z.int().nonnegative(),
  precision: z.enum(["F32", "F16"]),
};
const PretrainingSpec = z.discriminatedUnion("task", [
  z.strictObject({ task: z.literal("language-model"), ...common, model: LanguageModelSettings }),
  z.strictObject({ task: z.literal("word-order"), ...common, model: WordOrderSettings }),
]);
export type PretrainingSpec = Readonly<z.infer<typeof PretrainingSpec>>;

export interface PretrainingChoices
  extends
    Pick<Choices, "scale" | "steps" | "seed" | "set">,
    Pick<PretrainingSpec, "input" | "field" | "language" | "conventions"> {
  /** Files that `parse` reads, or of one tokenised sentence a line. */
  readonly text: readonly string[];
  /** The user's own dev and test files. Their sentences are left out, as the catalogue's are. */
  readonly without?: readonly string[];
}

export const PRETRAINING_CHOICES: readonly (keyof PretrainingChoices)[] = [
  "text",
  "input",
  "field",
  "language",
  "conventions",
  "without",
  "scale",
  "steps",
  "seed",
  "set",
];

export function specifyPretraining(
  task: PretrainingSpec["task"],
  choices: PretrainingChoices,
): PretrainingSpec {
  const { text, input, field, language, conventions, without, seed = 1 } = choices;
  const scale = scaleOf(choices.scale);
  const precision = scale === "paper" ? "F32" : "F16";
  const reading = { input, field, language, conventions, without };
  const spec = { task, text, ...reading, ...PRETRAINED[task].presets[scale], seed, precision };
  const check = (spec: unknown): PretrainingSpec =>
    validate(PretrainingSpec, spec, "the run's settings");
  return check(withChanges(spec, choices, check));
}

export interface Pretraining {
  readonly spec: PretrainingSpec;
  readonly portable: PretrainingSpec;
  readonly data: Record<string, string>;
  readonly hash: string;
  /** Its text, which is dealt into shards unless the cache has them. */
  open(signal?: AbortSignal): Promise<Text>;
}

function runOf(
  spec: PretrainingSpec,
  data: Pretraining["data"],
  open: Pretraining["open"],
): Pretraining {
  const names = (paths: string[]): string[] => paths.map((path) => basename(path));
  const { text, without, conventions } = spec;
  const portable = {
    ...spec,
    text: names(text),
    without: without && names(without),
    conventions: conventions && basename(conventions),
  };
  const revisions = [TRAINING_REVISION, TEXT_REVISION, PRETRAINED[spec.task].revision];
  return { spec, portable, data, hash: hashOf({ spec: portable, data, revisions }), open };
}

/**
 * A study's run. Its text is pinned, was cleaned when it was made, and is learned as it is.
 *
 * @param digests of its text's files, which need not be at hand
 */
export function pretrainingOf(spec: PretrainingSpec, digests: readonly string[]): Pretraining {
  const data = Object.fromEntries(digests.map((digest, i) => [`text.${i}`, digest]));
  const key = hashOf({ data, revision: TEXT_REVISION });
  return runOf(spec, data, (signal) => openText({ paths: spec.text, reading: { signal } }, key));
}

/** A user's run. Its text is read at once, since what is left out of it is part of the hash. */
export async function identifyPretraining(
  given: PretrainingSpec,
  signal?: AbortSignal,
): Promise<Pretraining> {
  const { input, field, language, conventions } = given;
  const reading = { input, field, language, conventions };
  const { absolute: paths, data, formats } = await locateText(given.text, reading, {}, new Map());
  const without = await Promise.all((given.without ?? []).map(rereadable));
  for (const [i, path] of without.entries()) data[`without.${i}`] = await fileDigest(path);
  checkSettings(
    [...formats, ...await Array.fromAsync(without, (path) => formatOf(path, {}))],
    reading,
  );

  const marks = await shippedMarks();
  const linked = catalogue().filter((entry) => entry.linked);
  const excluded = async (): Promise<HeldOut> => {
    const own = await Array.fromAsync(sentencesOf(without, { language, conventions, signal }));
    const licensed = await Array.fromAsync(linked, ({ id }) => marksOfCorpus(id));
    return new HeldOut("alike", own.flat(), marks.concat(...licensed));
  };
  const key = hashOf([data, reading, marks, linked.map(({ digest }) => digest), TEXT_REVISION]);
  const text = await openText({ paths, reading: { ...reading, signal }, excluded }, key);
  const all = { ...data, ...leftOutOf("text", text.leftOut) };
  return runOf({ ...given, text: paths }, all, () => Promise.resolve(text));
}

/** Text has no gold but itself. */
const unlabelled = (words: string[]): Example<number> => ({ words, gold: 0 });

/** A fresh network, which the caller disposes of, and all that trains it. */
export async function newPretraining(
  { spec, open }: Pretraining,
  { signal }: Watch,
): Promise<Training<number> & { text: Text }> {
  const text = await open(signal);
  const { Network } = await import("../models/network.ts");
  const { seed } = spec;
  const model = await PRETRAINED[spec.task].load();
  const inventory = model.inventory(text, spec.model.vocabulary);
  const description = { words: [], vocabularies: [], settings: spec.model, inventory };
  return {
    network: new Network<number>(model.blueprint, description, { seed }),
    examples: { sizes: text.sizes, read: (shard) => text.read(shard).map(unlabelled) },
    settings: spec.training,
    seed,
    text,
  };
}

export function runPretraining(
  run: Pretraining,
  watch: Watch,
): Promise<Trained<PretrainingSpec>> {
  const { hash, data, portable: spec } = run;
  const { task, precision } = spec;
  return trainOnce(hash, async (folder) => {
    const { device } = await import("../engine/tf.ts");
    const { trainStage } = await import("../train/stage.ts");
    const { title: name, load } = PRETRAINED[task];
    const { endMarks, report } = await load();
    notify(`Run ${hash}: training a ${name} on the ${device === "cpu" ? "CPU" : "GPU"}.`);
    const about = circumstances(device);
    const training = await newPretraining(run, watch);
    using network = training.network;
    const { heldOut, leftOut } = training.text;
    noteLeftOut(leftOut, "unlabelled");
    const loss = (): Counts => ({
      nats: network.predict(heldOut.map((words) => ({ words }))).map((nats) =>
        Number(nats.toFixed(3))
      ),
      words: heldOut.map(({ length }) => length + endMarks),
    });
    const { stored, position: { step, words, seconds, products, curve } } = await trainStage(
      training,
      {
        ...watch,
        stage: name,
        metric: "log-likelihood",
        folder,
        precision,
        evaluate: () => -scoresOf(loss(), "loss").loss,
      },
    );
    const origin = {
      run: hash,
      corpus: spec.text.join(", "),
      licence: OF_TEXT,
      credit: "",
    };
    await writeModel(folder, { task, training: origin, networks: { [task]: stored } }, precision);
    await writeRecord(join(folder, "record.json"), {
      format: RECORD_FORMAT,
      hash,
      spec,
      data,
      ...about,
      parameters: network.parameters.size,
      steps: step,
      words,
      seconds,
      products,
      curve,
      leftOut: { text: leftOut },
      dev: report(loss(), network, heldOut),
    });
  });
}
