/** An encoder as Hugging Face stores it: in a folder, or on the hub. */
import { join } from "node:path";
import { type HubModel, openHubModel } from "../../corpora/hub.ts";
import { ParselabError } from "../../support/errors.ts";
import { exists, readBytes } from "../../support/files.ts";
import { openWeights, type Weights } from "../../support/safetensors.ts";
import { readJson, validate, z } from "../../support/schema.ts";
import { WEIGHT_FILE } from "../origin.ts";
import { EncoderConfig, FAMILIES, type Family, Renaming } from "./families.ts";
import { AddedTokens, WordPieceSettings, wordPieceTokenizer } from "./wordpiece.ts";

export type EncoderFiles = Pick<HubModel, "name" | "commit" | "file" | "optionalFile">;

/** Opens a name on the hub, or else the path of a folder. */
export async function openEncoder(source: { hub?: string; file?: string }): Promise<EncoderFiles> {
  if (source.hub) return await openHubModel(source.hub);
  const path = (name: string): string => join(source.file!, name);
  return {
    name: source.file!,
    file: (name, advice = "") =>
      exists(path(name))
        ? Promise.resolve(path(name))
        : Promise.reject(new ParselabError(`${path(name)}: no such file. ${advice}`.trim())),
    optionalFile: (name) => Promise.resolve(exists(path(name)) ? path(name) : undefined),
  };
}

export function weightFile(files: EncoderFiles): Promise<string> {
  return files.file(
    WEIGHT_FILE,
    "parselab reads neither PyTorch's pytorch_model.bin nor weights in several files. " +
      "On the hub, such a model often has a conversion among its pull requests: name it as " +
      "NAME@refs/pr/NUMBER. Or else write a folder with transformers' save_pretrained.",
  );
}

/** Brings a hub model into the cache. */
export async function fetchBert(hub: string): Promise<void> {
  const files = await openHubModel(hub);
  await readConfig(files);
  await readTokenizer(files);
  await weightFile(files);
}

/** Which kind of encoder a `config.json` describes, and all that it says. */
interface Kind {
  readonly family: Family;
  readonly fields: Record<string, unknown>;
}

export async function readConfig(files: EncoderFiles): Promise<Kind & { config: EncoderConfig }> {
  const path = await files.file("config.json");
  const fields = validate(z.record(z.string(), z.unknown()), await readJson(path), path);
  const unsupported = (field: string, supported: unknown): Error =>
    new ParselabError(
      `${files.name}: its ${field} is ${fields[field]}, and parselab supports only ${supported}`,
    );
  const family = FAMILIES.get(`${fields.model_type ?? "bert"}`);
  if (!family) throw unsupported("model_type", [...FAMILIES.keys()].join(", "));
  for (const [field, value] of Object.entries(family.fixed)) {
    if ((fields[field] ?? value) !== value) throw unsupported(field, value);
  }
  const config = validate(EncoderConfig, validate(family.config, fields, path), path);
  return { family, fields, config };
}

/** Japanese BERTs first cut text into words with a dictionary, which no tokenizer.json can hold. */
const NamedTokenizer = z.object({
  tokenizer_class: z.string().refine(
    (name) => name !== "BertJapaneseTokenizer",
    "parselab supports only BertTokenizer and what tokenizer.json describes, not BertJapaneseTokenizer",
  ).nullish(),
});

/** The contents of `tokenizer.json`, or their equivalent for `vocab.txt`. */
export async function readTokenizer(files: EncoderFiles): Promise<unknown> {
  const config = await files.file("config.json");
  const { tokenizer_class } = validate(NamedTokenizer, await readJson(config), config);
  const whole = await files.optionalFile("tokenizer.json");
  if (whole) return await readJson(whole);
  const vocabulary = await files.optionalFile("vocab.txt");
  // With neither file, this fails and says why.
  if (!vocabulary) return await readJson(await files.file("tokenizer.json"));
  const optional = async <S extends z.ZodType>(name: string, schema: S): Promise<z.output<S>> => {
    const path = await files.optionalFile(name);
    return validate(schema, path ? await readJson(path) : {}, path ?? name);
  };
  const settings = await optional("tokenizer_config.json", WordPieceSettings);
  // As in transformers, the model's own config.json decides where the tokeniser's is silent.
  if (!settings.tokenizer_class) validate(WordPieceSettings, { tokenizer_class }, config);
  return wordPieceTokenizer(
    new TextDecoder().decode(await readBytes(vocabulary)),
    settings,
    await optional("added_tokens.json", AddedTokens),
    vocabulary,
  );
}

/** It leaves out the heads of pre-training, and PyTorch's buffers. */
const ENCODER_WEIGHT = /^(embeddings|encoder|transformer|layers|final_norm)\..*(weight|bias)$/;

/** The weights under our names, with the subword table as `table`. Each is read when it is used. */
export function readWeights(
  path: string,
  { family, fields }: Kind,
  config: EncoderConfig,
): Weights {
  const plain = (name: string): string => {
    const inner = name.startsWith(family.prefix) ? name.slice(family.prefix.length) : name;
    // Older files say gamma and beta.
    return inner.replace(/gamma$/, "weight").replace(/beta$/, "bias");
  };
  const wanted = (name: string): boolean => ENCODER_WEIGHT.test(plain(name));
  const theirs: Weights = new Map(
    openWeights(path, wanted).entries().map(([name, weight]) => [plain(name), weight]),
  );
  const renaming = new Renaming(theirs, path);
  family.rename(renaming, config, fields);
  const { shape } = renaming.ours.get("table")!;
  const expected = [config.vocab_size, config.hidden_size];
  if (`${shape}` === `${expected}`) return renaming.ours;
  throw new ParselabError(`the subword table is [${shape}], and config.json says [${expected}]`);
}
