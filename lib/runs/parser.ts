/** Carries out a parser's run, and joins its other parts to it in one model. */
import { join } from "node:path";
import type { Split } from "../corpora/catalogue.ts";
import type { Corpus } from "../corpora/corpus.ts";
import { device } from "../engine/tf.ts";
import { type AttachmentRules, scoresByArcLength } from "../evaluate/attachments.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { WORDNET_SOURCE } from "../models/annotator/wordnet.ts";
import { parserEntry } from "../models/registry.ts";
import { readModel, writeModel } from "../network/folder.ts";
import {
  partsFor,
  provenanceOf,
  roleIn,
  sourcesOf,
  type StoredModel,
  type StoredNetwork,
} from "../network/stored.ts";
import { openStored } from "../parsing/open.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { withLock } from "../support/files.ts";
import { calibrate } from "../train/calibrate.ts";
import { type Training, trainNetwork } from "../train/loop.ts";
import { lossCalled } from "../train/losses.ts";
import type { Watch } from "../train/progress.ts";
import { trainStage } from "../train/stage.ts";
import { startingNetwork } from "../train/start.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import { hubOrigins, noteMovedEncoders } from "../words/origin.ts";
import { baseModel } from "./base.ts";
import { withSteps } from "./changes.ts";
import { corpusOf, type Examples, prepareDataset, trialExamples } from "./dataset.ts";
import type { Run } from "./identify.ts";
import { languagesOf, runOn } from "./joint.ts";
import { ADDED, modelHash, type PartSpecs, trainPartOf } from "./parts.ts";
import { provenance } from "./provenance.ts";
import { circumstances, readRecord, RECORD_FORMAT, type RunRecord, writeRecord } from "./record.ts";
import { parseGold, type Reading, scoreTrees } from "./scoring.ts";
import { folderOf, isTrained, type Trained, trainOnce } from "./store.ts";

/** A fresh network for a run, which the caller disposes of, and all that trains it. */
export async function newTraining({ spec }: Run, dataset: Examples): Promise<Training<unknown>> {
  const { words, parser: settings, seed } = spec;
  const { examples: { train: examples }, treebanks, exponent } = dataset;
  const code = await parserEntry(spec).load();
  const form = treebanks ? code.joint : code;
  if (!form) throw new ParselabError(`a ${spec.architecture} parser takes one treebank`);
  const base = await baseModel(spec);
  const network = await startingNetwork(
    form.architecture,
    { words, settings, seed },
    examples,
    base?.networks.parser,
  );
  const loss = spec.loss === undefined ? undefined : lossCalled(spec.loss);
  return { network, examples, settings: spec.training, seed, loss, exponent };
}

