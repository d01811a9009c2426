/** Trains one model for a user: for some steps or minutes, and into a folder of their choice. */
import type { Task } from "../corpora/catalogue.ts";
import { device } from "../engine/tf.ts";
import { mean, range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, withLock, writeAtomically } from "../support/files.ts";
import { catchInterrupts, stopIfAsked } from "../support/interrupt.ts";
import { cachePath, homePath, userPath } from "../support/paths.ts";
import { count, readVersioned, z } from "../support/schema.ts";
import { timeStep, type Training } from "../train/loop.ts";
import type { Watch } from "../train/progress.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import { withModelsAtHand } from "./base.ts";
import { withChanges, withSteps } from "./changes.ts";
import { corpusOf, trialExamples } from "./dataset.ts";
import { checkDestination, checkWritable, deliver } from "./destination.ts";
import { type DigestCache, locateCorpus } from "./files.ts";
import { hashOf } from "./hash.ts";
import { identify } from "./identify.ts";
import { newTraining, runModel } from "./parser.ts";
import {
  changesFor,
  modelHash,
  PART_STEPS_A_SECOND,
  type PartChoices,
  specifyParts,
  withinBudget,
} from "./parts.ts";
import {
  identifyPretraining,
  newPretraining,
  type PretrainingChoices,
  type PretrainingSpec,
  runPretraining,
  specifyPretraining,
} from "./pretraining.ts";
import type { Terms } from "./provenance.ts";
import { hardware } from "./record.ts";
import { checkedSpec, type RunSpec } from "./spec.ts";
import { type Choices, specify } from "./specify.ts";
import { folderOf, forget, type Trained } from "./store.ts";

/** `licence` and `credit` are those of your own data; the model in `out` carries them. */
interface RunOptions extends Watch, Terms {
  /** No network of the model trains for longer. */
  readonly steps?: number;
  /** Training time, for all its networks. It is turned into a number of steps, which the record gives. */
  readonly minutes?: number;
  /** A folder for the model and its record. By default, one under `models` in PARSELAB_HOME. */
  readonly out?: string;
  /** Train even if this cache has finished the same run. */
  readonly again?: boolean;
}

export interface TrainOptions extends Choices, PartChoices, RunOptions {}
export interface PretrainOptions extends PretrainingChoices, RunOptions {}

/** What differs between training a parser and pre-training. */
interface Kind<Spec, Run> {
  specify(): Promise<Spec>;
  identify(spec: Spec, signal: AbortSignal): Promise<Run>;
  start(run: Run, watch: Watch): Promise<Training<unknown>>;
  run(run: Run, watch: Watch): Promise<Trained<Spec>>;
  /** Names the cache folder of what `run` gives. */
  result(run: Run): string;
}

async function trainModel<Spec extends RunSpec | PretrainingSpec, Run extends { hash: string }>(
  kind: Kind<Spec, Run>,
  options: RunOptions,
): Promise<Trained<Spec>> {
  const { minutes, steps, again, onProgress } = options;
  const given = options.out ? userPath(options.out) : undefined;
  if (minutes !== undefined && (steps !== undefined || !(minutes > 0 && minutes < Infinity))) {
    throw new ParselabError("give either steps or a positive number of minutes");
  }
  await checkWritable(given ?? homePath("models"));
  using interrupts = catchInterrupts(options.signal);
  const watch = { signal: interrupts.signal, onProgress };
  const spec = await kind.specify();
  let run = await kind.identify(spec, watch.signal);
  await stopIfAsked(watch.signal);
  if (minutes !== undefined) {
    const steps = await stepsFor(run.hash, minutes, () => kind.start(run, watch), watch.signal);
    notify(`The time allows ${steps} steps on this machine.`);
    run = await kind.identify(withSteps(spec, steps), watch.signal);
  }
  const out = given ?? homePath("models", kind.result(run));
  await checkDestination(out, folderOf(kind.result(run)));
  if (again) await Promise.all([kind.result(run), run.hash].map(forget));
  const trained = await kind.run(run, watch);
  await deliver(trained, out, options);
  return { ...trained, folder: out };
}

/** Past this share of crossing arcs, a decoder that cannot give them costs more than it gains. */
const MANY_CROSSING = 0.01;

