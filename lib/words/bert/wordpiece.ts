/** The tokeniser of a repository that has `vocab.txt` and no `tokenizer.json`. */
import { ParselabError } from "../../support/errors.ts";
import { z } from "../../support/schema.ts";

const token = (usual: string) =>
  z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
    .default(usual);

/** A `tokenizer_config.json`, with the defaults of Hugging Face's BertTokenizer. */
export const WordPieceSettings = z.object({
  tokenizer_class: z.string().regex(
    /^(Distil)?BertTokenizer(Fast)?$/,
    "without a tokenizer.json, parselab supports only BertTokenizer",
  ).nullish(),
  do_lower_case: z.boolean().default(true),
  strip_accents: z.boolean().nullable().default(null),
  tokenize_chinese_chars: z.boolean().default(true),
  cls_token: token("[CLS]"),
  sep_token: token("[SEP]"),
  unk_token: token("[UNK]"),
  pad_token: token("[PAD]"),
  mask_token: token("[MASK]"),
});

/** An `added_tokens.json`. */
export const AddedTokens = z.record(z.string(), z.int());

/**
 * What the repository's `tokenizer.json` would hold.
 * @param text a subword a line, where a line's number is its id
 */
export function wordPieceTokenizer(
  text: string,
  settings: z.infer<typeof WordPieceSettings>,
  added: z.infer<typeof AddedTokens>,
  path: string,
): object {
  const ids = new Map(text.replace(/\r?\n$/, "").split(/\r?\n/).map((piece, id) => [piece, id]));
  const { cls_token, sep_token, unk_token, pad_token, mask_token } = settings;
  const absent = [cls_token, sep_token, unk_token].find((piece) => !ids.has(piece));
  if (absent !== undefined) throw new ParselabError(`${path}: there is no line ${absent}`);
  const special = [cls_token, sep_token, unk_token, pad_token, mask_token]
    .filter((content) => ids.has(content))
    .map((content) => ({ id: ids.get(content), content, special: true, normalized: false }));
  const others = Object.entries(added).filter(([content]) => !ids.has(content))
    .map(([content, id]) => ({ id, content, special: false, normalized: true }));
  return {
    added_tokens: [...special, ...others],
    normalizer: {
      type: "BertNormalizer",
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars,
      strip_accents: settings.strip_accents,
      lowercase: settings.do_lower_case,
    },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: {
      type: "BertProcessing",
      cls: [cls_token, ids.get(cls_token)],
      sep: [sep_token, ids.get(sep_token)],
    },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token,
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
      vocab: Object.fromEntries(ids),
    },
  };
}

// A WordPiece vocabulary cut to the subwords in use, since the table is half of a small encoder.

const WordPiece = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int() })).default([]),
  model: z.looseObject({
    type: z.literal("WordPiece"),
    vocab: z.record(z.string(), z.int()),
  }),
});

/**
 * WordPiece takes the longest subword that fits, so a word whose subwords are kept is split as
 * before. Single characters are kept too, so any other word is spelt from shorter pieces. Ids stay.
 */
export function trimmed(
  tokenizer: unknown,
  seen: ReadonlySet<number>,
): { tokenizer: unknown; used: number[] } {
  const { data } = WordPiece.safeParse(tokenizer);
  if (!data) throw new ParselabError("only a WordPiece vocabulary, such as BERT's, can be trimmed");
  const added = new Set(data.added_tokens.map(({ id }) => id));
  const kept = Object.entries(data.model.vocab).filter(([piece, id]) =>
    seen.has(id) || added.has(id) || /^(##)?.$/u.test(piece)
  );
  return {
    tokenizer: { ...data, model: { ...data.model, vocab: Object.fromEntries(kept) } },
    used: kept.map(([_, id]) => id).sort((a, b) => a - b),
  };
}
