import { openParser, type Parser } from "../models/parser.ts";
import { notify } from "../support/errors.ts";
import { type Format, sourceName, streamItems } from "../support/lines.ts";
import { bracketFormat, formatTree } from "../treebank/brackets.ts";
import { conllFormat, formatConllu } from "../treebank/conll.ts";
import { type DependencyTree, formsOf, unparsed } from "../treebank/dependency.ts";
import { prepareTree } from "../treebank/prepare.ts";
import { checkWords } from "../treebank/sentence.ts";
import { textFormat, type Tokens, tokensFormat } from "../treebank/text.ts";
import { leaves, wordsOf } from "../treebank/tree.ts";
import { inputPath, write } from "./output.ts";

interface Item extends Tokens {
  /** The sentence as its CoNLL file has it. */
  readonly tree?: DependencyTree;
}

const FORMATS = {
  text: textFormat,
  tokens: tokensFormat,
  conllu: (source, emit) =>
    conllFormat(source, ({ tree, line }) => emit({ words: formsOf(tree), line, tree })),
  brackets: (source, emit) =>
    bracketFormat(source, ({ tree, line }) => {
      const words = wordsOf(prepareTree(tree));
      if (words.length > 0) emit({ words, line });
      else notify(`${source}:${line}: left out a tree with no words`);
    }),
} satisfies Record<string, Format<Item>>;

function formatOf(file: string): keyof typeof FORMATS {
  if (/\.conll\w*(\.gz)?$/i.test(file)) return "conllu";
  return /\.(mrg|ptb|trees?|psd)(\.gz)?$/i.test(file) ? "brackets" : "text";
}

/** The output for some sentences, of which the first is the input's `first`-th. */
function render(parser: Parser, items: Item[], first: number, json: boolean): string[] {
  const object = (i: number, fields: object): string =>
    `${JSON.stringify({ line: items[i].line, words: items[i].words, ...fields })}\n`;
  if (parser.task === "constituency") {
    return parser.parse(items.map(({ words }) => words)).map((tree, i) =>
      json
        ? object(i, { tags: leaves(tree).map(({ tag }) => tag), tree: formatTree(tree) })
        : `${formatTree(tree)}\n`
    );
  }
  // CoNLL-U requires composed accents.
  const trees = items.map(({ tree, words, joined }, i) =>
    tree ?? unparsed(words.map((word) => word.normalize()), first + i, joined)
  );
  return parser.parse(trees).map((tree, i) => {
    if (!json) return formatConllu(tree);
    const [tags, heads, labels] = (["upos", "head", "deprel"] as const)
      .map((key) => tree.words.map((word) => word[key]));
    return object(i, { tags, heads, labels });
  });
}

/** The first trees go out at once; later sentences are parsed in larger, quicker lots. */
const FIRST_LOT = 8;

export async function parse(
  model: string,
  file: string,
  { input = formatOf(file), json = false }: { input?: keyof typeof FORMATS; json?: boolean },
): Promise<void> {
  using parser = await openParser(model);
  const path = inputPath(file), lot: Item[] = [];
  let done = 0;
  const flush = (): void => {
    const items = lot.splice(0);
    write(render(parser, items, done + 1, json).join(""));
    done += items.length;
  };
  try {
    for await (const items of streamItems<Item>(path, FORMATS[input])) {
      for (const item of items) {
        checkWords(
          item.words,
          `${sourceName(path)}:${item.line}: sentence ${done + lot.length + 1}`,
        );
        if (lot.push(item) === FIRST_LOT && done === 0) flush();
      }
      flush();
    }
  } finally {
    flush(); // The sentences before a refused one are still parsed.
  }
}
