/** Turns a spec's words into one representation. */
import type { Parameters } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import type { WordsSpec } from "../network/description.ts";
import type { Fitted, WordRepresentation, WordsKind } from "../network/representation.ts";
import { sum } from "../support/arrays.ts";
import { prefixed } from "../support/safetensors.ts";
import { validate } from "../support/schema.ts";
import { distinct } from "../support/vocabulary.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { fetchBert } from "./bert/files.ts";
import { bert } from "./bert/kind.ts";
import { characters } from "./characters.ts";
import { elmo } from "./elmo/kind.ts";
import type { BUILT_IN_WORDS } from "./entries.ts";
import { publishedVectors } from "./glove.ts";
import { definedWords, resolveWords } from "./kinds.ts";
import { readingPlainly } from "./plain.ts";
import { sealed } from "./sealed.ts";
import { table, tags, vectors } from "./table.ts";
import { wordOrder } from "./word_order.ts";

type BuiltIn = keyof typeof BUILT_IN_WORDS;

const KINDS: Record<BuiltIn, WordsKind> = {
  characters,
  table,
  vectors,
  tags,
  bert,
  elmo,
  "word-order": wordOrder,
};

function kindOf(spec: WordsSpec): [kind: WordsKind, settings: unknown] {
  const { settings } = resolveWords(spec);
  const defined = definedWords().get(spec.kind);
  const kind = defined ? sealed(spec.kind, defined) : KINDS[spec.kind as BuiltIn];
  return [spec.plain ? readingPlainly(kind) : kind, settings];
}

export async function fitWords(
  specs: readonly WordsSpec[],
  sentences: readonly Sentence[],
): Promise<Required<Fitted<unknown[]>>> {
  const fitted: Fitted<unknown>[] = [];
  for (const [kind, settings] of specs.map(kindOf)) {
    fitted.push(await kind.fit(settings, sentences));
  }
  return {
    state: fitted.map(({ state }) => state),
    weights: new Map(fitted.flatMap((f, i) => [...prefixed(`${i}`, f.weights ?? new Map())])),
  };
}

/** A trained model's states, with what each kind can add from other sentences. */
export function extendWords(
  specs: readonly WordsSpec[],
  states: readonly unknown[],
  sentences: readonly Sentence[],
): unknown[] {
  return specs.map(kindOf).map(([kind, settings], i) =>
    kind.extend?.(settings, states[i], sentences) ?? states[i]
  );
}

/** The representations joined end to end (Wang et al., Eq. 7). */
export function buildWords(
  specs: readonly WordsSpec[],
  states: readonly unknown[],
  parameters: Parameters,
): WordRepresentation {
  const parts = specs.map(kindOf).map(([kind, settings], i) => {
    const state = validate(kind.state, states[i], `the vocabulary of ${specs[i].kind}`);
    return kind.build(settings, state, parameters.scope(`${i}`));
  });
  return {
    width: sum(parts.map((part) => part.width)),
    embed: (sentences, noise) =>
      tf.tidy(() => tf.concat(parts.map((part) => part.embed(sentences, noise)), 1)),
  };
}

/** Downloads what these words will read, for a machine that cannot do so itself. */
export async function fetchWords(specs: readonly WordsSpec[]): Promise<void> {
  const named = (key: string): string[] =>
    distinct(specs.flatMap((spec) => spec[key] as string ?? []));
  for (const hub of named("hub")) await fetchBert(hub);
  for (const file of named("file")) await publishedVectors(file);
}
