/** What the segmenter keeps of its treebank besides weights, and the features of a character. */
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, frequencies, numbering } from "../../support/vocabulary.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import {
  charactersOf,
  isLetterOrDigit,
  KIND_COUNT,
  kindOf,
  NOTHING,
  symbolOf,
  UNSPACED,
} from "./characters.ts";
import type { SegmenterSettings } from "./entry.ts";
import { labelled, piecesOf } from "./examples.ts";
import { fitRewrites, Rewrite, type Trie, trieOf } from "./lexicon.ts";
import type { WrittenText } from "./written.ts";

const strings = z.array(z.string());

export const Inventory = z.object({
  symbols: strings,
  /** Two symbols, or a symbol and a space. */
  pairs: strings,
  /** Where a token may hold a space, as in French "20 000": see `spaceBetween`. */
  spaces: strings,
  /** The tokens whose words are not just their pieces. */
  expansions: z.object({ lexicon: z.array(Rewrite) }),
  /** Words in symbols, the commonest first; and those that were seen once. */
  words: strings.default([]),
  rare: strings.default([]),
  marks: z.object({ space: z.string(), cut: z.string() }).default({ space: " ", cut: "" }),
});
export type Inventory = z.infer<typeof Inventory>;

const UNKNOWN = 0;
const MOST_PAIRS = 20_000;
/** Where so many of the words run on into the next, every word is worth listing. */
const RUN_ON = 0.05;

/** The kinds of the characters on either side of a space. */
export function spaceBetween(before: string, after: string): string {
  return `${kindOf(before)} ${kindOf(after)}`;
}

function byFrequency(items: readonly string[]): [string, number][] {
  return [...frequencies(items)].sort(([, a], [, b]) => b - a);
}

function repeated(counted: readonly [string, number][]): string[] {
  return counted.filter(([, count]) => count > 1).map(([item]) => item);
}

/** The commonest words, and then those that spaces and punctuation alone would not show. */
function listWords({ paragraphs, marks }: WrittenText, vectors: number): [string, number][] {
  const tokens = paragraphs.flat(2);
  const hidden = new Set<string>();
  const all: string[] = [];
  const inSymbols = new Map<string, string>();
  let runOn = 0;
  let open = false;
  for (const token of tokens) {
    const pieces = piecesOf(token, marks) ?? [token.form];
    for (const [k, piece] of pieces.entries()) {
      if (!inSymbols.has(piece)) {
        const symbols = charactersOf(piece).map((c) => symbolOf(c) + (c.endsWith(" ") ? " " : ""));
        inSymbols.set(piece, symbols.join(""));
      }
      const word = inSymbols.get(piece)!;
      if (open && /^\p{L}/u.test(word)) {
        runOn++;
        hidden.add(word).add(all.at(-1)!);
      }
      if (/[^\p{L}\p{M}]/u.test(word)) hidden.add(word);
      open = /[\p{L}\p{M}]$/u.test(word) && (k + 1 < pieces.length || !token.spaceAfter);
      all.push(word);
    }
  }
  const listsAll = runOn > RUN_ON * all.length;
  return byFrequency(all).filter(([word], rank) => listsAll || rank < vectors || hidden.has(word));
}

export function fitInventory(text: WrittenText, { lexicon }: SegmenterSettings): Inventory {
  const paragraphs = text.paragraphs.map((one) => labelled(one, lexicon && text.marks));
  const symbols = paragraphs.map(({ characters }) => characters.map(symbolOf));
  const pairs = paragraphs.flatMap(({ characters }, p) =>
    characters.slice(0, -1).map((c, i) =>
      symbols[p][i] + (c.endsWith(" ") ? " " : symbols[p][i + 1])
    )
  );
  const spaces = paragraphs.flatMap(({ characters, endings }) =>
    characters.slice(0, -1).flatMap((c, i) =>
      c.endsWith(" ") && endings[i] === NOTHING ? [spaceBetween(c, characters[i + 1])] : []
    )
  );
  const words = lexicon ? listWords(text, lexicon.vectors).slice(0, lexicon.words) : [];
  return {
    symbols: repeated(byFrequency(symbols.flat())),
    pairs: repeated(byFrequency(pairs)).slice(0, lexicon?.vectors ?? MOST_PAIRS),
    spaces: distinct(spaces),
    expansions: { lexicon: fitRewrites(paragraphs.flatMap(({ expansions }) => expansions)) },
    words: repeated(words),
    rare: words.filter(([, count]) => count === 1).map(([word]) => word),
    marks: text.marks,
  };
}

