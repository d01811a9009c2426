/** parselab for web pages. `site/bundle.ts` makes one ES module of this file. */
import type { Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import type { Ranked } from "../decode/k_best.ts";
import { type Card, decodeModel, type ModelBytes } from "../network/stored.ts";
import { openStored } from "../parsing/open.ts";
import { checkedK, type ParseOptions, type Parser, parserOf, treesOf } from "../parsing/parser.ts";
import { splitterOf } from "../parsing/splitter.ts";
import { ParselabError } from "../support/errors.ts";
import { checkWords } from "../treebank/sentence.ts";
import { borrowedBy } from "../words/borrowed.ts";

export { drawArcs } from "../display/arcs.ts";
export { drawTree } from "../display/tree.ts";
export { formatTree } from "../treebank/brackets.ts";
export { formatConllu } from "../treebank/conll.ts";
export { ParselabError };
export { modelIn } from "./model_files.ts";

/** A sentence of a text, which is parsed only when it is asked for. */
export interface Sentence {
  readonly start: number;
  readonly end: number;
  parse(options?: Pick<ParseOptions, "confidence">): TreeOf[Task];
  kBest(k: number): Ranked<TreeOf[Task]>[];
}

export type WebParser = Parser & {
  split(text: string, options?: Pick<ParseOptions, "language">): Sentence[];
};

function refuseBorrowing(descriptions: Card["networks"][string][], name: string): void {
  const [hub] = descriptions.flatMap(borrowedBy);
  if (hub === undefined) return;
  throw new ParselabError(
    `${name}: it holds only adapters for ${hub}, and a page opens whole models alone`,
  );
}

/** @param name what messages call the model */
export async function openParser(bytes: ModelBytes, name = "the model"): Promise<WebParser> {
  const stored = decodeModel(bytes, name);
  refuseBorrowing(Object.values(stored.networks).map(({ description }) => description), name);
  const model = await openStored(stored, name);
  return {
    ...parserOf(model) as Parser,
    split(text, { language } = {}): Sentence[] {
      return splitterOf(model.in(language), language).split(text).map((tokens, i): Sentence => {
        checkWords(tokens.words, `sentence ${i + 1}`);
        return {
          start: tokens.places![0].start,
          end: tokens.places!.at(-1)!.end,
          parse: ({ confidence } = {}) => treesOf(model.in(language), [tokens], confidence)[0],
          kBest: (k) => model.in(language).analyser.kBest([tokens], checkedK(k))[0],
        };
      });
    },
  };
}
