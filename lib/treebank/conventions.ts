/** How one treebank writes its trees, as data. Every pattern is a regular expression. */
import { z } from "../support/schema.ts";
import { fold, type Tree } from "./tree.ts";

const Rewrites = z.array(z.tuple([z.string(), z.string()])).optional();

export const Conventions = z.strictObject({
  /** Matches "TAG word" of each leaf that is no word: an empty element, or markup. */
  empty: z.string().optional(),
  /** Patterns and their replacements, applied in turn. */
  labels: Rewrites,
  tags: Rewrites,
  words: Rewrites,
  /** A transliteration to undo before `words`: its letters, and those that they stand for. */
  letters: z.strictObject({ from: z.string(), to: z.string(), except: z.string().optional() })
    .refine(({ from, to }) => from.length === to.length, "from and to differ in length").optional(),
});
export type Conventions = z.infer<typeof Conventions>;

function rewriter(rewrites: Conventions["words"] = []): (text: string) => string {
  const rules = rewrites.map(([pattern, to]) => [new RegExp(pattern, "gu"), to] as const);
  return (text) => rules.reduce((text, [pattern, to]) => text.replace(pattern, to), text);
}

/** Rewrites a tree in the Penn Treebank's conventions, which `prepareTree` knows. */
export function converter({ empty, letters, ...rules }: Conventions = {}): (tree: Tree) => Tree {
  const [label, tag, word] = [rules.labels, rules.tags, rules.words].map(rewriter);
  const [isEmpty, isKept] = [empty, letters?.except].map((p) => new RegExp(p ?? "(?!)", "u"));
  const spelt = (text: string): string =>
    !letters || isKept.test(text)
      ? text
      : text.replace(/./g, (letter) => letters.to[letters.from.indexOf(letter)] ?? letter);
  return (tree) =>
    fold<Tree>(
      tree,
      (leaf) =>
        isEmpty.test(`${leaf.tag} ${leaf.word}`)
          ? { ...leaf, tag: "-NONE-" }
          : { tag: tag(leaf.tag), word: word(spelt(leaf.word)) },
      (phrase, children) => ({ label: label(phrase.label), children }),
    );
}
