/** Predicted tags for a whole corpus. No sentence is tagged by a tagger that trained on it. */
import { join } from "node:path";
import type { Corpus } from "../corpora/corpus.ts";
import { percent } from "../evaluate/counts.ts";
import { openNetwork } from "../models/network.ts";
import type { TaggerSpec } from "../models/tagger/entry.ts";
import { tagger } from "../models/tagger/tagger.ts";
import type { Example } from "../network/model.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import type { Training } from "./loop.ts";
import { type Home, trainPart } from "./part.ts";
import type { Watch } from "./progress.ts";
import { startingNetwork } from "./start.ts";

export interface Tagging {
  /** The tagger trained on the whole training set, which is stored with the parser. */
  readonly network: StoredNetwork;
  readonly tags: Corpus<string[]>;
  readonly accuracy: Record<string, number>;
}

type Tagged = Example<string[]>;

function accuracy(examples: readonly Tagged[], predicted: string[][]): number {
  const gold = examples.flatMap((example) => example.gold);
  return percent(predicted.flat().filter((tag, i) => tag === gold[i]).length, gold.length);
}

export function tagsBy(
  stored: StoredNetwork,
  sentences: readonly (readonly string[])[],
): string[][] {
  using network = openNetwork(tagger, stored);
  return network.predict(sentences.map((words) => ({ words })));
}

/** Jackknifing: each fold of the training set is tagged by a tagger trained on the other folds. */
export function foldsOf<T>(items: readonly T[], folds: number): { held: T[]; rest: T[] }[] {
  // Folds are contiguous, so that a fold's documents are as new to its tagger as the dev set's are.
  return Array.from({ length: folds }, (_, k) => {
    const [from, to] = [k, k + 1].map((edge) => Math.floor(edge * items.length / folds));
    return { held: items.slice(from, to), rest: [...items.slice(0, from), ...items.slice(to)] };
  });
}

export async function tagCorpus(
  spec: TaggerSpec,
  place: Home,
  corpus: Corpus<DependencyTree>,
  watch: Watch,
): Promise<Tagging> {
  const [train, dev, test] = [corpus.train, corpus.dev, corpus.test].map((trees) =>
    trees.map((tree): Tagged => ({ words: formsOf(tree), gold: tree.words.map((w) => w.upos) }))
  );
  if (train.every(({ gold }) => gold.every((tag) => tag === "_"))) {
    throw new ParselabError(
      "the training file has no tags in its 4th column; train with --no-tags",
    );
  }
  if (train.length < 2) throw new ParselabError("jackknifing needs two sentences; use --no-tags");

  const trained = (stage: string, examples: Tagged[]): Promise<StoredNetwork> =>
    trainPart<string[]>({ ...place, home: join(place.home, stage.replace(/\W+/g, "-")) }, {
      role: "tagger",
      stage,
      metric: "accuracy",
      async start(): Promise<Training<string[]>> {
        const network = await startingNetwork(tagger, spec, examples, place.base);
        return { network, examples, settings: spec.training, seed: spec.seed };
      },
      evaluate: (network) => accuracy(dev, network.predict(dev)),
    }, watch);
  const predict = (stored: StoredNetwork, examples: Tagged[]): string[][] =>
    tagsBy(stored, examples.map(({ words }) => words));

  const folds = foldsOf(train, Math.min(spec.folds, train.length));
  const jackknifed: string[][][] = [];
  for (const [k, { held, rest }] of folds.entries()) {
    jackknifed.push(
      predict(await trained(`tagger, fold ${k + 1} of ${folds.length}`, rest), held),
    );
  }
  const network = await trained("tagger", train);
  const tags = {
    train: jackknifed.flat(),
    dev: predict(network, dev),
    test: predict(network, test),
  };
  return {
    network,
    tags,
    accuracy: { train: accuracy(train, tags.train), dev: accuracy(dev, tags.dev) },
  };
}
