/** What the segmenter keeps of its treebank besides weights, and the features of a character. */
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, frequencies, numbering } from "../../support/vocabulary.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { type Cuts, KIND_COUNT, kindOf, NOTHING, symbolOf } from "./characters.ts";
import { Expansions, fitExpansions } from "./expansions.ts";

export const Inventory = z.object({
  symbols: z.array(z.string()),
  /** Two symbols, or a symbol and a space. */
  pairs: z.array(z.string()),
  /** Where a token may hold a space, as in French "20 000": see `spaceBetween`. */
  spaces: z.array(z.string()),
  expansions: Expansions,
});
export type Inventory = z.infer<typeof Inventory>;

const UNKNOWN = 0;
/** The commonest pairs are kept, since each costs a vector that every step updates. */
const MOST_PAIRS = 20_000;

/** The kinds of the characters on either side of a space. */
export function spaceBetween(before: string, after: string): string {
  return `${kindOf(before)} ${kindOf(after)}`;
}

function repeated(items: readonly string[], most = Infinity): string[] {
  const counted = [...frequencies(items)].filter(([, count]) => count > 1);
  return counted.sort(([, a], [, b]) => b - a).slice(0, most).map(([item]) => item);
}

export function fitInventory(gold: readonly Cuts[], windows: readonly Sentence[]): Inventory {
  const symbols = windows.map(({ words }) => words.map(symbolOf));
  const pairs = windows.flatMap(({ words }, w) =>
    words.slice(0, -1).map((c, i) => symbols[w][i] + (c.endsWith(" ") ? " " : symbols[w][i + 1]))
  );
  const spaces = windows.flatMap(({ words }, w) =>
    words.slice(0, -1).flatMap((c, i) =>
      c.endsWith(" ") && gold[w].endings[i] === NOTHING ? [spaceBetween(c, words[i + 1])] : []
    )
  );
  return {
    symbols: repeated(symbols.flat()),
    pairs: repeated(pairs, MOST_PAIRS),
    spaces: distinct(spaces),
    expansions: fitExpansions(gold.flatMap(({ expansions }) => expansions ?? [])),
  };
}

/** Known symbols and pairs keep their rows. Where two treebanks expand a token, the later does. */
export function extendInventory(known: Inventory, found: Inventory): Inventory {
  const merged = (name: keyof Expansions): Expansions[typeof name] => [
    ...new Map([...known.expansions[name], ...found.expansions[name]]),
  ];
  return {
    symbols: extended(known.symbols, found.symbols),
    pairs: extended(known.pairs, found.pairs),
    spaces: extended(known.spaces, found.spaces),
    expansions: {
      lexicon: merged("lexicon"),
      suffixes: merged("suffixes"),
      prefixes: merged("prefixes"),
    },
  };
}

interface Character {
  readonly symbol: string;
  readonly kind: number;
  readonly spaced: boolean;
  /** The input that it makes before each following symbol. */
  readonly inputs: Map<string, number>;
}

/** A character's vector is the sum of a row from each of four tables. */
export class Features {
  readonly sizes: Record<string, number>;
  readonly #symbols: Map<string, number>;
  readonly #pairs: Map<string, number>;

  constructor({ symbols, pairs }: Inventory) {
    this.#symbols = numbering(symbols, UNKNOWN + 1);
    this.#pairs = numbering(pairs, UNKNOWN + 1);
    this.sizes = {
      symbols: 1 + symbols.length,
      pairs: 1 + pairs.length,
      kinds: KIND_COUNT,
      spacing: 1 + KIND_COUNT,
    };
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
    const [symbols, pairs, kinds, spacing]: number[][] = [[], [], [], []];
    const seen = new Map<string, Character>();
    const characterOf = (text: string): Character => {
      const known = seen.get(text);
      if (known) return known;
      const spaced = text.endsWith(" ");
      const character = { symbol: symbolOf(text), kind: kindOf(text), spaced, inputs: new Map() };
      seen.set(text, character);
      return character;
    };
    const inputOf = ({ symbol, kind, spaced, inputs }: Character, next: string): number => {
      const known = inputs.get(next);
      if (known !== undefined) return known;
      const forgotten = noise && noise.uniform() < forgetting;
      inputs.set(next, symbols.length);
      symbols.push(this.#symbols.get(symbol) ?? UNKNOWN);
      pairs.push(forgotten ? UNKNOWN : this.#pairs.get(symbol + next) ?? UNKNOWN);
      kinds.push(kind);
      spacing.push(spaced ? 1 + kind : 0);
      return symbols.length - 1;
    };
    const source: number[] = [];
    for (const { words } of windows) {
      const characters = words.map(characterOf);
      characters.forEach((character, i) => {
        const next = character.spaced ? " " : characters[i + 1]?.symbol ?? "";
        source.push(inputOf(character, next));
      });
    }
    return { columns: [symbols, pairs, kinds, spacing], source };
  }
}
