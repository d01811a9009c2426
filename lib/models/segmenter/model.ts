/**
 * A BiLSTM over characters that says what ends at each: nothing, a token, a multiword token, or
 * one of those and the sentence. Straka and Straková (2017) segment so, with a GRU.
 */
import { add, crossEntropy, gather, indices, relu, rowMaxima } from "../../engine/ops.ts";
import { constant, normal } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, Model } from "../../network/model.ts";
import { biLstm } from "../../nn/bilstm.ts";
import { dropout, linear } from "../../nn/layers.ts";
import { Layout } from "../../nn/layout.ts";
import { type Cuts, ENDINGS } from "./characters.ts";
import { SegmenterSettings } from "./entry.ts";
import { extendInventory, Features, fitInventory, Inventory } from "./inventory.ts";

interface EndingScores {
  readonly layout: Layout;
  /** [characters, ENDINGS] */
  readonly logits: tf.Tensor;
}

export const segmenter: Architecture<Cuts, SegmenterSettings, Inventory> = {
  settings: SegmenterSettings,
  inventory: Inventory,
  fit: fitInventory,
  extend: extendInventory,
  build(settings, inventory, _, parameters): Model<Cuts, EndingScores> {
    const { embedding, hidden } = settings;
    const features = new Features(inventory);
    // All but the symbols start at zero, so that what training never saw changes nothing.
    const tables = Object.entries(features.sizes).map(([name, rows]) =>
      parameters.add(name, [rows, embedding], name === "symbols" ? normal(0.3) : constant(0))
    );
    const encode = biLstm(parameters.scope("lstm"), embedding, { ...settings, dropout: 0 });
    const combine = linear(parameters.scope("hidden"), 2 * hidden, embedding);
    const output = linear(parameters.scope("output"), embedding, ENDINGS);
    return {
      score(windows, noise): EndingScores {
        const layout = new Layout(windows.map(({ words }) => words.length));
        const { columns, source } = features.of(windows, settings.dropout, noise);
        const x = tables.map((table, k) => gather(table.value, indices(columns[k])))
          .reduce((a, b) => add(a, b)); // [distinct inputs, embedding]
        const states = encode(dropout(x, settings.dropout, noise), layout, noise, source).at(-1)!;
        return { layout, logits: output(relu(combine(states))) };
      },
      loss: ({ logits }, gold, batch) =>
        tf.mul(crossEntropy(logits, gold.flatMap(({ endings }) => [...endings])), 1 / batch.words),
      decode({ layout: { starts, lengths }, logits }): Cuts[] {
        const { columns } = rowMaxima(logits);
        return starts.map((start, w) => ({ endings: columns.subarray(start, start + lengths[w]) }));
      },
    };
  },
};
