/** The families of encoders that parselab opens, and how each names its sizes and weights. */
import { BertConfig } from "../../nn/bert.ts";
import { ModernConfig } from "../../nn/modern_bert.ts";
import { range } from "../../support/arrays.ts";
import { ParselabError } from "../../support/errors.ts";
import { lazyWeight, type Weight, type Weights } from "../../support/safetensors.ts";
import { count, dropoutRate, layerCount, tableRows, z } from "../../support/schema.ts";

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

// Moves weights from PyTorch's names and layout to ours.

/** Rows `from` to `to` of a matrix. */
function rowsOf(matrix: Weight, from: number, to = matrix.shape[0]): Weight {
  const width = matrix.shape[1];
  return lazyWeight([to - from, width], () => matrix.values.subarray(from * width, to * width));
}

function zeros(length: number): Weight {
  return { shape: [length], values: new Float32Array(length) };
}

export class Renaming {
  readonly ours: Weights = new Map();

  constructor(private readonly theirs: Weights, private readonly path: string) {}

  take(name: string): Weight {
    const weight = this.theirs.get(name);
    if (!weight) throw new ParselabError(`${this.path}: there is no weight called ${name}`);
    return weight;
  }

  set(name: string, weight: Weight): void {
    this.ours.set(name, weight);
  }

  norm(name: string, from: string): void {
    this.set(`${name}.gain`, this.take(`${from}.weight`));
    this.set(`${name}.bias`, this.take(`${from}.bias`));
  }

  /** A matrix and its bias. Several are joined side by side. */
  dense(name: string, ...from: string[]): void {
    this.matrix(name, ...from.map((part) => this.take(`${part}.weight`)));
    const bias = Float32Array.from(from.flatMap((part) => [...this.take(`${part}.bias`).values]));
    this.set(`${name}.bias`, { shape: [bias.length], values: bias });
  }

  matrix(name: string, ...parts: Weight[]): void {
    const [outputs, inputs] = parts[0].shape;
    const shape = [inputs, parts.length * outputs];
    this.set(`${name}.weight`, lazyWeight(shape, () => transposed(parts)));
  }
}

/** PyTorch's matrices are [output, input], and ours [input, output]. */
function transposed(parts: readonly Weight[]): Float32Array {
  const [outputs, inputs] = parts[0].shape;
  const width = parts.length * outputs;
  const all = new Float32Array(inputs * width);
  parts.forEach(({ values }, p) => {
    // Sixteen rows at a time stay in the cache.
    for (let block = 0; block < outputs; block += 16) {
      const end = Math.min(outputs, block + 16);
      for (let i = 0; i < inputs; i++) {
        for (let o = block; o < end; o++) all[i * width + p * outputs + o] = values[o * inputs + i];
      }
    }
  });
  return all;
}

// BERT, and the families that differ from it only in their tokenisers and first position.

