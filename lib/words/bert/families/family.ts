/** What parselab must know of a family of encoders to open its files. */
import { BertConfig } from "../../../nn/bert.ts";
import { ModernConfig } from "../../../nn/modern_bert.ts";
import { layerCount, tableRows, type z } from "../../../support/schema.ts";
import type { Renaming } from "./renaming.ts";

/** An encoder's sizes under BERT's names, and ModernBERT's additions if it has those layers. */
export const EncoderConfig = BertConfig.extend({
  vocab_size: tableRows,
  num_hidden_layers: layerCount.min(1),
  modern: ModernConfig.optional(),
}).refine(({ hidden_size, num_attention_heads }) => hidden_size % num_attention_heads === 0, {
  path: ["num_attention_heads"],
  error: "must divide hidden_size",
});
export type EncoderConfig = z.infer<typeof EncoderConfig>;

export interface Family {
  /** Fields of `config.json` that may be absent, or else must have these values. */
  readonly fixed: Record<string, unknown>;
  /** What a file of a whole pre-training model puts before the names of the encoder's weights. */
  readonly prefix: string;
  /** Whether its tokeniser is told where a sentence would have spaces. */
  readonly spaced: boolean;
  /** Reads its `config.json`. */
  readonly config: z.ZodType<EncoderConfig>;
  /**
   * Gives each of its weights our name for it. The subword table's is `table`.
   * @param fields its `config.json`
   */
  rename(weights: Renaming, config: EncoderConfig, fields: unknown): void;
}
