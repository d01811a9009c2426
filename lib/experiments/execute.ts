/** Carries out a run in the cache, where its checkpoint, then its model and record, are kept. */
import { join } from "node:path";
import type { Split } from "../corpora/catalogue.ts";
import { device } from "../engine/tf.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { holdsModel, type StoredNetwork, writeModel } from "../models/folder.ts";
import { notify } from "../support/errors.ts";
import { exists, remove, withLock, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { count, readVersioned, z } from "../support/schema.ts";
import { timeStep } from "../train/loop.ts";
import { newTraining, prepareJob } from "./jobs.ts";
import { provenance } from "./provenance.ts";
import {
  currentCommit,
  hardware,
  readRecord,
  RECORD_FORMAT,
  type RunRecord,
  writeRecord,
} from "./record.ts";
import { hashOf, type Run } from "./spec.ts";
import { clearCheckpoint, trainStage, type Watch } from "./stage.ts";

export interface Trained {
  readonly record: RunRecord;
  /** The model's folder, for `loadParser`. */
  readonly folder: string;
}

async function trainAndScore(run: Run, folder: string, watch: Watch): Promise<void> {
  const { spec, portable, hash, data } = run, commit = currentCommit();
  notify(`Run ${hash}: training a ${spec.task} parser on the ${device === "cpu" ? "CPU" : "GPU"}.`);
  const job = await prepareJob(run, watch), training = await newTraining(run, job);
  using network = training.network;
  const score = (split: Split): Evaluation =>
    job.score(split, network.predict(job.examples[split]));
  const { stored, position } = await trainStage(training, {
    ...watch,
    ...{ stage: "parser", metric: job.metric.toUpperCase(), folder, precision: spec.precision },
    evaluate: () => score("dev").scores[job.metric],
  });
  const networks: Record<string, StoredNetwork> = {
    parser: { ...stored, description: { ...stored.description, words: portable.words } },
    ...(job.tagging && { tagger: job.tagging.network }),
  };
  await writeModel(
    folder,
    { task: spec.task, training: provenance(run), networks },
    spec.precision,
  );
  await writeRecord(join(folder, "record.json"), {
    ...{ format: RECORD_FORMAT, hash, spec: portable, data, commit },
    date: new Date().toISOString(),
    hardware: hardware(device),
    parameters: network.parameters.size,
    steps: position.step,
    words: position.words,
    seconds: position.seconds,
    curve: position.curve,
    tagAccuracy: job.tagging?.accuracy,
    dev: score("dev"),
    test: job.examples.test.length > 0 ? score("test") : undefined,
  });
  await clearCheckpoint(folder);
}

/** Whether this cache holds the run's weights and record. */
function isTrained({ hash }: Run): boolean {
  return holdsModel(cachePath("runs", hash)) && exists(cachePath("runs", hash, "record.json"));
}

/** Makes this cache count the run as unfinished. Its weights stay until new ones replace them. */
export function forget({ hash }: Run): Promise<void> {
  return remove(cachePath("runs", hash, "record.json"));
}

/** Trains a run, or goes on with it; one that this cache has finished is not repeated. */
export function execute(run: Run, watch: Watch): Promise<Trained> {
  const folder = cachePath("runs", run.hash);
  return withLock(`${folder}.lock`, `training run ${run.hash}`, async () => {
    if (isTrained(run)) notify(`Run ${run.hash} is already trained in this cache.`);
    else await trainAndScore(run, folder, watch);
    return { record: await readRecord(join(folder, "record.json")), folder };
  });
}

const Timing = z.object({ format: z.literal(1), steps: count });

/**
 * The steps that fill `minutes` on this machine. The answer is remembered, so that the same command
 * names the same run, and resumes it.
 */
export function stepsFor(run: Run, minutes: number, watch: Watch): Promise<number> {
  const path = cachePath("timings", `${hashOf([run.hash, minutes, hardware(device)])}.json`);
  return withLock(`${path}.lock`, "timing the same run", async () => {
    if (exists(path)) return (await readVersioned(path, Timing, 1)).steps;
    const training = await newTraining(run, await prepareJob(run, watch));
    using _ = training.network;
    const seconds = 60 * minutes, trial = Math.min(20, Math.max(2, seconds / 20));
    notify(`Timing training steps for ${Math.round(trial)} s.`);
    const steps = Math.max(1, Math.floor(seconds / await timeStep(training, trial, watch.signal)));
    await writeAtomically(path, JSON.stringify({ format: 1, steps }));
    return steps;
  });
}
