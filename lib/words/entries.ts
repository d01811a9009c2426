/** The built-in kinds of words as a run's spec knows them: a revision and settings, with no tensors. */
import { count, dropoutRate, layerCount, z } from "../support/schema.ts";
import { bertEntry } from "./bert/entry.ts";

export const CharacterSettings = z.strictObject({
  embedding: count,
  /** For each direction. */
  hidden: count,
  layers: layerCount.min(1),
  dropout: dropoutRate,
});

const Lookup = z.strictObject({
  lowercase: z.boolean(),
  /** Rarer training words share the unknown word's vector. */
  minCount: count,
  /** In training, a word seen c times becomes unknown with probability α / (α + c). */
  alpha: z.number().nonnegative(),
});
export type Lookup = z.infer<typeof Lookup>;

export const TableSettings = Lookup.extend({ width: count });

export const VectorSettings = Lookup.extend({
  file: z.string(),
  /** Besides the training words, this many of the file's first rows serve unseen words. */
  keep: z.int().nonnegative(),
});

export const TagSettings = z.strictObject({ width: count });

export const ElmoSettings = z.strictObject({
  /** The folder of AllenNLP's two files, or one that `pretrain language-model` wrote. */
  file: z.string(),
  /** Whether the mix's overall scale γ is learned, as by Wang et al., or stays 1, as for Kitaev et al. */
  learnScale: z.boolean(),
  dropout: dropoutRate,
});

export const OrderWordsSettings = z.strictObject({
  /** A folder that `pretrain word-order` wrote. */
  file: z.string(),
  /** False keeps the sizes, and freezes random weights: a control for the extra width. */
  pretrained: z.boolean(),
  dropout: dropoutRate,
});

export const BUILT_IN_WORDS = {
  characters: { revision: 1, settings: CharacterSettings },
  table: { revision: 1, settings: TableSettings },
  vectors: { revision: 1, settings: VectorSettings },
  tags: { revision: 1, settings: TagSettings },
  bert: bertEntry,
  elmo: { revision: 1, settings: ElmoSettings },
  "word-order": { revision: 1, settings: OrderWordsSettings },
};
