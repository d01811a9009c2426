/** Trained parsers as users hold them: words in, trees out. */
import { parseTogether } from "../constituency/ensemble.ts";
import { type SpanParser, spanParser } from "../constituency/span_parser.ts";
import { type Arc, graphParser } from "../dependency/graph_parser.ts";
import { tagger } from "../dependency/tagger.ts";
import { ParselabError } from "../support/errors.ts";
import { packagePath, userPath } from "../support/paths.ts";
import { type Architecture, Network, predictWith } from "../train/model.ts";
import { type DependencyTree, formsOf, unparsed } from "../treebank/dependency.ts";
import { checkWords, type Sentence } from "../treebank/sentence.ts";
import type { Phrase } from "../treebank/tree.ts";
import {
  holdsModel,
  type Provenance,
  readModel,
  type StoredModel,
  type StoredNetwork,
} from "./folder.ts";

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
function predictAll<T>(
  network: Pick<Network<T>, "predict">,
  sentences: readonly Sentence[],
  empty: T,
): T[] {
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

async function readParser(model: string): Promise<StoredModel> {
  const folder = SHIPPED.includes(model)
    ? packagePath("results", "models", model)
    : userPath(model);
  if (!holdsModel(folder)) {
    throw new ParselabError(`${model}: neither a model folder nor one of ${SHIPPED.join(", ")}`);
  }
  const stored = await readModel(folder);
  if (!stored.networks.parser) {
    throw new ParselabError(`${model}: holds no parser`);
  }
  return stored;
}

function requireList(sentences: unknown): void {
  if (!Array.isArray(sentences)) throw new ParselabError("parse takes a list of lists of words");
}

function constituencyParser(members: Network<Phrase>[], training: Provenance): ConstituencyParser {
  const models = members.map(({ model }) => model as SpanParser);
  const predictor = members.length === 1 ? members[0] : {
    predict: (sentences: readonly Sentence[]) =>
      predictWith((some) => parseTogether(models, some), sentences),
  };
  return {
    task: "constituency",
    training,
    parse(sentences): Phrase[] {
      requireList(sentences);
      return predictAll(predictor, checked(sentences), { label: "TOP", children: [] });
    },
    [Symbol.dispose]: () => members.forEach((member) => member[Symbol.dispose]()),
  };
}

export async function openEnsemble(models: readonly string[]): Promise<ConstituencyParser> {
  if (models.length === 0) throw new ParselabError("an ensemble needs at least one model");
  using opened = new DisposableStack();
  const members: Network<Phrase>[] = [], origins: Provenance[] = [];
  const labels = ({ model }: Network<Phrase>): string =>
    (model as SpanParser).inventory.chains.join("\n");
  for (const model of models) {
    const { task, training, networks } = await readParser(model);
    if (task !== "constituency") {
      throw new ParselabError(`${model}: only constituency parsers form an ensemble`);
    }
    members.push(opened.use(openNetwork(spanParser, networks.parser)));
    origins.push(training);
    if (labels(members.at(-1)!) !== labels(members[0])) {
      throw new ParselabError(
        `${model} has other labels than ${models[0]}; train them on one corpus`,
      );
    }
  }
  opened.move();
  const all = (key: keyof Provenance): string =>
    [...new Set(origins.map((origin) => origin[key]))].join("; ");
  return constituencyParser(members, {
    run: all("run"),
    corpus: all("corpus"),
    licence: all("licence"),
    credit: all("credit"),
  });
}

export async function openParser(model: string): Promise<Parser> {
  const { task, training, networks } = await readParser(model);
  if (task === "constituency") {
    return constituencyParser([openNetwork(spanParser, networks.parser)], training);
  }
  const network = openNetwork(graphParser, networks.parser);
  const tagging = networks.tagger && openNetwork(tagger, networks.tagger);
  return {
    task: "dependency",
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