function crossingShare(trees: readonly DependencyTree[]): number {
  const isUnder = ({ words }: DependencyTree, word: number, head: number): boolean => {
    while (word !== head && word !== 0) word = words[word - 1].head!;
    return word === head;
  };
  // An arc crosses if it passes over a word that does not descend from its head.
  return mean(trees.flatMap((tree) =>
    tree.words.map(({ head }, i) => {
      const [from, to] = [Math.min(head!, i + 1), Math.max(head!, i + 1)];
      return Number(range(to - from - 1).some((k) => !isUnder(tree, from + 1 + k, head!)));
    })
  ));
}

/** The most of a budget in minutes that goes to the networks beside the parser. */
const PARTS_SHARE = 1 / 3;

export async function trainParser(task: Task, given: TrainOptions): Promise<Trained> {
  const options = await withModelsAtHand(given);
  const { set = {}, steps, minutes } = options;
  let spec = specify(task, { ...options, set: changesFor(set) });
  let parts = specifyParts(spec, options);
  const hasOwnData = typeof spec.corpus !== "string" || spec.distil;
  if (!hasOwnData && (options.licence ?? options.credit) !== undefined) {
    throw new ParselabError(
      `a licence and a credit are for your own data; ${spec.corpus} has its own`,
    );
  }
  const taggers = spec.task === "dependency" && spec.tagger ? spec.tagger.folds + 1 : 0;
  const networks = taggers + Object.values(parts).filter(Boolean).length;
  const share = networks > 0 ? PARTS_SHARE : 0;
  const digests: DigestCache = new Map();
  return await trainModel({
    async specify(): Promise<RunSpec> {
      if (task === "constituency" && (networks === 0 || "joint" in spec && spec.joint)) return spec;
      const { absolute: corpus } = await locateCorpus(spec.corpus, task, digests);
      const { train } = (await corpusOf(task, { ...spec, corpus }, () => {})).corpus;
      const isOpen = !spec.from && !("parser.decoder" in set);
      if (
        task === "dependency" && isOpen && crossingShare(train as DependencyTree[]) > MANY_CROSSING
      ) {
        spec = withChanges(spec, { set: { "parser.decoder": "spanning-tree" } }, checkedSpec);
      }
      const most = minutes
        ? Math.ceil(60 * minutes * share * PART_STEPS_A_SECOND / networks)
        : steps;
      if (most && networks > 0) [spec, parts] = withinBudget(spec, parts, most, train.length, set);
      return spec;
    },
    identify: (spec) => identify(spec, {}, digests),
    start: async (run) => await newTraining(run, await trialExamples(run.spec)),
    run: (run, watch) => runModel(run, parts, watch),
    result: (run) => modelHash(run, parts),
  }, { ...options, minutes: minutes && minutes * (1 - share) });
}

export function pretrainModel(
  task: PretrainingSpec["task"],
  options: PretrainOptions,
): Promise<Trained<PretrainingSpec>> {
  return trainModel({
    specify: () => Promise.resolve(specifyPretraining(task, options)),
    identify: identifyPretraining,
    start: newPretraining,
    run: runPretraining,
    result: ({ hash }) => hash,
  }, options);
}

const Timing = z.object({ format: z.literal(1), steps: count });

/**
 * The steps that fill `minutes` on this machine. The answer is remembered, so that the same command
 * names the same run, and resumes it.
 */
function stepsFor(
  hash: string,
  minutes: number,
  start: () => Promise<Training<unknown>>,
  signal?: AbortSignal,
): Promise<number> {
  const path = cachePath("timings", `${hashOf([hash, minutes, hardware(device)])}.json`);
  return withLock(`${path}.lock`, "timing the same run", async () => {
    if (exists(path)) return (await readVersioned(path, Timing, 1)).steps;
    const training = await start();
    using _ = training.network;
    const seconds = 60 * minutes;
    const trial = Math.min(20, Math.max(2, seconds / 20));
    notify(`Timing training steps for ${Math.round(trial)} s.`);
    const steps = Math.max(1, Math.floor(seconds / await timeStep(training, trial, signal)));
    await writeAtomically(path, JSON.stringify({ format: 1, steps }));
    return steps;
  });
}
