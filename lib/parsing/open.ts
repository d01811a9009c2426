/** Turns stored parsers into working ones, singly or as an ensemble. */
import type { Task } from "../corpora/catalogue.ts";
import { withEightBits } from "../engine/precision.ts";
import { annotatorEntry } from "../models/annotator/entry.ts";
import type { ParserCode } from "../models/entry.ts";
import { type Network, openNetwork } from "../models/network.ts";
import { parserEntry } from "../models/registry.ts";
import { segmenterEntry } from "../models/segmenter/entry.ts";
import { taggerEntry } from "../models/tagger/entry.ts";
import type { Blueprint, Model } from "../network/model.ts";
import type { ParsingProducts, Provenance, StoredModel } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { type Annotation, ANNOTATIONS } from "../treebank/annotation.ts";
import type { Phrase } from "../treebank/tree.ts";
import { readyToParse } from "../words/borrowed.ts";
import { type Analyser, analyserOf, type TaskSteps } from "./analyser.ts";
import { type Opened, OpenModel } from "./model.ts";
import type { Splitter } from "./splitter.ts";
import { arcSteps, phraseSteps } from "./tasks.ts";

/** A stored model, what to call it in messages, and where its networks go to be freed. */
interface Source {
  readonly stored: StoredModel;
  readonly name: string;
  readonly networks: DisposableStack;
}

/** Adds the model's name to a complaint about what it holds. */
function faultIn(name: string, role: string, error: unknown): unknown {
  if (!(error instanceof ParselabError)) return error;
  return new ParselabError(`${name}: the ${role} of its model.json: ${error.message}`);
}

function networkOf<T>(
  { stored, name, networks }: Source,
  role: string,
  blueprint: Blueprint<T>,
): Network<T> {
  const part = stored.networks[role];
  if (!part) throw new ParselabError(`${name}: its model.json lacks the ${role} that it needs`);
  let network: Network<T>;
  try {
    network = networks.use(openNetwork(blueprint, part));
  } catch (error) {
    throw faultIn(name, role, error);
  }
  const spare = part.weights.keys().find((weight) => !network.parameters.all.has(weight));
  if (spare === undefined) return network;
  throw new ParselabError(
    `${name}: its model.json has no place for the weight ${role}.${spare}; was it edited?`,
  );
}

async function sourceOf(
  stored: StoredModel,
  name: string,
  networks: DisposableStack,
  products: ParsingProducts,
): Promise<Source> {
  const whole: StoredModel["networks"] = {};
  for (const [role, network] of Object.entries(stored.networks)) {
    whole[role] = await readyToParse(network, name, products);
  }
  return { stored: { ...stored, networks: whole }, name, networks };
}

function codeOf({ stored, name }: Source): Promise<ParserCode> {
  if (!stored.networks.parser) throw new ParselabError(`${name}: holds no parser`);
  return parserEntry({ task: stored.task as Task, architecture: stored.architecture }).load();
}

async function stepsOf(source: Source): Promise<TaskSteps<unknown, unknown>> {
  const { task, networks } = source.stored;
  if (task === "constituency") return phraseSteps;
  const readsTags = networks.parser.description.words.some(({ kind }) => kind === "tags");
  return arcSteps({
    tagger: readsTags ? networkOf(source, "tagger", await taggerEntry.load()) : undefined,
    annotator: networks.annotator && networkOf(source, "annotator", await annotatorEntry.load()),
  });
}

async function segmenterOf(source: Source): Promise<Splitter | undefined> {
  if (!source.stored.networks.segmenter) return;
  const { learnedSplitter } = await import("./segmenter.ts");
  return learnedSplitter(networkOf(source, "segmenter", await segmenterEntry.load()));
}

