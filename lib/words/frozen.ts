import { withoutGradient } from "../engine/gradient.ts";
import type { Parameters } from "../engine/parameters.ts";
import { eightBitsAllowed } from "../engine/precision.ts";
import { tf } from "../engine/tf.ts";
import type { WordRepresentation } from "../network/representation.ts";
import { dropout, scalarMix } from "../nn/layers.ts";
import { rowsFor } from "../nn/layout.ts";
import { sum } from "../support/arrays.ts";
import type { Sentence } from "../treebank/sentence.ts";

const KEPT_BYTES = 2 ** 30;

/** A frozen encoder's states during training: computed once, while there is room to keep them. */
export class FrozenStates<Item> {
  readonly #kept = new Map<string, Float32Array>();
  #bytes = 0;

  /** @param compute the items' states, one item after another: [Σ rows, width] */
  constructor(
    private readonly width: number,
    private readonly describe: (item: Item) => { key: string; rows: number },
    private readonly compute: (items: readonly Item[]) => tf.Tensor,
  ) {}

  /** Whether training has begun. The dev set then recurs too; a user's input does not. */
  get inUse(): boolean {
    return this.#bytes > 0;
  }

  /** What `compute` gives. */
  recall(items: readonly Item[]): tf.Tensor {
    const { width } = this;
    const described = items.map(this.describe);
    const keys = described.map(({ key }) => eightBitsAllowed ? `8-bit ${key}` : key);
    const known = keys.map((key) => this.#kept.get(key));
    const fresh = items.filter((_, i) => !known[i]);
    const computed = fresh.length > 0
      ? withoutGradient(() => this.compute(fresh).dataSync<"float32">())
      : undefined;
    const all = new Float32Array(sum(described.map(({ rows }) => rows)) * width);
    let from = 0;
    let to = 0;
    described.forEach(({ rows }, i) => {
      let states = known[i];
      if (!states) {
        states = computed!.slice(from, from + rows * width);
        from += states.length;
        this.#keep(keys[i], states);
      }
      all.set(states, to);
      to += states.length;
    });
    return tf.tensor(all, [all.length / width, width]);
  }

  #keep(key: string, states: Float32Array): void {
    if (this.#kept.has(key)) return;
    this.#bytes += states.byteLength;
    if (this.#bytes < KEPT_BYTES) this.#kept.set(key, states);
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
  const kept = new FrozenStates(layers * width, describe, (some) => tf.concat(encode(some), 1));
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
