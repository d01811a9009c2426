/**
 * BERT's subword table, held in two parts: the rows that the training data uses, and the rest, which
 * the optimiser never touches. The rest is most of a multilingual model's weights.
 */
import { add, gather, indices } from "../../engine/ops.ts";
import type { Initialiser, Parameters } from "../../engine/parameters.ts";
import type { tf } from "../../engine/tf.ts";
import { BERT_INITIALISER, type BertConfig } from "../../nn/bert.ts";
import { range } from "../../support/arrays.ts";
import { lazyWeight, type Weights } from "../../support/safetensors.ts";

export const REST = "rest";
const PARTS = ["used", REST];

/** For each part, every id's row there. Row 0 is zero, and stands for the other part's ids. */
function partRows(size: number, used: readonly number[]): { rows: Int32Array; height: number }[] {
  const isUsed = new Set(used);
  return [true, false].map((wanted) => {
    const ids = range(size).filter((id) => isUsed.has(id) === wanted);
    const rows = new Int32Array(size);
    for (const [k, id] of ids.entries()) rows[id] = k + 1;
    return { rows, height: ids.length + 1 };
  });
}

/** Replaces the weight `table` with its two parts. */
export function splitTable(weights: Weights, config: BertConfig, used: readonly number[]): void {
  const { vocab_size: size, hidden_size: width } = config;
  const table = weights.get("table")!;
  weights.delete("table");
  partRows(size, used).forEach(({ rows, height }, part) => {
    const copied = (): Float32Array => {
      const whole = table.values;
      const values = new Float32Array(height * width);
      rows.forEach((row, id) =>
        row && values.set(whole.subarray(id * width, (id + 1) * width), row * width)
      );
      return values;
    };
    weights.set(PARTS[part], lazyWeight([height, width], copied));
  });
}

/** Maps ids to their vectors: [ids, hidden_size]. A trimmed vocabulary has no rest. */
export function subwordTable(
  parameters: Parameters,
  { vocab_size: size, hidden_size: width }: BertConfig,
  used: readonly number[],
  trimmed = false,
): (ids: readonly number[]) => tf.Tensor {
  const initialiser: Initialiser = (random, i) => i < width ? 0 : BERT_INITIALISER(random, i);
  const parts = partRows(size, used).slice(0, trimmed ? 1 : 2);
  const [ofUsed, ofRest] = parts.map(({ rows, height }, part) => {
    const table = parameters.add(PARTS[part], [height, width], initialiser, part === 0);
    return (ids: readonly number[]) => gather(table.value, indices(ids.map((id) => rows[id])));
  });
  return trimmed ? ofUsed : (ids) => add(ofUsed(ids), ofRest(ids));
}
