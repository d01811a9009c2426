/** BERT, and the families that differ from it only in their tokenisers and first position. */
import { BertConfig } from "../../../nn/bert.ts";
import { range } from "../../../support/arrays.ts";
import { z } from "../../../support/schema.ts";
import type { EncoderConfig, Family } from "./family.ts";
import { type Renaming, rowsOf } from "./renaming.ts";

function rename(weights: Renaming, config: EncoderConfig, first: number): void {
  const width = config.hidden_size;
  const positions = weights.take("embeddings.position_embeddings.weight");
  const segments = weights.take("embeddings.token_type_embeddings.weight");
  weights.set("table", weights.take("embeddings.word_embeddings.weight"));
  weights.set("input.positions", rowsOf(positions, first));
  weights.set("input.segment", { shape: [width], values: segments.values.slice(0, width) });
  weights.norm("input.norm", "embeddings.LayerNorm");
  for (const l of range(config.num_hidden_layers)) {
    const layer = `encoder.layer.${l}`;
    const roles = ["query", "key", "value"].map((role) => `${layer}.attention.self.${role}`);
    weights.dense(`${l}.qkv`, ...roles);
    weights.dense(`${l}.out`, `${layer}.attention.output.dense`);
    weights.norm(`${l}.attentionNorm`, `${layer}.attention.output.LayerNorm`);
    weights.dense(`${l}.up`, `${layer}.intermediate.dense`);
    weights.dense(`${l}.down`, `${layer}.output.dense`);
    weights.norm(`${l}.outputNorm`, `${layer}.output.LayerNorm`);
  }
}

export const bert: Family = {
  fixed: { hidden_act: "gelu", position_embedding_type: "absolute", is_decoder: false },
  prefix: "bert.",
  spaced: false,
  config: BertConfig,
  rename: (weights, config) => rename(weights, config, 0),
};

const RobertaConfig = BertConfig.extend({ pad_token_id: z.int().nonnegative().default(1) });

/** RoBERTa counts positions from the one after its padding's id. */
const firstPosition = (fields: unknown): number => RobertaConfig.parse(fields).pad_token_id + 1;

export const roberta: Family = {
  fixed: bert.fixed,
  prefix: "roberta.",
  spaced: true,
  config: RobertaConfig.transform((config) => ({
    ...config,
    max_position_embeddings: config.max_position_embeddings - firstPosition(config),
  })),
  rename: (weights, config, fields) => rename(weights, config, firstPosition(fields)),
};
