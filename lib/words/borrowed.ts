/**
 * A network whose encoder has adapters and came from the hub is stored without the encoder's own
 * weights and tokeniser. It names them by commit and digest, and borrows them when it is opened.
 */
import { join } from "node:path";
import { arithmetic, rounding } from "../engine/tf.ts";
import type { Description } from "../network/description.ts";
import type { ParsingProducts, StoredNetwork } from "../network/stored.ts";
import { isAdapter, mergeAdapters } from "../nn/adapter.ts";
import { ParselabError } from "../support/errors.ts";
import { fileDigest, remove, sha256, writeAtomically } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import {
  inMemory,
  openWeights,
  prefixed,
  under,
  weightChunks,
  type Weights,
} from "../support/safetensors.ts";
import { validate } from "../support/schema.ts";
import { BertState } from "./bert/encoder.ts";
import { openEncoder, readConfig, readTokenizer, readWeights, weightFile } from "./bert/files.ts";
import { splitTable } from "./bert/table.ts";
import { type HubOrigin, isEncoder } from "./origin.ts";

/** Raised when a change here, or in the reading of the hub's files, alters merged weights. */
const MERGING = 1;
/** The cache keeps the merged weights that were used last, up to this size. */
const MERGED_BYTES = 4e9;

interface Loan {
  /** Its place among the network's words. */
  readonly at: number;
  readonly state: BertState;
  readonly origin: HubOrigin;
}

/** @param name what messages call the model */
function loansOf({ words, vocabularies }: Description, name = "the model"): Loan[] {
  return words.flatMap((spec, at) => {
    if (!isEncoder(spec) || !spec.adapters) return [];
    const state = validate(BertState, vocabularies[at], `${name}: the encoder of its model.json`);
    return state.origin ? [{ at, state, origin: state.origin }] : [];
  });
}

/** The hub's models without which the network cannot be opened. */
export function borrowedBy(description: Description): string[] {
  return loansOf(description).map(({ origin }) => origin.hub);
}

/** Tells whether a weight is the network's own, to be stored with it. */
export function ownWeights(description: Description): (name: string) => boolean {
  const loans = loansOf(description);
  return (name) => isAdapter(name) || !loans.some(({ at }) => name.startsWith(`words.${at}.`));
}

const digestOf = (tokenizer: unknown): string => sha256(JSON.stringify(tokenizer));

/** The network as it is stored. */
export function withoutBorrowed({ description, weights }: StoredNetwork): StoredNetwork {
  const vocabularies = [...description.vocabularies];
  for (const { at, state: { tokenizer, ...state } } of loansOf(description)) {
    const tokenizerDigest = tokenizer ? digestOf(tokenizer) : state.tokenizerDigest;
    // The table is frozen, so it does not matter which of its rows the training data used.
    vocabularies[at] = { ...state, tokenizerDigest, used: [] };
  }
  const isOwn = ownWeights(description);
  return {
    description: { ...description, vocabularies },
    weights: new Map(weights.entries().filter(([name]) => isOwn(name))),
  };
}

/** What the hub lends, from the cache if it is there. */
interface Lent {
  /** With its tokeniser. */
  readonly state: BertState;
  readonly path: string;
  readonly weights: Weights;
  /** Refuses other weights than those that were adapted. It reads the whole file. */
  check(): Promise<void>;
}

async function borrow({ state, origin }: Loan): Promise<Lent> {
  const hub = origin.commit ? `${origin.hub.split("@")[0]}@${origin.commit}` : origin.hub;
  const expect = (what: string, found: string, expected?: string): void => {
    if (found === expected) return;
    throw new ParselabError(
      `${hub} has ${what} than this model was trained with: the SHA-256 is ${found}, not ${expected}`,
    );
  };
  const files = await openEncoder({ hub });
  const { config, ...kind } = await readConfig(files);
  const tokenizer = state.tokenizer ?? await readTokenizer(files);
  if (!state.tokenizer) expect("another tokeniser", digestOf(tokenizer), state.tokenizerDigest);
  const path = await weightFile(files);
  const { num_hidden_layers } = state.config;
  return {
    state: { ...state, tokenizer },
    path,
    weights: readWeights(path, kind, { ...config, num_hidden_layers }),
    check: async () => expect("other weights", await fileDigest(path), origin.weights),
  };
}

