/** The built-in kinds of words as a run's spec knows them: a revision and settings, with no tensors. */
import { HUB_NAME } from "../corpora/hub.ts";
import { count, dropoutRate, layerCount, z } from "../support/schema.ts";

export const BertSettings = z.strictObject({
  /** The model on the hub, as `NAME` or `NAME@REVISION`, or else its folder. */
  hub: z.string().regex(HUB_NAME, "neither a folder nor a hub name").optional(),
  file: z.string().optional(),
  subword: z.enum(["first", "last"]),
  /** False spaces words by the rules of English alone. Unless it is given, the state says. */
  byScript: z.boolean().optional(),
  /** Keeps only so many of the lowest layers, and drops the others. */
  layers: z.int().positive().optional(),
  /** How many of the top layers learn: 0 freezes BERT, and null tunes it all, embeddings too. */
  tunedLayers: z.int().nonnegative().nullable(),
  /** Freezes BERT, and gives each matrix of the tuned layers an adapter of this rank. */
  adapters: z.strictObject({ rank: z.int().positive() }).optional(),
  /** BERT's learning rate, as a share of the parser's. */
  rateShare: z.number().positive(),
  /** False keeps the sizes and the tokeniser, and starts from random weights. */
  pretrained: z.boolean(),
  /** Keeps only the subwords of the training data, and single characters. */
  trimmed: z.boolean().optional(),
}).refine(({ hub, file }) => !hub !== !file, "give either hub or file")
  .refine(({ trimmed, adapters }) => !(trimmed && adapters), "adapters borrow a whole vocabulary");

export type BertSettings = z.infer<typeof BertSettings>;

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
  bert: { revision: 1, settings: BertSettings },
  elmo: { revision: 1, settings: ElmoSettings },
  "word-order": { revision: 1, settings: OrderWordsSettings },
};