/** Known symbols and pairs keep their rows. Where two treebanks expand a token, the later does. */
export function extendInventory(stored: Inventory, found: Inventory): Inventory {
  const known = Inventory.parse(stored);
  return {
    symbols: extended(known.symbols, found.symbols),
    pairs: extended(known.pairs, found.pairs),
    spaces: extended(known.spaces, found.spaces),
    expansions: {
      lexicon: [...new Map([...known.expansions.lexicon, ...found.expansions.lexicon])],
    },
    words: extended(known.words, found.words),
    rare: extended(known.rare, found.rare),
    marks: known.marks,
  };
}

interface Character {
  readonly symbol: string;
  /** Its step in a `Trie` after a space. */
  readonly afterSpace: string;
  readonly kind: number;
  readonly spaced: boolean;
  readonly isLetter: boolean;
  readonly isUnspaced: boolean;
  /** The input that it makes before each following symbol, for each set of cues. */
  readonly inputs: Map<string, Map<number, number>>;
}

/** A match is told by its length, up to this, and whether no other letter touches it. */
const LONGEST = 5;
const MATCHES = 2 * (LONGEST + 1);
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");
/** How often training hides a symbol, a listed word or the dictionary, so as to do without each. */
const HIDING = { symbol: 0.03, word: 0.15, dictionary: 0.1 };
const NEVER_HIDDEN = 100;

/** For a short window, a typed array would cost more to make than to fill. */
const zeros = (length: number): number[] => new Array(length).fill(0);

let dictionary: Intl.Segmenter | undefined;

/** In scripts without spaces, 1 inside a word of Unicode's dictionaries and 2 at its end. */
function dictionaryCues(characters: readonly Character[], texts: readonly string[]): number[] {
  const cues = zeros(characters.length);
  if (!characters.some(({ isUnspaced }) => isUnspaced)) return cues;
  dictionary ??= new Intl.Segmenter("en", { granularity: "word" });
  const starts = new Set(Array.from(dictionary.segment(texts.join("")), ({ index }) => index));
  let end = 0;
  characters.forEach(({ isUnspaced, spaced }, i) => {
    end += texts[i].length;
    if (isUnspaced) cues[i] = spaced || starts.has(end) ? 2 : 1;
  });
  return cues;
}

/** A character's vector is the sum of a row from each of these tables. */
export class Features {
  readonly sizes: Record<string, number>;
  readonly #symbols: Map<string, number>;
  readonly #pairs: Map<string, number>;
  readonly #trie?: Trie;
  readonly #common: number;

  constructor({ symbols, pairs, words, rare }: Inventory, { lexicon }: SegmenterSettings) {
    this.#symbols = numbering(symbols, UNKNOWN + 1);
    this.#pairs = numbering(pairs, UNKNOWN + 1);
    this.#common = words.length;
    this.sizes = {
      symbols: 1 + symbols.length,
      pairs: 1 + pairs.length,
      kinds: KIND_COUNT,
      spacing: 1 + KIND_COUNT,
      ...lexicon && {
        // Of the listed words that end with the character, start after it, and go on past it.
        ending: MATCHES,
        starting: MATCHES,
        spanning: MATCHES,
        dictionary: 3,
        word: 1 + Math.min(words.length, lexicon.vectors),
      },
    };
    const stepsOf = (word: string): string[] =>
      charactersOf(word).map((c, i, all) => (all[i - 1]?.endsWith(" ") ? " " : "") + c.trimEnd());
    this.#trie = lexicon && trieOf([...words, ...rare].map(stepsOf));
  }

