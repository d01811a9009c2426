/** What a model stores of its encoder, besides the weights. */
import { z } from "../../support/schema.ts";
import { HubOrigin } from "../origin.ts";
import { EncoderConfig } from "./families/family.ts";

export const BertState = z.object({
  config: EncoderConfig,
  tokenizer: z.unknown().optional(),
  /** In place of a tokeniser that is borrowed from the hub: the SHA-256 of its JSON. */
  tokenizerDigest: z.string().optional(),
  /**
   * Whether the tokeniser is told where a sentence would have spaces. New models have
   * "by script". Earlier ones knew only the spaces of English, and with `true` only a plain
   * `ByteLevel`, among the tokenisers of bytes, took notice.
   */
  spaced: z.union([z.boolean(), z.enum(["always", "by script"])]).optional(),
  /** The subwords of the training data. */
  used: z.array(z.int()),
  origin: HubOrigin.optional(),
  /** Never stored. It reads subwords' vectors from the hub's file, in place of a table in memory. */
  rows: z.custom<(ids: readonly number[]) => Float32Array>((rows) => typeof rows === "function")
    .optional(),
});
export type BertState = z.infer<typeof BertState>;
