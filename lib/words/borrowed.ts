/**
 * A network whose encoder has adapters and came from the hub is stored without the encoder's own
 * weights. It names them by commit and digest, and borrows them when it is opened.
 */
import type { Description } from "../network/description.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { isAdapter, mergeAdapters } from "../nn/adapter.ts";
import { ParselabError } from "../support/errors.ts";
import { prefixed } from "../support/safetensors.ts";
import { validate } from "../support/schema.ts";
import { openEncoder, readConfig, readWeights } from "./bert/files.ts";
import { BertState } from "./bert/state.ts";
import { splitTable } from "./bert/table.ts";
import { type HubOrigin, isEncoder } from "./origin.ts";

interface Loan {
  /** What stands before the names of the encoder's weights. */
  readonly scope: string;
  readonly origin: HubOrigin;
  readonly used: number[];
  readonly layers: number;
}

/** @param name what messages call the model */
function loansOf({ words, vocabularies }: Description, name = "the model"): Loan[] {
  return words.flatMap((spec, i) => {
    if (!isEncoder(spec) || !spec.adapters) return [];
    const what = `${name}: the encoder of its model.json`;
    const { origin, used, config } = validate(BertState, vocabularies[i], what);
    return origin ? [{ scope: `words.${i}`, origin, used, layers: config.num_hidden_layers }] : [];
  });
}

/** The hub's models without which the network cannot be opened. */
export function borrowedBy(description: Description): string[] {
  return loansOf(description).map(({ origin }) => origin.hub);
}

/** Tells whether a weight is the network's own, to be stored with it. */
export function ownWeights(description: Description): (name: string) => boolean {
  const loans = loansOf(description);
  return (name) => isAdapter(name) || !loans.some(({ scope }) => name.startsWith(`${scope}.`));
}

/** The network with the weights that it borrows, from the cache or else the hub. */
export async function withBorrowed(stored: StoredNetwork, model?: string): Promise<StoredNetwork> {
  const weights = new Map(stored.weights);
  for (const { scope, origin, used, layers } of loansOf(stored.description, model)) {
    const [name] = origin.hub.split("@");
    const hub = origin.commit ? `${name}@${origin.commit}` : origin.hub;
    const files = await openEncoder({ hub });
    const { config, ...kind } = await readConfig(files);
    const base = await readWeights(files, kind, { ...config, num_hidden_layers: layers });
    if (base.digest !== origin.weights) {
      throw new ParselabError(
        `${hub} has other weights than those that this model adapts: their SHA-256 is ${base.digest}, not ${origin.weights}`,
      );
    }
    splitTable(base.weights, config, used);
    for (const [name, weight] of prefixed(scope, base.weights)) weights.set(name, weight);
  }
  return { ...stored, weights };
}

/** The whole network, with its adapters merged, so that they cost nothing in parsing. */
export async function readyToParse(stored: StoredNetwork, name?: string): Promise<StoredNetwork> {
  if (!stored.description.words.some((spec) => isEncoder(spec) && spec.adapters)) return stored;
  const { description, weights } = await withBorrowed(stored, name);
  const words = description.words.map((spec) =>
    isEncoder(spec) ? { ...spec, adapters: undefined } : spec
  );
  return { description: { ...description, words }, weights: mergeAdapters(weights) };
}
