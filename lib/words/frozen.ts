import type { RowStore } from "../engine/backend.ts";
import { constantOf, withoutGradient } from "../engine/gradient.ts";
import { gather, indices } from "../engine/ops.ts";
import type { Parameters } from "../engine/parameters.ts";
import { allowed } from "../engine/scope.ts";
import { tf } from "../engine/tf.ts";
import type { WordRepresentation } from "../network/representation.ts";
import { dropout, scalarMix } from "../nn/layers.ts";
import { Layout, rowsFor } from "../nn/layout.ts";
import { range, startsOf, sum } from "../support/arrays.ts";
import type { Sentence } from "../treebank/sentence.ts";

const KEPT_BYTES = 2 ** 30;

/** A frozen encoder's states during training: computed once, while there is room to keep them. */
export class FrozenStates<Item> {
  /** The first row of each item in the store. */
  readonly #firsts = new Map<string, number>();
  readonly #capacity: number;
  #store?: RowStore;
  #rows = 0;

  /** @param compute the items' states, one item after another: [Σ rows, width] */
  constructor(
    private readonly parameters: Parameters,
    private readonly width: number,
    private readonly describe: (item: Item) => { key: string; rows: number },
    private readonly compute: (items: readonly Item[]) => tf.Tensor,
  ) {
    this.#capacity = Math.floor(KEPT_BYTES / (4 * width));
  }

  /** Whether training has begun. The dev set then recurs too; a user's input does not. */
  get inUse(): boolean {
    return this.#store !== undefined;
  }

  /** What `compute` gives. */
  recall(items: readonly Item[]): tf.Tensor {
    this.#store ??= this.parameters.rowStore(this.#capacity, this.width);
    const described = items.map(this.describe);
    const layout = new Layout(described.map(({ rows }) => rows));
    const keys = described.map(({ key }) => allowed.eightBits ? `8-bit ${key}` : key);
    const fresh = range(items.length).filter((i) => !this.#firsts.has(keys[i]));
    const sizes = fresh.map((i) => layout.lengths[i]);
    const store = this.#store;
    const computed = (): tf.Tensor => this.compute(fresh.map((i) => items[i]));
    if (fresh.length > 0 && this.#rows + sum(sizes) <= this.#capacity) {
      withoutGradient(() => store.write(this.#rows, computed()));
      const first = this.#rows;
      this.#rows += sum(sizes);
      startsOf(sizes).forEach((start, k) => this.#firsts.set(keys[fresh[k]], first + start));
    }
    const firsts = keys.map((key) => this.#firsts.get(key));
    return constantOf(() => {
      const kept = store.read(layout.map((i, t) => firsts[i] === undefined ? 0 : firsts[i] + t));
      if (!firsts.includes(undefined)) return kept;
      // The store is full, so the fresh rows take the places that were read for them.
      const starts = new Map(startsOf(sizes).map((start, k) => [fresh[k], layout.rows + start]));
      const rows = layout.map((i, t) => (starts.get(i) ?? layout.starts[i]) + t);
      return gather(tf.concat([kept, computed()]), indices(rows));
    });
  }
}

/** A learned mix of a frozen encoder's layers, each [rows, width]. */
export function frozenMix(
  parameters: Parameters,
  settings: { width: number; layers: number; learnScale: boolean; dropout: number },
  encode: (sentences: readonly Sentence[]) => tf.Tensor[],
): WordRepresentation {
  const { width, layers } = settings;
  const mix = scalarMix(parameters, layers, settings.learnScale);
  const describe = ({ words }: Sentence) => ({
    key: words.join("\t"),
    rows: rowsFor(words.length),
  });
  const kept = new FrozenStates(
    parameters,
    layers * width,
    describe,
    (some) => tf.concat(encode(some), 1),
  );
  return {
    width,
    embed(sentences, noise): tf.Tensor {
      const states = noise || kept.inUse
        ? tf.split(kept.recall(sentences), layers, 1)
        : encode(sentences);
      return dropout(mix(states), settings.dropout, noise);
    },
  };
}