  /** In training, a word that was seen once stands for those that no list will have. */
  #hides(word: number, noise: Random): boolean {
    return word >= this.#common || (noise.uniform() < HIDING.word && word > NEVER_HIDDEN);
  }

  /** For each of the tables from `ending` on, each character's row. */
  #cues(characters: readonly Character[], texts: readonly string[], noise?: Random): number[][] {
    if (!this.#trie) return [];
    const { length } = characters;
    const [ending, starting, spanning, word] = [0, 0, 0, 0].map(() => zeros(length));
    const isEdge = (i: number): boolean =>
      !characters[i]?.isLetter || characters[i].spaced || !characters[i + 1]?.isLetter;
    for (let from = 0; from < length; from++) {
      let node = this.#trie.next?.get(characters[from].symbol);
      for (let to = from; node; to++) {
        if (node.word !== undefined && !(noise && this.#hides(node.word, noise))) {
          const size = Math.min(to - from + 1, LONGEST);
          const [opens, closes] = [isEdge(from - 1), isEdge(to)];
          const ends = size + (opens ? LONGEST + 1 : 0);
          if (ends > ending[to]) {
            ending[to] = ends;
            word[to] = node.word + 1 < this.sizes.word ? node.word + 1 : UNKNOWN;
          }
          const starts = size + (closes ? LONGEST + 1 : 0);
          if (from > 0) starting[from - 1] = Math.max(starting[from - 1], starts);
          const spans = size + (opens && closes ? LONGEST + 1 : 0);
          for (let i = from; i < to; i++) spanning[i] = Math.max(spanning[i], spans);
        }
        if (to + 1 === length) break;
        const next = characters[to + 1];
        node = node.next?.get(characters[to].spaced ? next.afterSpace : next.symbol);
      }
    }
    const isHidden = noise && noise.uniform() < HIDING.dictionary;
    const byDictionary = isHidden ? zeros(length) : dictionaryCues(characters, texts);
    return [ending, starting, spanning, byDictionary, word];
  }

  /**
   * The distinct inputs of some windows, as a column of rows for each table, and which input each
   * character is. In training, a pair is unknown with probability `forgetting`.
   */
  of(
    windows: readonly Sentence[],
    forgetting: number,
    noise?: Random,
  ): { columns: number[][]; source: number[] } {
    const columns = Object.keys(this.sizes).map((): number[] => []);
    const [symbols, pairs, kinds, spacing, ...others] = columns;
    const cueSizes = Object.values(this.sizes).slice(4);
    const seen = new Map<string, Character>();
    const characterOf = (text: string): Character => {
      const known = seen.get(text);
      if (known) return known;
      const [symbol, kind] = [symbolOf(text), kindOf(text)];
      const character = {
        symbol,
        afterSpace: ` ${symbol}`,
        kind,
        spaced: text.endsWith(" "),
        isLetter: isLetterOrDigit(text),
        isUnspaced: IS_UNSPACED.test(text),
        inputs: new Map(),
      };
      seen.set(text, character);
      return character;
    };
    const forgets = (chance: number): boolean => noise !== undefined && noise.uniform() < chance;
    const source: number[] = [];
    for (const { words } of windows) {
      const characters = words.map(characterOf);
      const cues = this.#cues(characters, words, noise);
      characters.forEach(({ symbol, kind, spaced, inputs }, i) => {
        const next = spaced ? " " : characters[i + 1]?.symbol ?? "";
        const byCues = inputs.get(next) ?? inputs.set(next, new Map()).get(next)!;
        let key = 0;
        for (let k = 0; k < cues.length; k++) key = key * cueSizes[k] + cues[k][i];
        const input = byCues.get(key);
        source.push(input ?? symbols.length);
        if (input === undefined) {
          byCues.set(key, symbols.length);
          const isNew = forgets(HIDING.symbol);
          symbols.push(isNew ? UNKNOWN : this.#symbols.get(symbol) ?? UNKNOWN);
          const isNewPair = isNew || forgets(forgetting);
          pairs.push(isNewPair ? UNKNOWN : this.#pairs.get(symbol + next) ?? UNKNOWN);
          kinds.push(kind);
          spacing.push(spaced ? 1 + kind : 0);
          for (let k = 0; k < cues.length; k++) others[k].push(cues[k][i]);
        }
      });
    }
    return { columns, source };
  }
}
