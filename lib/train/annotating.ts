/** Trains an annotator on the columns that a treebank fills, over a finished parser. */
import type { Corpus } from "../corpora/corpus.ts";
import { percent } from "../evaluate/counts.ts";
import { extendTags, TAG_COLUMNS, tagsIn } from "../models/annotator/agreement.ts";
import type { AnnotatorSpec } from "../models/annotator/entry.ts";
import { extendLemmas, Lemmas, lemmasIn } from "../models/annotator/lemmas.ts";
import { annotator, type Inventory, isMissing } from "../models/annotator/model.ts";
import { wordNet } from "../models/annotator/wordnet.ts";
import { type Network, openNetwork } from "../models/network.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { rowsFor } from "../nn/layout.ts";
import { mean } from "../support/arrays.ts";
import { notify } from "../support/errors.ts";
import {
  type Annotation,
  annotationOf,
  ANNOTATIONS,
  type Column,
  filledIn,
} from "../treebank/annotation.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import type { Training } from "./loop.ts";
import { type Home, trainPart } from "./part.ts";
import type { Watch } from "./progress.ts";
import { type Labelled, paced, rehearsal, steady } from "./rehearsal.ts";
import { startingNetwork } from "./start.ts";

export interface Annotating {
  /** None, if the treebank fills none of the columns. */
  readonly network?: StoredNetwork;
}

/** Of each column, over the words that have a value in it. */
function accuracies(
  network: Network<Annotation>,
  dev: readonly Labelled[],
): [column: Column, accuracy: number][] {
  const predicted = network.predict(dev);
  return ANNOTATIONS.filter((column) => dev[0].gold[column] && predicted[0][column]).map(
    (column) => {
      const hits = dev.flatMap(({ words, gold }, s) =>
        gold[column]!.flatMap((value, i) =>
          isMissing(column, value, words[i]) ? [] : value === predicted[s][column]![i]
        )
      );
      return [column, percent(hits.filter(Boolean).length, hits.length)];
    },
  );
}

/** The commonest words of English, which make up a fifth of any text in it. */
const ENGLISH = new Set("the of and to is that it with for you was".split(" "));

/** What a treebank's words teach, after what a trained annotator knows. */
async function inventoryOf(
  examples: readonly Labelled[],
  trees: readonly DependencyTree[],
  known?: Inventory,
): Promise<Inventory> {
  const words = examples.flatMap(({ words, gold }, s) =>
    words.map((form, i) => {
      const valueIn = (column: Column): string | undefined =>
        gold[column] && !isMissing(column, gold[column][i], form) ? gold[column][i] : undefined;
      const [upos, xpos, feats] = TAG_COLUMNS.map(valueIn);
      const { deprel } = trees[s].words[i];
      // The first piece of a word that was typed in several has the lemma of them all.
      const isPiece = trees[s].words[i + 1]?.deprel === "goeswith";
      return { form, upos, xpos, feats, deprel, lemma: isPiece ? undefined : valueIn("lemma") };
    })
  );
  const tags = tagsIn(words);
  const entries = words.flatMap(({ form, upos = "_", lemma }) =>
    lemma ? { form, upos, lemma } : []
  );
  const lemmas = entries.length > 0 ? lemmasIn(entries, known) : undefined;
  if (known) {
    const grown = { ...extendTags(known, tags), ...lemmas && extendLemmas(known, lemmas) };
    return { ...known, ...grown, withheld: undefined };
  }
  const isEnglish = words.filter(({ form }) => ENGLISH.has(form)).length > words.length / 10;
  return { ...tags, ...lemmas, ...lemmas && isEnglish && { lexicon: await wordNet() } };
}

/** An annotator without some of its heads. */
function without({ description, weights }: StoredNetwork, withheld: Column[]): StoredNetwork {
  const gone: string[] = withheld.includes("lemma")
    ? [...withheld, ...Lemmas.keyof().options]
    : withheld;
  const kept = Object.entries(description.inventory as Inventory).filter(([key]) =>
    !gone.includes(key)
  );
  return {
    description: { ...description, inventory: { ...Object.fromEntries(kept), withheld } },
    weights: new Map(
      [...weights].filter(([name]) => !withheld.some((one) => name.startsWith(`${one}.`))),
    ),
  };
}

export async function trainAnnotator(
  spec: AnnotatorSpec,
  place: Home,
  corpus: Corpus<DependencyTree>,
  watch: Watch,
): Promise<Annotating> {
  const columns = filledIn(corpus.train);
  const empty = ANNOTATIONS.filter((column) => !columns.includes(column));
  if (empty.length > 0) {
    notify(`Not learned, since no training word has one: ${empty.join(", ").toUpperCase()}.`);
  }
  if (columns.length === 0) return {};
  const { base } = place;
  const known = base?.description.inventory as Inventory | undefined;
  const labelled = (trees: DependencyTree[]): Labelled[] =>
    trees.map((tree) => ({ words: formsOf(tree), gold: annotationOf(tree, columns) }));
  // The parser no longer learns, so each sentence goes through it once.
  const read = async (examples: Labelled[]): Promise<Labelled[]> => {
    if (known ? !known.encoded : spec.settings.narrow === 0) return examples;
    const parsed = await place.parse!(examples.map(({ words }) => words), spec.training);
    return examples.map((example, s) => ({ ...example, parsed: parsed[s] }));
  };
  let dev: Labelled[] = [];
  const network = await trainPart<Annotation>(place, {
    role: "annotator",
    metric: "accuracy",
    async start(): Promise<Training<Annotation>> {
      const given = labelled(corpus.train);
      const settings = base ? paced(spec.training, given.length) : spec.training;
      const { own, madeUp, repeats } = base
        ? await rehearsal(base, place.annotateAsBefore!, given, settings)
        : { own: given, madeUp: [], repeats: 1 };
      const all = await read([...own, ...madeUp, ...labelled(corpus.dev)]);
      dev = all.splice(own.length + madeUp.length);
      const examples = [...Array(repeats - 1).fill(all.slice(0, own.length)).flat(), ...all];
      const [{ words, parsed }] = examples;
      const inventory = {
        ...await inventoryOf(own, corpus.train, known),
        encoded: parsed && parsed.states.length / rowsFor(words.length),
      };
      const architecture = { ...annotator, fit: () => inventory, extend: () => inventory };
      const network = await startingNetwork(architecture, spec, examples, base);
      if (base) steady(network.parameters, base, own.length);
      return { network, examples, settings, seed: spec.seed };
    },
    evaluate: (network) => mean(accuracies(network, dev).map(([, accuracy]) => accuracy)),
    finish(stored): StoredNetwork {
      using network = openNetwork(annotator, stored);
      const weak = accuracies(network, dev).filter(([, score]) =>
        score < (spec.leastAccuracy ?? 0)
      );
      return weak.length === 0 ? stored : without(stored, weak.map(([column]) => column));
    },
  }, watch);
  return { network };
}
