/** Trains one model for a user: for some steps or minutes, and into a folder of their choice. */
import type { Task } from "../corpora/catalogue.ts";
import { folderOf, forget, type Trained } from "../runs/cache.ts";
import { withSteps } from "../runs/changes.ts";
import {
  type CompanionChoices,
  modelHash,
  specifyCompanions,
  splitChanges,
} from "../runs/companions.ts";
import { identify } from "../runs/identify.ts";
import {
  identifyPretraining,
  type PretrainingChoices,
  type PretrainingSpec,
  specifyPretraining,
} from "../runs/pretraining.ts";
import type { Terms } from "../runs/provenance.ts";
import type { RunSpec } from "../runs/spec.ts";
import { type Choices, specify } from "../runs/specify.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { catchInterrupts } from "../support/interrupt.ts";
import { homePath, userPath } from "../support/paths.ts";
import { stopIfAsked } from "../support/stop.ts";
import type { Training } from "../train/loop.ts";
import type { Watch } from "../train/progress.ts";
import { withCompanions } from "./companions.ts";
import { prepareDataset } from "./dataset.ts";
import { checkDestination, checkWritable, deliver } from "./destination.ts";
import { newTraining, runParser } from "./parser_run.ts";
import { newPretraining, runPretraining } from "./pretraining.ts";
import { stepsFor } from "./timing.ts";

/** `licence` and `credit` are those of your own data; the model in `out` carries them. */
interface RunOptions extends Watch, Terms {
  readonly steps?: number;
  /** Training time. It is turned into a number of steps, which the record gives. */
  readonly minutes?: number;
  /** A folder for the model and its record. By default, one under `models` in PARSELAB_HOME. */
  readonly out?: string;
  /** Train even if this cache has finished the same run. */
  readonly again?: boolean;
}

export interface TrainOptions extends Choices, CompanionChoices, RunOptions {}
export interface PretrainOptions extends PretrainingChoices, RunOptions {}

/** What differs between training a parser and pre-training. */
interface Kind<Spec, Run> {
  identify(spec: Spec, signal: AbortSignal): Promise<Run>;
  start(run: Run, watch: Watch): Promise<Training<unknown>>;
  run(run: Run, watch: Watch): Promise<Trained<Spec>>;
  /** Names the cache folder of what `run` gives. */
  result(run: Run): string;
}

async function trainModel<Spec extends RunSpec | PretrainingSpec, Run extends { hash: string }>(
  spec: Spec,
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
  let run = await kind.identify(spec, watch.signal);
  await stopIfAsked(watch.signal);
  if (minutes !== undefined) {
    const steps = await stepsFor(run.hash, minutes, () => kind.start(run, watch), watch.signal);
    notify(`${minutes} minutes are ${steps} steps on this machine.`);
    run = await kind.identify(withSteps(spec, steps), watch.signal);
  }
  const out = given ?? homePath("models", kind.result(run));
  await checkDestination(out, folderOf(kind.result(run)));
  if (again) await Promise.all([kind.result(run), run.hash].map(forget));
  const trained = await kind.run(run, watch);
  await deliver(trained, out, options);
  return { ...trained, folder: out };
}

export function trainParser(task: Task, options: TrainOptions): Promise<Trained> {
  const spec = specify(task, { ...options, set: splitChanges(options.set).run });
  const companions = specifyCompanions(spec, options);
  const hasOwnData = typeof spec.corpus !== "string" || spec.distil;
  if (!hasOwnData && (options.licence ?? options.credit) !== undefined) {
    throw new ParselabError(
      `a licence and a credit are for your own data; ${spec.corpus} has its own`,
    );
  }
  return trainModel(spec, {
    identify: (spec) => identify(spec),
    start: async (run, watch) => await newTraining(run, await prepareDataset(run, watch)),
    run: async (run, watch) =>
      await withCompanions(run, companions, await runParser(run, watch), watch),
    result: (run) => modelHash(run, companions),
  }, options);
}

export function pretrainModel(
  task: PretrainingSpec["task"],
  options: PretrainOptions,
): Promise<Trained<PretrainingSpec>> {
  return trainModel(specifyPretraining(task, options), {
    identify: identifyPretraining,
    start: newPretraining,
    run: runPretraining,
    result: ({ hash }) => hash,
  }, options);
}
