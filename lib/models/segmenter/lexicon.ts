/** What the segmenter knows of whole words: which its treebank has, and what a token stands for. */
import { z } from "../../support/schema.ts";
import { frequencies } from "../../support/vocabulary.ts";
import type { Expansion } from "./characters.ts";

/** A token and its words, in lower case. */
export const Rewrite = z.tuple([z.string(), z.array(z.string()).min(1)]);
export type Rewrite = z.infer<typeof Rewrite>;

/** A shorter stem, as in "du" for "de le", shows no rule. */
const LEAST_STEM = 2;

/** Lower case, as long as the text: Turkish İ has a longer one. */
function lower(text: string): string {
  return text.toLowerCase().replaceAll("i\u0307", "i");
}

/** The same for every way to write a token, whether or not its capital I is Turkish ı. */
function keyOf(text: string): string {
  return lower(text).replaceAll("ı", "i").replaceAll("’", "'");
}

/** For each token, its most frequent words. */
export function fitRewrites(seen: readonly Expansion[]): Rewrite[] {
  const counted = frequencies(
    seen.map(({ form, words }) => JSON.stringify([lower(form), words.map(lower)])),
  );
  const rising = [...counted].sort(([, a], [, b]) => a - b);
  return [...new Map(rising.map(([json]) => JSON.parse(json) as Rewrite))];
}

function sharedLength(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((character, i) => character !== b[i]);
  return differs < 0 ? a.length : differs;
}

/** Where the stem goes in an affix and in its words, as in "_lo" for "_", "lo". No text has it. */
const STEM = "\n";

function ruleOf([form, words]: Rewrite): Rewrite[] {
  const [token, first, last] = [form, words[0], words.at(-1)!].map((text) => [...text]);
  const head = sharedLength(token, first);
  const tail = sharedLength(token.toReversed(), last.toReversed());
  if (words.length < 2 || Math.max(head, tail) < LEAST_STEM) return [];
  const after = (text: string[]): string => STEM + text.slice(head).join("");
  const before = (text: string[]): string => text.slice(0, -tail).join("") + STEM;
  return head >= tail
    ? [[keyOf(after(token)), words.with(0, after(first))]]
    : [[keyOf(before(token)), words.with(-1, before(last))]];
}

/** Each way to see a token as a stem and an affix, the longest affixes first. */
function affixesOf(token: string): { affix: string; stem: string }[] {
  const ways = [];
  for (let cut = 1; cut < token.length; cut++) {
    ways.push({ affix: keyOf(STEM + token.slice(cut)), stem: token.slice(0, cut) });
    ways.push({ affix: keyOf(token.slice(0, -cut) + STEM), stem: token.slice(-cut) });
  }
  return ways;
}

/** For each affix its commonest rule, with the share of the tokens with that affix that follow it. */
function rulesOf(lexicon: readonly Rewrite[]): Map<string, { words: string[]; trust: number }> {
  const having = frequencies(lexicon.flatMap(([form]) => affixesOf(form).map((way) => way.affix)));
  const following = frequencies(lexicon.flatMap(ruleOf).map((rule) => JSON.stringify(rule)));
  return new Map(
    [...following].sort(([, a], [, b]) => a - b).map(([json, count]) => {
      const [affix, words] = JSON.parse(json) as Rewrite;
      // One token that follows a rule is weaker evidence than nine in ten.
      return [affix, { words, trust: count / ((having.get(affix) ?? count) + 2) }];
    }),
  );
}

/** Words in lower case, given the case of their token. */
function cased(words: readonly string[], form: string): string[] {
  const whole = words.join("");
  if (keyOf(whole) === keyOf(form) && whole.length === form.length) {
    let end = 0;
    return words.map(({ length }) => {
      end += length;
      return form.slice(end - length, end);
    });
  }
  if (form === form.toLowerCase()) return [...words];
  if (form.length > 1 && form === form.toUpperCase()) return words.map((w) => w.toUpperCase());
  const [initial] = form;
  const capital = (first: string): string =>
    keyOf(first) === keyOf(initial) ? initial : first.toUpperCase();
  return words.with(0, words[0].replace(/^./u, capital));
}

/** A token's words, from the lexicon or else by its most trusted affix. It may have neither. */
export function expander(lexicon: readonly Rewrite[]): (form: string) => string[] | undefined {
  const known = new Map(lexicon.map(([form, words]) => [keyOf(form), words]));
  let rules: ReturnType<typeof rulesOf> | undefined;
  const byAffix = (token: string): string[] | undefined => {
    rules ??= rulesOf(lexicon);
    const [best] = affixesOf(token)
      .flatMap(({ affix, stem }) => rules!.has(affix) ? [{ ...rules!.get(affix)!, stem }] : [])
      .sort((a, b) => b.trust - a.trust);
    return best?.words.map((word) => word.split(STEM).join(best.stem));
  };
  return (form) => {
    const isWord = /^\S{1,40}$/.test(form);
    const words = known.get(keyOf(form)) ?? (isWord ? byAffix(lower(form)) : undefined);
    return words && cased(words, form);
  };
}

/** Words by their characters' symbols. A step over a space is the symbol with a space before it. */
export interface Trie {
  next?: Map<string, Trie>;
  /** The number of the word that ends here. */
  word?: number;
}

export function trieOf(words: readonly (readonly string[])[]): Trie {
  const root: Trie = {};
  words.forEach((steps, word) => {
    let node = root;
    for (const step of steps) {
      node.next ??= new Map();
      if (!node.next.has(step)) node.next.set(step, {});
      node = node.next.get(step)!;
    }
    node.word ??= word;
  });
  return root;
}