/** @param stored as `decodeModel` gives it, from bytes of any origin */
export async function openStored(
  stored: StoredModel,
  name: string,
  products: ParsingProducts = "single",
): Promise<OpenModel> {
  using networks = new DisposableStack();
  const source = await sourceOf(stored, name, networks, products);
  const { task, training, calibration, functionTags, languages } = stored;
  const code = await codeOf(source);
  const steps = await stepsOf(source);
  const segmenter = await segmenterOf(source);
  const { tagger, annotator } = stored.networks;
  const learned = (annotator?.description.inventory ?? {}) as Annotation;
  const predicts = ANNOTATIONS.filter((column) => learned[column] || column === "upos" && tagger);
  const parserOver = (model: Model<unknown>): Opened =>
    ({
      task,
      training,
      calibration,
      functionTags,
      segmenter,
      predicts,
      analyser: withProducts(analyserOf(code.decoding([model]), steps), products),
    }) as Opened;
  if (!languages) {
    const { model } = networkOf(source, "parser", code.architecture);
    return new OpenModel([parserOver(model)], networks.move());
  }
  const { joint } = code;
  if (!joint) throw new ParselabError(`${name}: a ${task} parser cannot have several languages`);
  const { model } = networkOf(source, "parser", joint.architecture);
  const parsers = languages.map((language) => ({
    ...parserOver(joint.head(model, language.corpus)),
    language,
    calibration: language.calibration,
  }));
  return new OpenModel(parsers, networks.move());
}

function jointProvenance(origins: readonly Provenance[]): Provenance {
  const all = (key: Exclude<keyof Provenance, "earlier">): string =>
    [...new Set(origins.map((origin) => origin[key]))].join("; ");
  return { run: all("run"), corpus: all("corpus"), licence: all("licence"), credit: all("credit") };
}

/**
 * @param read gives a member by its name
 * @param choose gives the precision of all, from what each one's card asks for
 */
export async function ensembleOf(
  names: readonly string[],
  read: (name: string) => Promise<StoredModel>,
  choose: (cards: StoredModel["products"][]) => ParsingProducts,
): Promise<OpenModel<"constituency">> {
  if (names.length === 0) throw new ParselabError("an ensemble needs at least one model");
  using networks = new DisposableStack();
  const members: {
    code: ParserCode;
    model: Model<unknown>;
    labels: string;
    training: Provenance;
  }[] = [];
  const models: StoredModel[] = [];
  for (const name of names) models.push(await read(name));
  const products = choose(models.map(({ products }) => products));
  for (const name of names) {
    const stored = models.shift()!;
    const source = await sourceOf(stored, name, networks, products);
    const code = await codeOf(source);
    if (!code.ensembleLabels) {
      throw new ParselabError(`${name}: only constituency parsers form an ensemble`);
    }
    if (stored.languages) {
      throw new ParselabError(`${name}: a joint model cannot be in an ensemble`);
    }
    const { model } = networkOf(source, "parser", code.architecture);
    const labels = code.ensembleLabels(model).join("\n");
    members.push({ code, model, labels, training: stored.training });
    if (code !== members[0].code || labels !== members[0].labels) {
      throw new ParselabError(
        `${name} has other labels than ${names[0]}; train them on one corpus`,
      );
    }
  }
  const decoding = members[0].code.decoding(members.map(({ model }) => model));
  const training = jointProvenance(members.map(({ training }) => training));
  const analyser = withProducts(analyserOf<unknown, Phrase>(decoding, phraseSteps), products);
  return new OpenModel(
    [{ task: "constituency", training, analyser, predicts: [] }],
    networks.move(),
  );
}

function withProducts<Tree>(
  analyser: Analyser<Tree>,
  products: ParsingProducts,
): Analyser<Tree> {
  if (products === "single") return analyser;
  return {
    best: (...given) => withEightBits(() => analyser.best(...given)),
    confident: (...given) => withEightBits(() => analyser.confident(...given)),
    kBest: (...given) => withEightBits(() => analyser.kBest(...given)),
    readings: (...given) => withEightBits(() => analyser.readings(...given)),
  };
}
