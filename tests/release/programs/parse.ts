/** Opens a model, and reports its trees, confidences and k best. */
import {
  type DependencyTree,
  formatTree,
  loadParser,
  loadWordOrderer,
  type ParseOptions,
  type Parser,
  type Phrase,
  type Tree,
} from "../../../lib/mod.ts";
import "./own_parts.ts";

export interface Case {
  /** Several are an ensemble. */
  models: string[];
  sentences: string[][];
  language?: string;
  /** False for a spanning-tree parser, which has no k best. */
  ranked?: boolean;
}

export function open([first, ...others]: string[]): Promise<Parser> {
  return others.length > 0 ? loadParser([first, ...others]) : loadParser(first);
}

function describe(tree: Phrase | DependencyTree): string {
  if (!("words" in tree)) return formatTree(tree);
  return tree.words.map((w) => `${w.form}/${w.upos}/${w.head}/${w.deprel}`).join(" ");
}

function confidences(tree: Tree | DependencyTree): number[] {
  if ("words" in tree) return tree.words.map(({ confidence }) => confidence!);
  if (!("children" in tree)) return [];
  const own = tree.label === "TOP" ? [] : [tree.confidence!];
  return [...own, ...tree.children.flatMap(confidences)];
}

export async function parse({ models, sentences, language, ranked = true }: Case) {
  using parser = await open(models);
  const options: ParseOptions = { language };
  const { calibration } = parser.languages?.find(({ code }) => code === language) ?? parser;
  const { task, training, languages } = parser;
  return {
    task,
    training,
    languages: languages?.map(({ corpus, code, name }) => ({ corpus, code, name })),
    calibration,
    trees: parser.parse(sentences, options).map(describe),
    confidences: calibration &&
      parser.parse(sentences, { ...options, confidence: true }).map(confidences),
    kBest: parser.kBest(ranked ? sentences : [], 3, options)
      .map((list) => list.map(({ tree, score }) => ({ tree: describe(tree), score }))),
  };
}

/** Running text, through a model's segmenter and annotator. */
export async function annotate(model: string, text: string) {
  using parser = await loadParser(model, "dependency");
  return parser.parse(text).map(({ words }) =>
    words.map(({ form, lemma, upos, xpos, feats }) => [form, lemma, upos, xpos, feats].join(" "))
  );
}

export async function order(model: string) {
  using orderer = await loadWordOrderer(model);
  return {
    training: orderer.training,
    orders: orderer.order(["dog", "The", "."], { beam: 6 }).slice(0, 2),
    attention: orderer.attention(["The", "dog", "ran", "."]),
  };
}
