/** A model as bytes: a card in JSON and a file of weights, with nothing executable in either. */
import { Calibration } from "../evaluate/calibration.ts";
import { ParselabError } from "../support/errors.ts";
import { checkSize, sha256 } from "../support/files.ts";
import {
  decodeWeights,
  encodeWeights,
  type Precision,
  prefixed,
  under,
  type Weights,
} from "../support/safetensors.ts";
import { LARGEST_JSON, layerCount, parseVersioned, z } from "../support/schema.ts";
import { Description } from "./description.ts";

const FORMAT = 1;
export const CARD = "model.json";
export const WEIGHTS = "weights.safetensors";
/** The name of an archive that holds those two. */
export const ARCHIVE = /\.(tar\.gz|tgz)$/i;

/** A treebank, a text, a lexicon or an encoder. */
const Source = z.object({ corpus: z.string(), licence: z.string(), credit: z.string() });
export type Source = z.infer<typeof Source>;

const Provenance = z.object({
  /** The hash of the run that trained it. */
  run: z.string(),
  /** Its gold trees. */
  corpus: z.string(),
  /** Every licence that binds the model, and everyone whom it credits. */
  licence: z.string(),
  credit: z.string(),
  /** All that it learned from, each once, with its teacher's sources and its encoder. */
  sources: z.array(Source).optional(),
  /** Where a card has no `sources`: those beside its gold trees. */
  earlier: z.array(Source).optional(),
});
export type Provenance = z.infer<typeof Provenance>;

export function sourcesOf(
  { corpus, licence, credit, sources, earlier = [] }: Provenance,
): Source[] {
  return sources ?? [{ corpus, licence, credit }, ...earlier];
}

export function provenanceOf(run: string, corpus: string, all: readonly Source[]): Provenance {
  const isFirst = (one: Source, i: number): boolean =>
    all.findIndex(({ corpus, licence }) => corpus === one.corpus && licence === one.licence) === i;
  const sources = all.filter(isFirst);
  const listed = (key: "licence" | "credit"): string =>
    [...new Set(sources.map((source) => source[key]))].filter(Boolean).join("; ");
  return { run, corpus, licence: listed("licence"), credit: listed("credit"), sources };
}

/** One treebank of a joint model. */
const Language = z.object({
  corpus: z.string(),
  code: z.string(),
  name: z.string(),
  calibration: Calibration.optional(),
});
export type Language = z.infer<typeof Language>;

/** The precision of a parser's matrix products. */
export const ParsingProducts = z.enum(["single", "8-bit"]);
export type ParsingProducts = z.infer<typeof ParsingProducts>;

/** Whatever the architecture, this is the one setting that it loops over before it reads a weight. */
const Depth = z.object({ layers: layerCount.optional() });

const StoredDescription = Description.refine(({ settings }) => Depth.safeParse(settings).success, {
  path: ["settings", "layers"],
  error: `must be a whole number, up to ${layerCount.maxValue}`,
});

const Card = z.object({
  format: z.literal(FORMAT),
  task: z.enum(["constituency", "dependency", "tagging", "language-model", "word-order"]),
  /** A parser's name in the registry, where it is not the first for its task. */
  architecture: z.string().optional(),
  /** Whether its labels have function tags, as in NP-SBJ. */
  functionTags: z.boolean().optional(),
  /** What it parses in unless the user chooses, where the processor gains by it. */
  products: ParsingProducts.optional(),
  training: Provenance,
  calibration: Calibration.optional(),
  languages: z.array(Language).min(1).optional(),
  /** The SHA-256 of the weight file. */
  weights: z.string(),
  networks: z.record(z.string(), StoredDescription),
});
export type Card = z.infer<typeof Card>;

export interface StoredNetwork {
  readonly description: Description;
  readonly weights: Weights;
}

export interface StoredModel extends Omit<Card, "format" | "weights" | "networks"> {
  /** By role: `parser`, and any `tagger`, `annotator` and `segmenter`; or a pre-trained model's task. */
  readonly networks: Record<string, StoredNetwork>;
}

/** The role of a part that serves one of a model's several treebanks. */
export function roleIn(role: string, treebank?: string): string {
  return treebank === undefined ? role : `${role}:${treebank}`;
}

/** Of parts by their roles, those that serve a treebank, by their plain roles. */
export function partsFor<T>(parts: Record<string, T>, treebank?: string): Record<string, T> {
  const served = Object.keys(parts).sort().flatMap((name) => {
    const [role] = name.split(":");
    return name === role || name === roleIn(role, treebank) ? [[role, parts[name]]] : [];
  });
  return Object.fromEntries(served);
}

/** The contents of a model's two files. */
export interface ModelBytes {
  readonly card: Uint8Array;
  readonly weights: Uint8Array<ArrayBuffer>;
}

export function encodeCard(card: Card): Uint8Array {
  return new TextEncoder().encode(`${JSON.stringify(card)}\n`);
}

export function decodeCard(bytes: Uint8Array, source: string): Card {
  checkSize(source, bytes.length, LARGEST_JSON);
  return parseVersioned(new TextDecoder().decode(bytes), Card, FORMAT, source);
}

export function encodeModel({ networks, ...about }: StoredModel, precision: Precision): ModelBytes {
  const roles = Object.entries(networks);
  const all = roles.flatMap(([role, { weights }]) => [...prefixed(role, weights)]);
  const weights = encodeWeights(new Map(all), precision);
  const card = encodeCard({
    format: FORMAT,
    ...about,
    weights: sha256(weights),
    networks: Object.fromEntries(roles.map(([role, { description }]) => [role, description])),
  });
  return { card, weights };
}

/** @param digest that of the weight file in `source` */
export function checkWeights(card: Card, digest: string, source: string): void {
  if (digest === card.weights) return;
  throw new ParselabError(
    `${source}/${WEIGHTS}: damaged, or not the weights that ${CARD} describes`,
  );
}

/** @param source where the bytes came from, for messages */
export function decodeModel(bytes: ModelBytes, source: string): StoredModel {
  const card = decodeCard(bytes.card, `${source}/${CARD}`);
  const { format: _, weights: _digest, networks: descriptions, ...about } = card;
  checkWeights(card, sha256(bytes.weights), source);
  const { weights } = decodeWeights(bytes.weights, `${source}/${WEIGHTS}`);
  const networks = Object.entries(descriptions)
    .map(([role, description]) => [role, { description, weights: under(role, weights) }]);
  return { ...about, networks: Object.fromEntries(networks) };
}