/** The network with all that it borrows, to go on training. */
export async function withBorrowed(stored: StoredNetwork, name?: string): Promise<StoredNetwork> {
  const weights = new Map(stored.weights);
  const vocabularies = [...stored.description.vocabularies];
  for (const loan of loansOf(stored.description, name)) {
    const lent = await borrow(loan);
    await lent.check();
    splitTable(lent.weights, lent.state.config, lent.state.used);
    for (const entry of prefixed(`words.${loan.at}`, inMemory(lent.weights))) weights.set(...entry);
    vocabularies[loan.at] = lent.state;
  }
  return { description: { ...stored.description, vocabularies }, weights };
}

/** Deletes the files that were used longest ago, drafts of killed processes among them. */
async function makeRoom(folder: string): Promise<void> {
  const files = Array.from(Deno.readDirSync(folder), ({ name }) => join(folder, name))
    .map((path) => Object.assign(Deno.statSync(path), { path })).sort((a, b) =>
      +b.mtime! - +a.mtime!
    );
  let bytes = 0;
  for (const { path, size } of files) {
    if (bytes > 0 && bytes + size > MERGED_BYTES) await remove(path);
    bytes += size;
  }
}

/** The layers with their adapters merged, and rounded if asked. The cache keeps them for next time. */
async function mergedLayers(
  lent: Lent,
  adapters: Weights,
  products: ParsingProducts,
): Promise<Weights> {
  const rounded = products === "8-bit" ? rounding() : undefined;
  const { size, mtime } = Deno.statSync(lent.path);
  const { origin, config } = lent.state;
  const own = [...weightChunks(adapters)].map(sha256);
  const key = [MERGING, origin, config, size, mtime, own, arithmetic(), Boolean(rounded)];
  const folder = cachePath("merged");
  const path = join(folder, `${sha256(JSON.stringify(key))}.safetensors`);
  const cached = async (): Promise<Weights> => {
    const weights = openWeights(path);
    for (const weight of weights.values()) weight.rounded = weight.shape.length === 3;
    await Deno.utime(path, new Date(), new Date()).catch(() => {});
    return weights;
  };
  return await cached().catch(async () => {
    await lent.check();
    const merged = mergeAdapters(new Map([...lent.weights, ...adapters]));
    for (const [name, weight] of merged) {
      if (rounded && name.endsWith(".weight")) merged.set(name, rounded(weight));
    }
    // A cache that is full or read-only costs only time.
    return await writeAtomically(path, ReadableStream.from(weightChunks(merged)))
      .then(() => makeRoom(folder)).then(cached).catch(() => merged);
  });
}

/** The whole network, with its adapters merged, so that they cost nothing in parsing. */
export async function readyToParse(
  { description, weights: all }: StoredNetwork,
  name?: string,
  products: ParsingProducts = "single",
): Promise<StoredNetwork> {
  const weights = new Map(all);
  const vocabularies = [...description.vocabularies];
  for (const loan of loansOf(description, name)) {
    const scope = `words.${loan.at}`;
    const lent = await borrow(loan);
    // The table is most of a multilingual model, and a text needs few of its rows.
    vocabularies[loan.at] = { ...lent.state, rows: lent.weights.get("table")!.rows };
    lent.weights.delete("table");
    const adapters = under(scope, all);
    for (const adapter of adapters.keys()) weights.delete(`${scope}.${adapter}`);
    const layers = await mergedLayers(lent, adapters, products);
    for (const entry of prefixed(scope, layers)) weights.set(...entry);
  }
  const words = description.words.map((spec) =>
    isEncoder(spec) ? { ...spec, adapters: undefined } : spec
  );
  return { description: { ...description, words, vocabularies }, weights: mergeAdapters(weights) };
}
