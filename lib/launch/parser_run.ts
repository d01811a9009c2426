/** Carries out a parser's run. */
import { join } from "node:path";
import { catalogueEntry, type Split } from "../corpora/catalogue.ts";
import { device } from "../engine/tf.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { parserEntry } from "../models/registry.ts";
import { writeModel } from "../network/folder.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { type Trained, trainOnce } from "../runs/cache.ts";
import type { Run } from "../runs/identify.ts";
import { provenance } from "../runs/provenance.ts";
import { circumstances, RECORD_FORMAT, writeRecord } from "../runs/record.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { calibrate } from "../train/calibrate.ts";
import type { Training } from "../train/loop.ts";
import { lossCalled } from "../train/losses.ts";
import type { Watch } from "../train/progress.ts";
import { trainStage } from "../train/stage.ts";
import { startingNetwork } from "../train/start.ts";
import { hubOrigins, noteMovedEncoders } from "../words/bert/origin.ts";
import { baseNetworks } from "./base.ts";
import { type Dataset, prepareDataset } from "./dataset.ts";

/** A fresh network for a run, which the caller disposes of, and all that trains it. */
export async function newTraining({ spec }: Run, dataset: Dataset): Promise<Training<unknown>> {
  const { words, parser: settings, seed } = spec;
  const { examples: { train: examples }, treebanks, exponent } = dataset;
  const code = await parserEntry(spec).load();
  const form = treebanks ? code.joint : code;
  if (!form) throw new ParselabError(`a ${spec.architecture} parser takes one treebank`);
  const base = await baseNetworks(spec);
  const network = await startingNetwork(
    form.architecture,
    { words, settings, seed },
    examples,
    base.parser,
  );
  const loss = spec.loss === undefined ? undefined : lossCalled(spec.loss);
  return { network, examples, settings: spec.training, seed, loss, exponent };
}

async function trainAndScore(run: Run, folder: string, watch: Watch): Promise<void> {
  const { spec, portable, hash, data } = run;
  const about = circumstances(device);
  notify(`Run ${hash}: training a ${spec.task} parser on the ${device === "cpu" ? "CPU" : "GPU"}.`);
  const dataset = await prepareDataset(run, watch);
  const training = await newTraining(run, dataset);
  using network = training.network;
  const score = (split: Split): Evaluation => {
    const predicted = network.predict(dataset.examples[split]);
    return { ...dataset.score(split, predicted), ...dataset.detail?.(split, predicted) };
  };
  const { stored, position } = await trainStage(training, {
    ...watch,
    stage: "parser",
    metric: dataset.metric.toUpperCase(),
    folder,
    precision: spec.precision,
    evaluate: () =>
      dataset.score("dev", network.predict(dataset.examples.dev)).scores[dataset.metric],
  });
  const networks: Record<string, StoredNetwork> = {
    parser: { ...stored, description: { ...stored.description, words: portable.words } },
    ...(dataset.tagging && { tagger: dataset.tagging.network }),
  };
  const { joint } = await parserEntry(spec).load();
  const treebanks = dataset.treebanks?.map((part) => ({
    ...part,
    parameters: network.parameters.scope(joint!.scope(part.corpus)).size,
  }));
  const { corpus } = spec;
  const languages = treebanks?.map(({ corpus }) => {
    const { code, language } = catalogueEntry(corpus);
    return { corpus, code, name: language };
  });
  const { task, architecture } = spec;
  const functionTags = spec.task === "constituency" ? spec.functionTags : undefined;
  const model = {
    task,
    architecture,
    functionTags,
    training: provenance(run),
    networks,
    languages,
  };
  await writeModel(folder, model, spec.precision);
  const heldOut = typeof corpus === "string" ? corpus : { ...corpus, train: undefined };
  // A joint model's languages are calibrated on request, since that costs as much as a short run.
  const calibration = languages ? undefined : await calibrate(folder, heldOut);
  await writeRecord(join(folder, "record.json"), {
    format: RECORD_FORMAT,
    hash,
    spec: portable,
    data,
    encoders: hubOrigins(stored.description),
    ...about,
    parameters: network.parameters.size,
    steps: position.step,
    words: position.words,
    seconds: position.seconds,
    products: position.products,
    curve: position.curve,
    tagAccuracy: dataset.tagging?.accuracy,
    calibration,
    leftOut: dataset.leftOut,
    treebanks,
    wordParameters: treebanks && network.parameters.scope("words").size,
    dev: score("dev"),
    test: dataset.examples.test.length > 0 ? score("test") : undefined,
  });
}

/** Trains a run, or goes on with it; one that this cache has finished is not repeated. */
export async function runParser(run: Run, watch: Watch): Promise<Trained> {
  const trained: Trained = await trainOnce(run.hash, (at) => trainAndScore(run, at, watch));
  await noteMovedEncoders(trained.record);
  return trained;
}
