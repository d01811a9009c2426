/** The layers of ModernBERT (Warner et al. 2025): rotary positions, gates, and norms that go first. */
import { attend, attentionMask } from "../engine/attention.ts";
import { add, gather, gelu, indices, scale } from "../engine/ops.ts";
import type { Parameters } from "../engine/parameters.ts";
import { oncePerBatch } from "../engine/scope.ts";
import { tf } from "../engine/tf.ts";
import { count, z } from "../support/schema.ts";
import type { Dense } from "./adapter.ts";
import type { BertConfig, BertLayer, BertStage } from "./bert.ts";
import { dropout, normalisation } from "./layers.ts";
import type { Layout } from "./layout.ts";

/** What its `config.json` adds to BERT's, with the defaults of Hugging Face's ModernBertConfig. */
export const ModernConfig = z.object({
  global_attn_every_n_layers: count.default(3),
  /** The width of the other layers' window: half of it lies to each side. */
  local_attention: count.default(128),
  global_rope_theta: z.number().positive().default(160_000),
  local_rope_theta: z.number().positive().default(10_000),
});
export type ModernConfig = z.infer<typeof ModernConfig>;

export function modernInput(parameters: Parameters, config: BertConfig): BertStage {
  const norm = normalisation(parameters.scope("norm"), config.hidden_size, config.layer_norm_eps);
  return (x, _layout, noise) => dropout(norm(x), config.hidden_dropout_prob, noise);
}

/**
 * Turns each query and key by angles that grow with its position (Su et al. 2021). A head's first
 * half is paired with its second. Values pass unchanged.
 *
 * @param qkv [rows, 3 × heads × headWidth]
 */
function rotate(qkv: tf.Tensor, layout: Layout, heads: number, theta: number): tf.Tensor {
  const half = qkv.shape[1]! / (6 * heads);
  const [cosines, sines] = oncePerBatch(
    layout,
    `turns ${half} ${theta}`,
    () => turnsOf(layout, half, theta),
  );
  const byHead = tf.reshape(qkv, [-1, heads, 2 * half]);
  const [first, second] = tf.split(byHead, 2, 2);
  const swapped = tf.concat([second, first], 2);
  return tf.reshape(add(scale(byHead, cosines), scale(swapped, sines)), qkv.shape);
}

/** For each row's query, key and value, what multiplies a head and its swapped halves: [3 × rows, 1, 2 × half]. */
function turnsOf(layout: Layout, half: number, theta: number): tf.Tensor[] {
  // Row 0 leaves a head as it is, and row t turns it for position t.
  const cosines = new Float32Array(layout.longest * 2 * half);
  const sines = new Float32Array(cosines.length);
  for (let j = 0; j < half; j++) {
    const frequency = theta ** (-j / half);
    for (let t = 0; t < layout.longest; t++) {
      const at = t * 2 * half + j;
      cosines[at] = Math.cos(t * frequency);
      cosines[at + half] = cosines[at];
      sines[at + half] = Math.sin(t * frequency);
      sines[at] = -sines[at + half];
    }
  }
  const positions = layout.map((_, t) => t);
  const rows = new Int32Array(3 * layout.rows);
  for (let i = 0; i < positions.length; i++) rows.fill(positions[i], 3 * i, 3 * i + 2);
  return [cosines, sines].map((table) => {
    const spread = gather(tf.tensor(table, [layout.longest, 2 * half]), indices(rows));
    return tf.reshape(spread, [-1, 1, 2 * half]);
  });
}

/** @param depth counted from 0. The first layer has no norm before it, and the last one after it. */
export function modernLayer(
  parameters: Parameters,
  config: BertConfig,
  modern: ModernConfig,
  depth: number,
  dense: Dense,
): BertLayer {
  const { hidden_size: width, intermediate_size: inner, num_attention_heads: heads } = config;
  const norm = (name: string) =>
    normalisation(parameters.scope(name), width, config.layer_norm_eps);
  const attentionNorm = depth > 0 ? norm("attentionNorm") : undefined;
  const qkv = dense("qkv", width, 3 * width, false);
  const out = dense("out", width, width, false);
  const gateNorm = norm("gateNorm");
  const up = dense("up", width, inner, false);
  const gate = dense("gate", width, inner, false);
  const down = dense("down", inner, width, false);
  const finalNorm = depth === config.num_hidden_layers - 1 ? norm("finalNorm") : undefined;
  const isGlobal = depth % modern.global_attn_every_n_layers === 0;
  const theta = isGlobal ? modern.global_rope_theta : modern.local_rope_theta;
  const reach = isGlobal ? undefined : Math.floor(modern.local_attention / 2);
  return (x, layout, noise, picks) => {
    const shape = { lengths: layout.lengths, heads, divisor: Math.sqrt(width / heads), reach };
    const rate = config.attention_probs_dropout_prob;
    const mask = attentionMask(shape, rate, noise);
    const picked = (all: tf.Tensor): tf.Tensor => picks ? gather(all, picks) : all;
    const turned = rotate(qkv(attentionNorm?.(x) ?? x), layout, heads, theta);
    const change = out(picked(attend(turned, shape, mask)));
    const attended = add(picked(x), dropout(change, rate, noise));
    const normed = gateNorm(attended);
    const gated = tf.mul(gelu(up(normed)), gate(normed));
    const result = add(attended, down(dropout(gated, config.hidden_dropout_prob, noise)));
    return finalNorm?.(result) ?? result;
  };
}
