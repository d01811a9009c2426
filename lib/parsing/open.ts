/** Turns stored parsers into working ones, singly or as an ensemble. */
import type { Task } from "../corpora/catalogue.ts";
import { withEightBits } from "../engine/precision.ts";
import { tf } from "../engine/tf.ts";
import type { Annotator } from "../models/annotator/model.ts";
import type { ArcParser, ArcScores } from "../models/arcs/parser.ts";
import type { ParserCode } from "../models/entry.ts";
import { type Network, openNetwork } from "../models/network.ts";
import { parserEntry } from "../models/registry.ts";
import { segmenterEntry } from "../models/segmenter/entry.ts";
import { taggerEntry } from "../models/tagger/entry.ts";
import type { Blueprint, Decoding, Model } from "../network/model.ts";
import { predictWith } from "../network/predict.ts";
import {
  type ParsingProducts,
  partsFor,
  type Provenance,
  provenanceOf,
  sourcesOf,
  type StoredModel,
} from "../network/stored.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { stopIfAsked } from "../support/interrupt.ts";
import { ANNOTATIONS } from "../treebank/annotation.ts";
import type { Arc } from "../treebank/dependency.ts";
import type { Parsed, Sentence } from "../treebank/sentence.ts";
import type { Phrase } from "../treebank/tree.ts";
import { readyToParse } from "../words/borrowed.ts";
import { type Analyser, analyserOf } from "./analyser.ts";
import { annotating } from "./annotated.ts";
import { type About, type Opened, type Opener, OpenModel } from "./model.ts";
import { arcSteps, phraseSteps } from "./tasks.ts";

/** A stored model, what to call it in messages, and where its networks go to be freed. */
interface Source {
  readonly stored: StoredModel;
  readonly name: string;
  readonly networks: DisposableStack;
}

/** The sentences that are encoded before an interrupt is heard. */
const PIECE = 500;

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

async function taggerOf(source: Source): Promise<Network<string[]> | undefined> {
  const { words } = source.stored.networks.parser.description;
  if (!words.some(({ kind }) => kind === "tags")) return;
  return networkOf(source, "tagger", await taggerEntry.load());
}

/** Opens a model's parser, and gives the function that joins it to one language's parts. */
async function opener(source: Source, products: ParsingProducts): Promise<Opener> {
  const { stored, name } = source;
  const { task, training, functionTags, languages, networks } = stored;
  const code = await codeOf(source);
  const joint = languages && code.joint;
  const { model } = networkOf(source, "parser", (joint ?? code).architecture);
  const tagger = await taggerOf(source);
  const { annotator, columnsGiven } = await import("../models/annotator/model.ts");
  const { learnedSplitter } = await import("../models/segmenter/splitter.ts");
  const segmenter = await segmenterEntry.load();
  // The stored weights are let go, but for those of a language that has not been asked for.
  delete networks.parser;
  return (language) => {
    const parts = {
      ...source,
      stored: { ...stored, networks: partsFor(networks, language?.corpus) },
    };
    const open = <T>(role: string, blueprint: Blueprint<T>): Network<T> | undefined =>
      parts.stored.networks[role] && networkOf(parts, role, blueprint);
    const decoding = code.decoding([joint ? joint.head(model, language!.corpus) : model]);
    const heads = open("annotator", annotator)?.model as Annotator | undefined;
    const { upos, relations = {}, withheld } = heads?.inventory ?? {};
    if (withheld) {
      const columns = withheld.join(", ").toUpperCase();
      notify(
        `${name} gives no ${columns} in ${
          language?.name ?? "its language"
        }: too many would be wrong.`,
      );
    }
    const subtypes = language && new Set(Object.keys(relations));
    const analyser: Analyser<unknown> = task === "constituency"
      ? analyserOf<unknown, Phrase>(decoding, phraseSteps)
      : analyserOf(
        annotating(decoding as Decoding<Arc[]>, model as ArcParser, heads, subtypes),
        arcSteps(tagger, upos),
      );
    const given = heads ? columnsGiven(heads.inventory) : [];
    const splitting = open("segmenter", segmenter);
    return {
      task,
      training,
      functionTags,
      language,
      calibration: language?.calibration ?? stored.calibration,
      segmenter: splitting && learnedSplitter(splitting),
      predicts: ANNOTATIONS.filter((one) => given.includes(one) || one === "upos" && tagger),
      analyser: withProducts(analyser, products),
    } as Opened;
  };
}

/** @param stored as `decodeModel` gives it, from bytes of any origin */
export async function openStored(
  stored: StoredModel,
  name: string,
  products: ParsingProducts = "single",
): Promise<OpenModel> {
  const networks = new DisposableStack();
  try {
    const open = await opener(await sourceOf(stored, name, networks, products), products);
    return new OpenModel(stored as About, open, networks);
  } catch (error) {
    networks.dispose();
    throw error;
  }
}

/** What a stored dependency parser makes of sentences, for a part that learns over its encoder. */
export async function parsedBy(
  stored: StoredModel,
  sentences: readonly (readonly string[])[],
  products: ParsingProducts,
  signal?: AbortSignal,
): Promise<Parsed[]> {
  using networks = new DisposableStack();
  const source = await sourceOf(stored, "the parser", networks, products);
  const { model } = networkOf(source, "parser", (await codeOf(source)).architecture);
  const { prepare } = arcSteps(await taggerOf(source));
  const parse = (some: Sentence[]): Parsed[] => {
    const scores = model.score(some) as ArcScores;
    const { starts, lengths, rows } = scores.layout;
    const states = tf.concat([...scores.encoded], 1).dataSync();
    const width = states.length / rows;
    return (model.decode(scores) as Arc[][]).map((arcs, s) => ({
      relations: arcs.map(({ label }) => label),
      // Half precision, since a treebank's are held together.
      states: new Float16Array(
        states.subarray(starts[s] * width, (starts[s] + lengths[s]) * width),
      ),
    }));
  };
  const all: Parsed[] = [];
  while (all.length < sentences.length) {
    await stopIfAsked(signal);
    const inputs = sentences.slice(all.length, all.length + PIECE).map((words) => ({ words }));
    const work = (): Parsed[] => predictWith(parse, prepare(inputs));
    all.push(...products === "single" ? work() : withEightBits(work));
  }
  return all;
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
  const origins = members.map(({ training }) => training);
  const all = (key: "run" | "corpus" | "licence" | "credit"): string =>
    [...new Set(origins.map((origin) => origin[key]))].join("; ");
  const training = {
    ...provenanceOf(all("run"), all("corpus"), origins.flatMap(sourcesOf)),
    licence: all("licence"),
    credit: all("credit"),
  };
  const analyser = withProducts(analyserOf<unknown, Phrase>(decoding, phraseSteps), products);
  const about = { task: "constituency", training } as const;
  return new OpenModel(about, () => ({ ...about, analyser, predicts: [] }), networks.move());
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
