/** A word-ordering model as users hold it. */
import { withoutGradient } from "../engine/gradient.ts";
import { type Network, openNetwork } from "../models/network.ts";
import { type WordOrderModel, wordOrderModel } from "../models/word_order/model.ts";
import { BEAM, bestOrders, type Ordering } from "../models/word_order/ordering.ts";
import { holdsModel, readModel } from "../network/folder.ts";
import type { Provenance } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import { checkWords } from "../treebank/sentence.ts";
import { folderCalled } from "./locate.ts";

export interface WordOrderer extends Disposable {
  readonly training: Provenance;
  /** The orders that a beam (8 by default) ends with, the likeliest first. */
  order(bag: readonly string[], options?: { beam?: number }): Ordering[];
  /** Row i holds the share of word i's attention that goes to each word, itself included. */
  attention(words: readonly string[]): number[][];
}

/** A word-ordering model's bare network, for looking into it or training it further. */
export async function openOrderingNetwork(
  name: string,
): Promise<Network<number> & { model: WordOrderModel; training: Provenance }> {
  const folder = folderCalled(name, ["en-word-order"]);
  const stored = holdsModel(folder) && await readModel(folder);
  if (!stored || !stored.networks["word-order"]) {
    throw new ParselabError(`${name}: neither en-word-order nor a word-ordering model's folder`);
  }
  const network = openNetwork(wordOrderModel, stored.networks["word-order"]);
  return Object.assign(network, {
    model: network.model as WordOrderModel,
    training: stored.training,
  });
}

export async function openWordOrderer(name: string): Promise<WordOrderer> {
  const held = new DisposableStack();
  const network = held.use(await openOrderingNetwork(name));
  const model = (): WordOrderModel => {
    if (!held.disposed) return network.model;
    throw new ParselabError("this model has been disposed of; call loadWordOrderer again");
  };
  return {
    training: network.training,
    order(bag, options = {}): Ordering[] {
      checkOptions("order", options, ["beam"]);
      const { beam = BEAM } = options;
      checkWords(bag, "the bag");
      return bestOrders(model(), bag, validate(z.int().min(1).max(1000), beam, "the beam"));
    },
    attention(words): number[][] {
      checkWords(words, "the sentence");
      return words.length === 0 ? [] : withoutGradient(() => {
        const { attention } = model().encoder.bags([{ words }]);
        if (!attention) throw new ParselabError(`${name} was trained without self-attention`);
        return (attention.arraySync() as number[][][])[0].slice(1, -1);
      });
    },
    [Symbol.dispose]: () => held.dispose(),
  };
}
