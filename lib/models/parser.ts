/** Trained parsers as users hold them: words in, trees out. */
import { spanParser } from "../constituency/span_parser.ts";
import { type Arc, graphParser } from "../dependency/graph_parser.ts";
import { tagger } from "../dependency/tagger.ts";
import { ParselabError } from "../support/errors.ts";
import { packagePath, userPath } from "../support/paths.ts";
import { type Architecture, Network } from "../train/model.ts";
import { type DependencyTree, formsOf, unparsed } from "../treebank/dependency.ts";
import { checkWords, type Sentence } from "../treebank/sentence.ts";
import type { Phrase } from "../treebank/tree.ts";
import { holdsModel, type Provenance, readModel, type StoredNetwork } from "./folder.ts";

type Words = readonly string[];

interface Loaded extends Disposable {
  /** The run and the corpus that it came from, and that corpus's licence. */
  readonly training: Provenance;
}

export interface ConstituencyParser extends Loaded {
  readonly task: "constituency";
  /** A tree rooted in TOP for each sentence, in order. With no words, TOP has no children. */
  parse(sentences: readonly Words[]): Phrase[];
}

export interface DependencyParser extends Loaded {
  readonly task: "dependency";
  /**
   * A tree for each sentence, in order. Of a sentence given as a tree only the forms are read, and
   * only HEAD, DEPREL and, if the model has a tagger, UPOS are replaced.
   */
  parse(sentences: readonly (Words | DependencyTree)[]): DependencyTree[];
}

export type Parser = ConstituencyParser | DependencyParser;

/** Predicts for the sentences that have words, and gives `empty` to the rest. */
function predictAll<T>(network: Network<T>, sentences: readonly Sentence[], empty: T): T[] {
  const results = network.predict(sentences.filter(({ words }) => words.length > 0));
  let next = 0;
  return sentences.map(({ words }) => words.length > 0 ? results[next++] : empty);
}

function checked(sentences: readonly Words[]): Sentence[] {
  return sentences.map((words, i) => {
    checkWords(words, `the sentence at index ${i}`);
    return { words };
  });
}

/** A tree with predicted arcs, and predicted tags if there are any, in place of its own. */
export function withArcs(tree: DependencyTree, arcs: readonly Arc[], tags?: Words): DependencyTree {
  const words = tree.words.map((word, i) => (
    { ...word, upos: tags?.[i] ?? word.upos, head: arcs[i].head, deprel: arcs[i].label }
  ));
  return { ...tree, words };
}

export function openNetwork<T>(architecture: Architecture<T>, stored: StoredNetwork): Network<T> {
  return new Network(architecture, stored.description, { weights: stored.weights });
}

const SHIPPED = ["en-constituency", "en-dependency"];

export async function openParser(model: string): Promise<Parser> {
  const folder = SHIPPED.includes(model)
    ? packagePath("results", "models", model)
    : userPath(model);
  if (!holdsModel(folder)) {
    throw new ParselabError(`${model}: neither a model folder nor one of ${SHIPPED.join(", ")}`);
  }
  const { task, training, networks } = await readModel(folder);
  if (task === "tagging" || !networks.parser) throw new ParselabError(`${model}: holds no parser`);
  const requireList = (sentences: unknown): void => {
    if (!Array.isArray(sentences)) throw new ParselabError("parse takes a list of lists of words");
  };
  if (task === "constituency") {
    const network = openNetwork(spanParser, networks.parser);
    return {
      task,
      training,
      parse(sentences): Phrase[] {
        requireList(sentences);
        return predictAll(network, checked(sentences), { label: "TOP", children: [] });
      },
      [Symbol.dispose]: () => network[Symbol.dispose](),
    };
  }
  const network = openNetwork(graphParser, networks.parser);
  const tagging = networks.tagger && openNetwork(tagger, networks.tagger);
  return {
    task,
    training,
    parse(sentences): DependencyTree[] {
      requireList(sentences);
      const given = sentences.map((s) => typeof s === "object" && "words" in s ? s : undefined);
      const bare = checked(given.map((tree, i) => tree ? formsOf(tree) : sentences[i] as Words));
      const tags = tagging && predictAll(tagging, bare, []);
      return predictAll(network, bare.map(({ words }, i) => ({ words, tags: tags?.[i] })), [])
        .map((arcs, i) => withArcs(given[i] ?? unparsed(bare[i].words, i + 1), arcs, tags?.[i]));
    },
    [Symbol.dispose]: () => [network, tagging].forEach((part) => part?.[Symbol.dispose]()),
  };
}
