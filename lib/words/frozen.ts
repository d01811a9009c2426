import { withoutGradient } from "../engine/gradient.ts";
import { tf } from "../engine/tf.ts";
import { sum } from "../support/arrays.ts";

const KEPT_BYTES = 2 ** 30;

/** A frozen encoder's states for the training data: computed once, while there is room to keep them. */
export class FrozenStates<Item> {
  readonly #kept = new Map<string, Float32Array>();
  #bytes = 0;

  /** @param compute the items' states, one item after another: [Σ rows, width] */
  constructor(
    private readonly width: number,
    private readonly describe: (item: Item) => { key: string; rows: number },
    private readonly compute: (items: readonly Item[]) => tf.Tensor,
  ) {}

  /** What `compute` gives. */
  recall(items: readonly Item[]): tf.Tensor {
    const { width } = this, described = items.map(this.describe);
    const known = described.map(({ key }) => this.#kept.get(key)),
      fresh = items.filter((_, i) => !known[i]);
    const computed = fresh.length > 0
      ? withoutGradient(() => this.compute(fresh).dataSync<"float32">())
      : undefined;
    const all = new Float32Array(sum(described.map(({ rows }) => rows)) * width);
    let from = 0, to = 0;
    described.forEach(({ key, rows }, i) => {
      const states = known[i] ?? computed!.slice(from, from += rows * width);
      if (!this.#kept.has(key) && (this.#bytes += states.byteLength) < KEPT_BYTES) {
        this.#kept.set(key, states);
      }
      all.set(states, to);
      to += states.length;
    });
    return tf.tensor(all, [all.length / width, width]);
  }
}