/** Takes one step of a run and keeps nothing, so that a fault in a user's code shows at once. */
export async function tryOneBatch(run: Run): Promise<void> {
  const training = await newTraining(run, await trialExamples(run.spec));
  using _ = training.network;
  const { training: settings } = withSteps(run.spec, 1);
  await trainNetwork({ ...training, settings }, { evaluate: () => 0 });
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
  const languages = languagesOf(spec);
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
  notify("Storing the parser, and scoring it.");
  await writeModel(folder, model, spec.precision);
  const heldOut = typeof corpus === "string" ? corpus : { ...corpus, train: undefined };
  // A joint model's languages are calibrated on request, since that costs as much as a short run.
  const calibration = treebanks ? undefined : await calibrate(folder, heldOut);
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

/** The scores of the whole model as it is stored, whose annotator may change a few relations. */
async function scoreWhole(
  folder: string,
  rules: AttachmentRules,
  { dev, test }: Corpus<DependencyTree>,
): Promise<Pick<RunRecord, "dev" | "test" | "fromTokens" | "fromText">> {
  using model = await openStored(await readModel(folder), "the new model");
  const parser = model.in();
  const each = <T>(work: (gold: DependencyTree[]) => T): { dev: T; test?: T } => (
    { dev: work(dev), test: test.length > 0 ? work(test) : undefined }
  );
  const parse = (gold: DependencyTree[], reading: Reading): DependencyTree[] =>
    parseGold(parser, gold, reading) as DependencyTree[];
  const parsed = new Map([dev, test].map((gold) => [gold, parse(gold, "tokens")]));
  const universally = (
    trees: (gold: DependencyTree[]) => DependencyTree[],
  ): RunRecord["fromTokens"] => {
    try {
      return each((gold) => scoreTrees(gold, trees(gold), "conll18"));
    } catch (error) {
      // Such as a gold sentence with two roots, which is no reason to lose the model.
      if (!(error instanceof ParselabError)) throw error;
      notify(`UD's measures are left out of the record: ${error.message}`);
    }
  };
  return {
    ...each((gold) => ({
      ...scoreTrees(gold, parsed.get(gold)!, { attachments: rules }),
      byArcLength: scoresByArcLength(gold, parsed.get(gold)!, rules),
    })),
    fromTokens: universally((gold) => parsed.get(gold)!),
    fromText: parser.segmenter && universally((gold) => parse(gold, "text")),
  };
}

/** A finished parser with the parts that are added to it, for each of its treebanks. */
export async function withParts(
  run: Run,
  parts: PartSpecs,
  parser: StoredModel,
  watch: Watch,
): Promise<{ model: StoredModel; segmentation: RunRecord["segmentation"] }> {
  const base = await baseModel(run.spec);
  const networks = { ...parser.networks };
  let segmentation: RunRecord["segmentation"];
  for (const treebank of parser.languages?.map(({ corpus }) => corpus) ?? [undefined]) {
    const own = treebank ? runOn(run, treebank) : run;
    const specs = partsFor(parts, treebank) as PartSpecs;
    let trees: Corpus<DependencyTree> | undefined;
    for (const role of ADDED) {
      const spec = specs[role];
      if (spec) {
        trees ??= (await corpusOf(own.spec.task, own.spec, () => {})).corpus as Corpus<
          DependencyTree
        >;
      }
      const learned = spec && await trainPartOf(own, role, spec, trees!, watch, { base, parser });
      // What is not trained here is kept from the model that this one goes on from.
      const network = learned?.network ?? base?.networks[role];
      if (network) networks[roleIn(role, treebank)] = network;
      if (learned && "dev" in learned && !treebank) segmentation = learned.dev;
    }
  }
  const inventories = Object.values(networks).map(({ description }) => description.inventory);
  const lexicons = inventories.some((one) => Object(one).lexicon) ? [WORDNET_SOURCE] : [];
  const { training: own } = parser;
  const training = provenanceOf(own.run, own.corpus, [...sourcesOf(own), ...lexicons]);
  return { model: { ...parser, training, networks }, segmentation };
}

async function assemble(
  run: Run,
  parts: PartSpecs,
  parser: Trained,
  folder: string,
  watch: Watch,
): Promise<void> {
  const { spec } = run;
  const { model, segmentation } = await withParts(
    run,
    parts,
    await readModel(parser.folder),
    watch,
  );
  await writeModel(folder, model, spec.precision);
  const isWhole = spec.task === "dependency" && ADDED.some((role) => model.networks[role]);
  await writeRecord(join(folder, "record.json"), {
    ...parser.record,
    model: Object.values(parts).some(Boolean) ? modelHash(run, parts) : undefined,
    companions: parts,
    segmentation,
    ...isWhole
      ? await scoreWhole(folder, spec.scoring, (await corpusOf(spec.task, spec, () => {})).corpus)
      : {},
  });
}

/** A parser with its added parts. Each is trained unless this cache has it. */
export async function runModel(run: Run, parts: PartSpecs, watch: Watch): Promise<Trained> {
  const parser = await runParser(run, watch);
  const hash = modelHash(run, parts);
  if (hash === run.hash) return parser;
  const folder = folderOf(hash);
  await withLock(`${folder}.lock`, "finishing the same model", async () => {
    if (!isTrained(hash)) await assemble(run, parts, parser, folder, watch);
  });
  return { record: await readRecord(join(folder, "record.json")), folder };
}
