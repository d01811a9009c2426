/** What a model stores of its encoder, besides the weights. */
import { z } from "../../support/schema.ts";
import { HubOrigin } from "../origin.ts";
import { EncoderConfig } from "./families/family.ts";

export const BertState = z.object({
  config: EncoderConfig,
  tokenizer: z.unknown(),
  /**
   * Whether the tokeniser is told where a sentence would have spaces. New models have
   * "by script". Earlier ones knew only the spaces of English, and with `true` only a plain
   * `ByteLevel`, among the tokenisers of bytes, took notice.
   */
  spaced: z.union([z.boolean(), z.enum(["always", "by script"])]).optional(),
  /** The subwords of the training data. */
  used: z.array(z.int()),
  origin: HubOrigin.optional(),
});
export type BertState = z.infer<typeof BertState>;
