/** From treebank words to subword ids, and from a long sentence to windows that BERT can read. */
import { Tokenizer } from "npm:@huggingface/tokenizers@0.2.0";
import { messageOf, ParselabError } from "../../support/errors.ts";
import { validate, z } from "../../support/schema.ts";
import { remembering } from "../../support/vocabulary.ts";
import { spelling, straightQuote } from "../../treebank/spelling.ts";

/** Most words, and none that has another spelling. */
const ORDINARY = /^[\w.,]+$/;

/** Treebank spellings undone, as Kitaev et al. do, so that BERT sees what it was trained on. */
export function ordinarySpellings(words: readonly string[]): string[] {
  const plain = words.map((word) =>
    ORDINARY.test(word)
      ? word
      : straightQuote(spelling(word)).replace(/^[–—]$/, "--").replace(/\\([/*])/g, "$1")
  );
  // "does" + "n't" becomes "doesn" + "'t", which is how BERT splits "doesn't".
  const negation = (i: number): boolean =>
    i > 0 && plain[i]?.length === 3 && /^n['’]t$/i.test(plain[i]);
  return plain.map((word, i) =>
    word.slice(Number(negation(i))) + (negation(i + 1) ? plain[i + 1][0] : "")
  );
}

const PreTokenizer = z.looseObject({
  type: z.string(),
  add_prefix_space: z.boolean().nullish(),
  get pretokenizers() {
    return z.array(PreTokenizer).optional();
  },
});
type PreTokenizer = z.infer<typeof PreTokenizer>;

/** The steps of a pre-tokeniser, out of any `Sequence`. */
function stepsOf(pre: PreTokenizer): PreTokenizer[] {
  return pre.pretokenizers?.flatMap(stepsOf) ?? [pre];
}

const readsBytes = ({ type }: PreTokenizer): boolean => type === "ByteLevel";

const Description = z.object({
  model: z.object({ unk_token: z.string().nullish(), unk_id: z.int().nullish() }),
  pre_tokenizer: PreTokenizer.nullish(),
});
/** A tokeniser of bytes needs no unknown token and names none, but has one of these. */
const USUAL_UNKNOWNS = ["<unk>", "[UNK]"];
/** What SentencePiece puts before each word that follows a space. */
const SPACE_MARK = "▁";

interface Described {
  model: { unk_id: number; vocab: [piece: string, score: number][] };
  pre_tokenizer?: PreTokenizer | null;
}

/**
 * The library's trie of XLM-R's 250,000 pieces would take half of a model's opening. So a unigram
 * model is made with its first few, and then given the others, with prefixes looked up by name.
 */
function tokenizerOf(description: Described): Tokenizer {
  const { model } = description;
  // Only a unigram model has a list. Older files, such as XLM-R's, do not name their type.
  if (!Array.isArray(model.vocab)) return new Tokenizer(description, {});
  const first = model.vocab.slice(0, model.unk_id + 1);
  const tokenizer = new Tokenizer({ ...description, model: { ...model, vocab: first } }, {});
  const ids = tokenizer.model!.tokens_to_ids;
  const added = [...ids].filter(([, id]) => id >= first.length);
  model.vocab.forEach(([piece], id) => ids.set(piece, id));
  for (const [token, id] of added) ids.set(token, id);
  const scores = model.vocab.map(([, score]) => score);
  const unk_score = scores.reduce((a, b) => Math.min(a, b)) - 10;
  scores[model.unk_id] = unk_score;
  const longest = model.vocab.reduce((most, [piece]) => Math.max(most, piece.length), 0);
  function* common_prefix_search(characters: string[], start: number): Generator<string> {
    let prefix = "";
    for (const character of characters.slice(start, start + longest)) {
      prefix += character;
      if (ids.get(prefix)! < scores.length) yield prefix;
    }
  }
  Object.assign(tokenizer.model!, { scores, unk_score, trie: { common_prefix_search } });
  return tokenizer;
}

export class Subwords {
  /** The ids of [CLS], [SEP] and [UNK], or of this tokeniser's equivalents. */
  readonly special: [start: number, stop: number, unknown: number];
  /** For a tokeniser of bytes, whether it is a `ByteLevel` alone that adds no space. */
  readonly bytes?: "plain" | "elaborate";
  readonly #tokenizer: Tokenizer;
  /** Whether it puts a space before a text. That is done here, and so not before every word. */
  readonly #addsSpace: boolean;
  readonly #remembered: Record<Before, (word: string) => number[]> = {
    start: remembering((word) => this.#encode(word, "start")),
    space: remembering((word) => this.#encode(word, "space")),
    word: remembering((word) => this.#encode(word, "word")),
  };

  /** @param description the contents of a `tokenizer.json` */
  constructor(description: unknown) {
    const { model, pre_tokenizer } = validate(Description, description, "tokenizer.json");
    const steps = pre_tokenizer ? stepsOf(pre_tokenizer) : [];
    this.#addsSpace = steps.length > 0 && readsBytes(steps[0]) &&
      steps[0].add_prefix_space === true;
    if (steps.some(readsBytes)) {
      this.bytes = readsBytes(pre_tokenizer!) && !this.#addsSpace ? "plain" : "elaborate";
    }
    if (this.#addsSpace) steps[0].add_prefix_space = false;
    try {
      this.#tokenizer = tokenizerOf({ ...description as Described, pre_tokenizer });
    } catch (error) {
      throw new ParselabError(`tokenizer.json: ${messageOf(error)}`);
    }
    const unknowns = (model.unk_token ? [model.unk_token] : USUAL_UNKNOWNS)
      .flatMap((token) => this.#tokenizer.token_to_id(token) ?? []);
    const special = [...this.#tokenizer.encode("").ids, model.unk_id ?? unknowns[0]];
    this.special = validate(
      z.tuple([z.int(), z.int(), z.int()]),
      special,
      "tokenizer.json's start, stop and unknown",
    );
  }

  /** At least one id: a word that the tokeniser would drop is unknown. */
  of(word: string, before: Before = "start"): number[] {
    const ids = this.#remembered[before](word);
    return ids.length > 0 ? ids : [this.special[2]];
  }

  #encode(word: string, before: Before): number[] {
    const tokenizer = this.#tokenizer;
    if (this.bytes || before !== "word") {
      const isSpaced = before === "space" || (before === "start" && this.#addsSpace);
      const text = this.bytes && isSpaced ? ` ${word}` : word;
      return tokenizer.encode(text, { add_special_tokens: false }).ids;
    }
    // SentencePiece marks the start of any text as if a space came before it.
    const normalised = tokenizer.normalizer?.normalize(word) ?? word;
    const [first = "", ...rest] = tokenizer.pre_tokenizer?.pre_tokenize(normalised) ?? [normalised];
    const parts = [first.replace(SPACE_MARK, ""), ...rest].filter(Boolean);
    return tokenizer.model!(parts).map((piece) => tokenizer.token_to_id(piece) ?? this.special[2]);
  }
}

export interface Window {
  /** Between [CLS] and [SEP]. */
  readonly ids: number[];
  /** The positions whose states are used. Over a sentence's windows: START, each word, STOP. */
  readonly picks: number[];
}

/**
 * Windows of at most `longest` ids, half a window apart. Each word is read in the one whose middle
 * is nearest, so it has a quarter of a window of context, at least, on each side.
 */
export function windowsOf(
  pieces: readonly number[][],
  [start, stop]: readonly number[],
  subword: "first" | "last",
  longest: number,
): Window[] {
  const ids: number[] = [];
  const wanted = [-1];
  for (const word of pieces) {
    wanted.push(subword === "last" ? ids.length + word.length - 1 : ids.length);
    for (const id of word) ids.push(id);
  }
  wanted.push(ids.length);
  const size = longest - 2;
  const stride = size >> 1;
  const last = Math.max(0, Math.ceil((ids.length - size) / stride));
  const windows: Window[] = [];
  let from = -1;
  for (const at of wanted) {
    const nearest = stride * Math.max(0, Math.min(last, Math.round((at - size / 2) / stride)));
    if (nearest !== from) {
      from = nearest;
      windows.push({ ids: [start].concat(ids.slice(from, from + size), stop), picks: [] });
    }
    windows[windows.length - 1].picks.push(at - from + 1);
  }
  return windows;
}

/** What stands before a word: the start of the sentence, a space, or another word. */
export type Before = "start" | "space" | "word";

const JOINS_LEFT = /^([,.;:!?…]+|[)\]}%”’»›]|''|['’](s|d|m|re|ve|ll)|n['’]t|[-/])$/i;
const JOINS_RIGHT = /^([(\[{$£€#“‘„«‹`]|``|[-/])$/;

/**
 * Where a tokenised sentence would have had its spaces, which a tokeniser of bytes reads. It sees
 * the words alone, so a treebank and running text get the same spaces.
 */
export function spacing(words: readonly string[]): Before[] {
  // A straight quote closes if one of its kind is open. A lone ' after an s is a possessive.
  const open = new Set<string>();
  let joinsNext = false;
  return words.map(spelling).map((word, i): Before => {
    let joinsLeft = JOINS_LEFT.test(word);
    let joinsRight = JOINS_RIGHT.test(word);
    if (word === '"' || word === "'") {
      const isPossessive = word === "'" && /s$/i.test(words[i - 1] ?? "");
      const isLast = i > 0 && i === words.length - 1;
      joinsLeft = open.has(word) || isPossessive || isLast;
      joinsRight = !joinsLeft;
      if (joinsRight) open.add(word);
      else open.delete(word);
    }
    const joined = joinsLeft || joinsNext;
    joinsNext = joinsRight;
    if (i === 0) return "start";
    return joined ? "word" : "space";
  });
}

const UNSPACED =
  "[\\p{sc=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\u3000-\\u303f\\uff00-\\uffef]";
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}|^[،؛؟।]$`, "u");
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$|\\p{L}['’]$|^[¿¡]$`, "u");

/** The same for any language: also no space in Chinese, Japanese and Thai, or after an elision. */
export function spacingByScript(words: readonly string[]): Before[] {
  return spacing(words).map((before, i) => {
    const joined = i > 0 && (STARTS_UNSPACED.test(words[i]) || ENDS_UNSPACED.test(words[i - 1]));
    return joined ? "word" : before;
  });
}
