/** How one treebank writes its trees, as data. Every pattern is a regular expression. */
import { messageOf } from "../support/errors.ts";
import { z } from "../support/schema.ts";
import { fold, type Leaf, leaves, type Tree } from "./tree.ts";

export const Pattern = z.string().check((context) => {
  try {
    new RegExp(context.value, "u");
  } catch (error) {
    context.issues.push({ code: "custom", message: messageOf(error), input: context.value });
  }
});
const Rewrites = z.array(z.tuple([Pattern, z.string()])).optional();

export const Conventions = z.strictObject({
  /** Compose the words' accents (NFC) before any pattern sees them. */
  compose: z.boolean().optional(),
  /** Patterns that match "TAG word", each with the tag that such a leaf gets before all else. */
  retag: Rewrites,
  /** Matches "TAG word" of each leaf that is no word: an empty element, or markup. */
  empty: Pattern.optional(),
  /** Matches the labels of phrases whose children take their place. */
  unwrap: Pattern.optional(),
  /** Marks that may part a word from its lemma. In a file where most words hold one, lemmas go. */
  lemmas: z.array(z.string().length(1)).optional(),
  /** Patterns and their replacements, applied in turn. */
  labels: Rewrites,
  tags: Rewrites,
  words: Rewrites,
  /** A transliteration to undo before `words`: its letters, and those that they stand for. */
  letters: z.strictObject({ from: z.string(), to: z.string(), except: Pattern.optional() })
    .refine(({ from, to }) => from.length === to.length, "from and to differ in length").optional(),
  /** A tag that both opening and closing quotes have, which becomes `` or ''. */
  quotes: z.string().optional(),
});
export type Conventions = z.infer<typeof Conventions>;

function rewriter(rewrites: Conventions["words"] = []): (text: string) => string {
  const rules = rewrites.map(([pattern, to]) => [new RegExp(pattern, "gu"), to] as const);
  return (text) => rules.reduce((text, [pattern, to]) => text.replace(pattern, to), text);
}

const matcher = (pattern = "(?!)"): RegExp => new RegExp(pattern, "u");

/** Leaves whose text is not the sentence's. */
const MARKUP = new Set(["-NONE-", "CODE", "ID"]);

/** Which of the marks, if any, most of these trees' words hold between a word and its lemma. */
export function lemmaMark(
  { lemmas = [], empty }: Conventions,
  trees: readonly Tree[],
): string | undefined {
  if (lemmas.length === 0) return;
  const isEmpty = matcher(empty);
  const words = trees.flatMap(leaves)
    .filter(({ tag, word }) => /\p{L}/u.test(word) && !MARKUP.has(tag))
    .filter(({ tag, word }) => !isEmpty.test(`${tag} ${word}`));
  return lemmas.find((mark) => {
    const marked = words.filter(({ word }) => word.slice(1, -1).includes(mark));
    return marked.length >= 2 && marked.length > words.length * 2 / 3;
  });
}

/** A word and its lemma are about as long, so of several marks the middle one parts them. */
function withoutLemma(text: string, mark: string): string {
  const middle = (text.length - 1) / 2;
  const [nearest] = [text.indexOf(mark, Math.ceil(middle)), text.lastIndexOf(mark, middle)]
    .filter((at) => at > 0 && at < text.length - 1)
    .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return text.slice(0, nearest);
}

function speller(letters: Conventions["letters"]): (text: string) => string {
  const isKept = matcher(letters?.except);
  return (text) =>
    !letters || isKept.test(text)
      ? text
      : text.replace(/./g, (letter) => letters.to[letters.from.indexOf(letter)] ?? letter);
}

function leafConverter(conventions: Conventions, mark?: string): (leaf: Leaf) => Leaf {
  const retags = (conventions.retag ?? []).map(([pattern, to]) => ({ test: matcher(pattern), to }));
  const isEmpty = matcher(conventions.empty);
  const rewriteTag = rewriter(conventions.tags);
  const rewriteWord = rewriter(conventions.words);
  const spelt = speller(conventions.letters);
  return (written) => {
    const leaf = conventions.compose ? { ...written, word: written.word.normalize() } : written;
    const tag = retags.find(({ test }) => test.test(`${leaf.tag} ${leaf.word}`))?.to ?? leaf.tag;
    if (isEmpty.test(`${tag} ${leaf.word}`)) return { ...leaf, tag: "-NONE-" };
    const word = mark ? withoutLemma(leaf.word, mark) : leaf.word;
    return { tag: rewriteTag(tag), word: rewriteWord(spelt(word)) };
  };
}

/** Whether the quote at `i` opens, where its shape or its neighbours show that. */
function evidentlyOpens(words: readonly string[], i: number): boolean | undefined {
  if (/^(`+|[“‘])$/.test(words[i])) return true;
  if (/^(''|[”’])$/.test(words[i])) return false;
  if (words.length === 1) return undefined;
  if (i === 0 || /^[([]$/.test(words[i - 1])) return true;
  if (i === words.length - 1 || /^[,.;:?!)\]]$/.test(words[i + 1])) return false;
  if (/^[.?!]$/.test(words[i - 1])) return false;
}

/**
 * Gives Penn's opening and closing tags to one document's quotes. One that nothing marks takes the
 * other side from the last like it, which may be in an earlier tree.
 */
function quoteTagger(quoteTag: string): (tree: Tree) => Tree {
  const inside = { single: false, double: false };
  return (tree) => {
    const text = leaves(tree).filter(({ tag }) => tag !== "-NONE-" && tag !== "CODE");
    const words = text.map(({ word }) => word);
    const tags = new Map<Leaf, string>();
    for (const [i, leaf] of text.entries()) {
      if (![quoteTag, "``", "''"].includes(leaf.tag)) continue;
      const kind = /^['`‘’]$/.test(leaf.word) ? "single" : "double";
      inside[kind] = leaf.tag === quoteTag
        ? evidentlyOpens(words, i) ?? !inside[kind]
        : leaf.tag === "``";
      tags.set(leaf, inside[kind] ? "``" : "''");
    }
    if (tags.size === 0) return tree;
    return fold<Tree>(
      tree,
      (leaf) => ({ ...leaf, tag: tags.get(leaf) ?? leaf.tag }),
      ({ label }, children) => ({ label, children }),
    );
  };
}

/**
 * Rewrites one file's trees, in their order, in the Penn Treebank's conventions, which
 * `prepareTree` knows. `sample` is the file's trees, or its first ones: they show if it has lemmas.
 */
export function converter(
  conventions: Conventions = {},
  sample: readonly Tree[] = [],
): (tree: Tree) => Tree {
  const convertLeaf = leafConverter(conventions, lemmaMark(conventions, sample));
  const rewriteLabel = rewriter(conventions.labels);
  const isUnwrapped = matcher(conventions.unwrap);
  const tagQuotes = conventions.quotes ? quoteTagger(conventions.quotes) : undefined;
  return (tree) => {
    const roots = fold<Tree[]>(tree, (leaf) => [convertLeaf(leaf)], ({ label }, parts) => {
      const children = parts.flat();
      return isUnwrapped.test(label) ? children : [{ label: rewriteLabel(label), children }];
    });
    const converted = roots.length === 1 ? roots[0] : { label: "", children: roots };
    return tagQuotes ? tagQuotes(converted) : converted;
  };
}