function renameBert(weights: Renaming, config: EncoderConfig, first: number): void {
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

const bert: Family = {
  fixed: { hidden_act: "gelu", position_embedding_type: "absolute", is_decoder: false },
  prefix: "bert.",
  spaced: false,
  config: BertConfig,
  rename: (weights, config) => renameBert(weights, config, 0),
};

const RobertaConfig = BertConfig.extend({ pad_token_id: z.int().nonnegative().default(1) });

/** RoBERTa counts positions from the one after its padding's id. */
const firstPosition = (fields: unknown): number => RobertaConfig.parse(fields).pad_token_id + 1;

const roberta: Family = {
  fixed: bert.fixed,
  prefix: "roberta.",
  spaced: true,
  config: RobertaConfig.transform((config) => ({
    ...config,
    max_position_embeddings: config.max_position_embeddings - firstPosition(config),
  })),
  rename: (weights, config, fields) => renameBert(weights, config, firstPosition(fields)),
};

// DistilBERT has BERT's layers under other names. It has no segments, so ours starts at zero.

const DistilConfig = z.object({
  vocab_size: count,
  dim: count,
  n_layers: count,
  n_heads: count,
  hidden_dim: count,
  max_position_embeddings: count,
  dropout: dropoutRate.default(0.1),
  attention_dropout: dropoutRate.default(0.1),
});

const distilbert: Family = {
  fixed: { activation: "gelu" },
  prefix: "distilbert.",
  spaced: false,
  config: DistilConfig.transform((config) => ({
    vocab_size: config.vocab_size,
    hidden_size: config.dim,
    num_hidden_layers: config.n_layers,
    num_attention_heads: config.n_heads,
    intermediate_size: config.hidden_dim,
    max_position_embeddings: config.max_position_embeddings,
    layer_norm_eps: 1e-12,
    hidden_dropout_prob: config.dropout,
    attention_probs_dropout_prob: config.attention_dropout,
  })),
  rename(weights, config): void {
    weights.set("table", weights.take("embeddings.word_embeddings.weight"));
    weights.set("input.positions", weights.take("embeddings.position_embeddings.weight"));
    weights.set("input.segment", zeros(config.hidden_size));
    weights.norm("input.norm", "embeddings.LayerNorm");
    for (const l of range(config.num_hidden_layers)) {
      const layer = `transformer.layer.${l}`;
      weights.dense(`${l}.qkv`, ...["q", "k", "v"].map((role) => `${layer}.attention.${role}_lin`));
      weights.dense(`${l}.out`, `${layer}.attention.out_lin`);
      weights.norm(`${l}.attentionNorm`, `${layer}.sa_layer_norm`);
      weights.dense(`${l}.up`, `${layer}.ffn.lin1`);
      weights.dense(`${l}.down`, `${layer}.ffn.lin2`);
      weights.norm(`${l}.outputNorm`, `${layer}.output_layer_norm`);
    }
  },
};

// ModernBERT. Its norms have no biases, so ours start at zero.

/** It can read 8,192 subwords, but attention's memory grows with their square. */
const LONGEST_WINDOW = 1024;

const ModernBertConfig = BertConfig.extend({
  ...ModernConfig.shape,
  norm_eps: z.number().positive().default(1e-5),
  mlp_dropout: dropoutRate.default(0),
  attention_dropout: dropoutRate.default(0),
  // Where a file gives the angles in this way alone, the defaults above could be wrong.
  rope_parameters: z.object({
    full_attention: z.object({ rope_theta: z.number().positive() }),
    sliding_attention: z.object({ rope_theta: z.number().positive() }),
  }).nullish(),
});

const modernbert: Family = {
  fixed: { hidden_activation: "gelu", attention_bias: false, mlp_bias: false, norm_bias: false },
  prefix: "model.",
  spaced: true,
  config: ModernBertConfig.transform((config) => ({
    ...BertConfig.parse(config),
    max_position_embeddings: Math.min(config.max_position_embeddings, LONGEST_WINDOW),
    layer_norm_eps: config.norm_eps,
    hidden_dropout_prob: config.mlp_dropout,
    attention_probs_dropout_prob: config.attention_dropout,
    modern: {
      ...ModernConfig.parse(config),
      ...(config.rope_parameters && {
        global_rope_theta: config.rope_parameters.full_attention.rope_theta,
        local_rope_theta: config.rope_parameters.sliding_attention.rope_theta,
      }),
    },
  })),
  rename(weights, config): void {
    const { hidden_size: width, intermediate_size: inner, num_hidden_layers: layers } = config;
    const norm = (name: string, from: string): void => {
      weights.set(`${name}.gain`, weights.take(`${from}.weight`));
      weights.set(`${name}.bias`, zeros(width));
    };
    weights.set("table", weights.take("embeddings.tok_embeddings.weight"));
    norm("input.norm", "embeddings.norm");
    for (const l of range(layers)) {
      const layer = `layers.${l}`;
      if (l > 0) norm(`${l}.attentionNorm`, `${layer}.attn_norm`);
      weights.matrix(`${l}.qkv`, weights.take(`${layer}.attn.Wqkv.weight`));
      weights.matrix(`${l}.out`, weights.take(`${layer}.attn.Wo.weight`));
      norm(`${l}.gateNorm`, `${layer}.mlp_norm`);
      const upAndGate = weights.take(`${layer}.mlp.Wi.weight`);
      weights.matrix(`${l}.up`, rowsOf(upAndGate, 0, inner));
      weights.matrix(`${l}.gate`, rowsOf(upAndGate, inner));
      weights.matrix(`${l}.down`, weights.take(`${layer}.mlp.Wo.weight`));
    }
    norm(`${layers - 1}.finalNorm`, "final_norm");
  },
};

/** By the `model_type` of `config.json`. */
export const FAMILIES = new Map<string, Family>([
  ["bert", bert],
  ["roberta", roberta],
  ["xlm-roberta", roberta],
  ["camembert", roberta],
  ["distilbert", distilbert],
  ["modernbert", modernbert],
]);
