/**
 * A BiLSTM over characters that says what ends at each: nothing, a word, a token, or a token and
 * the sentence. Straka and Straková (2017) segment so, with a GRU.
 */
import { add, crossEntropy, gather, indices, relu } from "../../engine/ops.ts";
import { constant, normal } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Blueprint, Model } from "../../network/model.ts";
import { biLstm } from "../../nn/bilstm.ts";
import { dropout, linear } from "../../nn/layers.ts";
import { Layout } from "../../nn/layout.ts";
import { type Cuts, endingsOf, WORD } from "./characters.ts";
import { SegmenterSettings } from "./entry.ts";
import { Features, Inventory } from "./inventory.ts";

interface EndingScores {
  readonly layout: Layout;
  /** [characters, endings] */
  readonly logits: tf.Tensor;
}

export const segmenter: Blueprint<Cuts, SegmenterSettings, Inventory> = {
  settings: SegmenterSettings,
  inventory: Inventory,
  build(settings, inventory, _, parameters): Model<Cuts, EndingScores> {
    const { embedding, hidden } = settings;
    const features = new Features(inventory, settings);
    // All but the symbols start at zero, so that what training never saw changes nothing.
    const tables = Object.entries(features.sizes).map(([name, rows]) =>
      parameters.add(name, [rows, embedding], name === "symbols" ? normal(0.3) : constant(0))
    );
    const encode = biLstm(parameters.scope("lstm"), embedding, { ...settings, dropout: 0 });
    const combine = linear(parameters.scope("hidden"), 2 * hidden, embedding);
    const classes = settings.lexicon ? WORD + 1 : WORD;
    const output = linear(parameters.scope("output"), embedding, classes);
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
        const all = logits.dataSync<"float32">();
        const rowsOf = (from: number, rows: number): Float32Array =>
          all.subarray(from * classes, (from + rows) * classes);
        return starts.map((start, w) => ({
          endings: endingsOf(rowsOf(start, lengths[w]), classes),
        }));
      },
    };
  },
};
