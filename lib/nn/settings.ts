/** The sizes of the larger layers. Specs hold them, so this file loads no tensors. */
import { count, dropoutRate, layerCount, z } from "../support/schema.ts";

const even = count.multipleOf(2);

/** Widths count both halves. */
export const EncoderSettings = z.strictObject({
  width: even,
  layers: layerCount,
  heads: count,
  headWidth: even,
  feedForward: even,
  logitDivisor: z.number().positive(),
  /** False fills both halves with content, for words that know their order, as BERT's do. */
  positions: z.boolean().optional(),
  contentDropout: dropoutRate,
  attentionDropout: dropoutRate,
  reluDropout: dropoutRate,
  residualDropout: dropoutRate,
});
export type EncoderSettings = z.infer<typeof EncoderSettings>;

/** The fields of AllenNLP's options file that matter here. */
export const ElmoOptions = z.object({
  char_cnn: z.object({
    activation: z.enum(["relu", "tanh"]),
    embedding: z.object({ dim: count }),
    /** Each is a width and a number of filters. */
    filters: z.array(z.tuple([count, count])).min(1),
    max_characters_per_token: count.min(3).max(1000),
    n_highway: layerCount,
  }),
  lstm: z.object({
    dim: count,
    projection_dim: count,
    n_layers: layerCount.min(1),
    cell_clip: z.number().positive(),
    proj_clip: z.number().positive(),
    use_skip_connections: z.boolean(),
  }),
});
export type ElmoOptions = z.infer<typeof ElmoOptions>;

export const OrderEncoderSettings = z.strictObject({
  /** Of a character. */
  embedding: count,
  /** For each direction of the character BiLSTM. Eq. 8 needs the decoders to be twice as wide. */
  hidden: count,
  layers: layerCount.min(1),
  /** False puts c in the place of the self-attended vector, as in the paper's Table 2. */
  attention: z.boolean(),
  attentionHidden: count,
  dropout: dropoutRate,
});
export type OrderEncoderSettings = z.infer<typeof OrderEncoderSettings>;
