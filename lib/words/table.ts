/** A learned vector for each training word, the same started from static vectors, and one for each tag. */
import { basename } from "node:path";
import { gather, indices } from "../engine/ops.ts";
import { constant, type Initialiser, normal, type Parameters } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import {
  type Fitted,
  lookUp,
  SPECIAL_SYMBOLS,
  symbolRows,
  UNKNOWN,
  type WordRepresentation,
  type WordsKind,
} from "../network/representation.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { count, z } from "../support/schema.ts";
import { distinct, extended, frequencies, numbering, remembering } from "../support/vocabulary.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { spelling } from "../treebank/spelling.ts";
import {
  BUILT_IN_WORDS,
  type Lookup,
  type TableSettings,
  type TagSettings,
  type VectorSettings,
} from "./entries.ts";
import { readVectors } from "./vector_file.ts";

const Known = z.object({ words: z.array(z.string()), counts: z.array(count) });
type Known = z.infer<typeof Known>;

function keyOf(word: string, { lowercase }: Lookup): string {
  return lowercase ? spelling(word).toLowerCase() : spelling(word);
}

function knownWords(lookup: Lookup, sentences: readonly Sentence[]): Known {
  const all = frequencies(sentences.flatMap((s) => s.words.map((word) => keyOf(word, lookup))));
  const kept = [...all].filter(([, n]) => n >= lookup.minCount);
  return { words: kept.map(([word]) => word), counts: kept.map(([, n]) => n) };
}

function withNewWords<State extends Known>(
  lookup: Lookup,
  known: State,
  sentences: readonly Sentence[],
): State {
  const found = knownWords(lookup, sentences);
  const old = new Set(known.words);
  const fresh = [...found.words.keys()].filter((i) => !old.has(found.words[i]));
  return {
    ...known,
    words: [...known.words, ...fresh.map((i) => found.words[i])],
    counts: [...known.counts, ...fresh.map((i) => found.counts[i])],
  };
}

function learned(
  lookup: Lookup & { width: number },
  { words, counts }: Known,
  parameters: Parameters,
  initialiser: Initialiser,
): WordRepresentation {
  const { width, alpha } = lookup;
  const ids = numbering(words);
  const idOf = remembering((word) => ids.get(keyOf(word, lookup)) ?? -1);
  const table = parameters.add("table", [SPECIAL_SYMBOLS + words.length, width], initialiser);
  return {
    width,
    embed(sentences, noise): tf.Tensor {
      return lookUp(table.value, sentences, (word) => {
        const id = idOf(word);
        if (id < 0) return UNKNOWN;
        const dropped = noise && noise.uniform() < alpha / (alpha + counts[id]);
        return dropped ? UNKNOWN : SPECIAL_SYMBOLS + id;
      });
    },
  };
}

export const table: WordsKind<z.infer<typeof TableSettings>, Known> = {
  ...BUILT_IN_WORDS.table,
  state: Known,
  fit: (settings, sentences) => ({ state: knownWords(settings, sentences) }),
  extend: withNewWords,
  build: (settings, known, parameters) => learned(settings, known, parameters, normal(0.1)),
};

const VectorState = Known.extend({ keys: z.array(z.string()), width: count });

function reportCoverage(file: string, keys: Set<string>, sentences: readonly Sentence[]): void {
  const words = sentences.flatMap((sentence) => sentence.words).map(spelling);
  const covered = words.filter((word) => keys.has(word) || keys.has(word.toLowerCase())).length;
  if (covered === 0) {
    throw new ParselabError(
      `${file}: has a vector for no training word. Is it of another language?`,
    );
  }
  const share = `${covered} of the ${words.length} training words`;
  notify(
    `${basename(file)} has vectors for ${share} (${(100 * covered / words.length).toFixed(1)}%).`,
  );
}

/**
 * Fine-tuned static vectors, held as the file's frozen vector plus a learned change that starts at
 * zero. Only training words have a change, so the optimiser never touches the rest of the table.
 */
export const vectors: WordsKind<z.infer<typeof VectorSettings>, z.infer<typeof VectorState>> = {
  ...BUILT_IN_WORDS.vectors,
  state: VectorState,
  async fit(settings, sentences): Promise<Fitted<z.infer<typeof VectorState>>> {
    const seen = new Set(sentences.flatMap((s) => s.words).map(spelling));
    for (const word of [...seen]) seen.add(word.toLowerCase());
    const { keys, width, rows } = await readVectors(
      settings.file,
      (key, rank) => rank < settings.keep || seen.has(key),
    );
    reportCoverage(settings.file, new Set(keys), sentences);
    const shape = [SPECIAL_SYMBOLS + keys.length, width];
    const values = new Float32Array(shape[0] * width);
    rows.forEach((row, i) => values.set(row, (SPECIAL_SYMBOLS + i) * width));
    return {
      state: { ...knownWords(settings, sentences), keys, width },
      weights: new Map([["pretrained", { shape, values }]]),
    };
  },
  extend: withNewWords,
  build(settings, state, parameters): WordRepresentation {
    const { keys, width } = state;
    const ids = numbering(keys, SPECIAL_SYMBOLS);
    const shape = [SPECIAL_SYMBOLS + keys.length, width];
    const pretrained = parameters.add("pretrained", shape, constant(0), false);
    const change = learned({ ...settings, width }, state, parameters, constant(0));
    const rowOf = (key: string): number => ids.get(key) ?? ids.get(key.toLowerCase()) ?? UNKNOWN;
    return {
      width,
      embed(sentences, noise): tf.Tensor {
        const frozen = lookUp(pretrained.value, sentences, (word) => rowOf(spelling(word)));
        return tf.add(frozen, change.embed(sentences, noise));
      },
    };
  },
};

/** An embedding of each word's predicted tag. */
export const tags: WordsKind<z.infer<typeof TagSettings>, string[]> = {
  ...BUILT_IN_WORDS.tags,
  state: z.array(z.string()),
  fit: (_, sentences) => ({ state: distinct(sentences.flatMap((s) => s.tags!)) }),
  extend: (_, known, sentences) => extended(known, sentences.flatMap((s) => s.tags!)),
  build({ width }, known, parameters): WordRepresentation {
    const ids = numbering(known, SPECIAL_SYMBOLS);
    const table = parameters.add("table", [SPECIAL_SYMBOLS + known.length, width], normal(1));
    return {
      width,
      embed: (sentences) =>
        gather(
          table.value,
          indices(symbolRows(sentences, (s) => s.tags!.map((tag) => ids.get(tag) ?? UNKNOWN))),
        ),
    };
  },
};
