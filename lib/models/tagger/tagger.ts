/** A BiLSTM part-of-speech tagger, which supplies the graph parser's predicted tags. */
import { crossEntropy, gather, indices, rowMaxima } from "../../engine/ops.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, Model } from "../../network/model.ts";
import { layoutOf } from "../../network/representation.ts";
import { biLstm } from "../../nn/bilstm.ts";
import { dropout, linear } from "../../nn/layers.ts";
import type { Layout } from "../../nn/layout.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, numbering } from "../../support/vocabulary.ts";
import { TaggerSettings } from "./entry.ts";

interface TagScores {
  readonly layout: Layout;
  /** [words, tags] */
  readonly logits: tf.Tensor;
}

export const tagger: Architecture<string[], TaggerSettings, string[]> = {
  settings: TaggerSettings,
  inventory: z.array(z.string()),
  fit: (gold) => distinct(gold.flat()),
  extend: extended,
  build(settings, tags, words, parameters): Model<string[], TagScores> {
    const encode = biLstm(parameters.scope("lstm"), words.width, settings);
    const ids = numbering(tags);
    const output = linear(parameters.scope("output"), 2 * settings.hidden, tags.length);
    return {
      score(sentences, noise): TagScores {
        const layout = layoutOf(sentences);
        const x = dropout(words.embed(sentences, noise), settings.dropout, noise);
        const states = encode(x, layout, noise).at(-1)!;
        return { layout, logits: output(gather(states, indices(layout.innerRows()))) };
      },
      loss: ({ logits }, gold, batch) =>
        tf.mul(crossEntropy(logits, gold.flat().map((tag) => ids.get(tag)!)), 1 / batch.words),
      decode: ({ layout, logits }) =>
        layout.splitInner(Array.from(rowMaxima(logits).columns, (id) => tags[id])),
    };
  },
};
