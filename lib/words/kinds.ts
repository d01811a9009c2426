/** The kinds of word representation by name: the built-in ones, and those that users define. */
import type { Parameters } from "../engine/parameters.ts";
import type { WordsSpec } from "../network/description.ts";
import type { WordRepresentation, WordsKind } from "../network/representation.ts";
import { ParselabError } from "../support/errors.ts";
import { validate, z } from "../support/schema.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { BUILT_IN_WORDS } from "./entries.ts";

type WordsEntry = Pick<WordsKind, "revision" | "settings" | "definition">;

const BUILT_IN = new Map<string, WordsEntry>(Object.entries(BUILT_IN_WORDS));
const defined = new Map<string, WordsKind>();

/** A user's word representation. */
export interface WordsDefinition<State> {
  /** What it learns from the training sentences, such as a vocabulary. It is stored, as JSON. */
  fit?(sentences: readonly Sentence[]): State | Promise<State>;
  build(parameters: Parameters, state: State): WordRepresentation;
}

/** Makes `name` usable among a run's words, in either parser. Defining it again replaces it. */
export function defineWords<State = null>(name: string, own: WordsDefinition<State>): void {
  if (BUILT_IN.has(name) || name === "glove" || !/^[\w-]+$/.test(name)) {
    throw new ParselabError(`"${name}" is built in, or has more than letters, digits, - and _`);
  }
  defined.set(name, {
    revision: 0,
    definition: own,
    settings: z.strictObject({}),
    state: z.custom(
      (state) => z.json().safeParse(state).success,
      "what `fit` returns must be JSON: no Map, Set or typed array",
    ),
    fit: async (_, sentences) => ({ state: await own.fit?.(sentences) ?? null }),
    build: (_, state, parameters) => own.build(parameters, state as State),
  });
}

export function definedWords(): ReadonlyMap<string, WordsKind> {
  return defined;
}

/** A spec's kind, and its settings, checked. */
export function resolveWords(
  { kind: name, plain: _, ...rest }: WordsSpec,
): { entry: WordsEntry; settings: unknown } {
  const entry = BUILT_IN.get(name) ?? defined.get(name);
  if (!entry) {
    const known = [...BUILT_IN.keys(), ...defined.keys()].join(", ");
    throw new ParselabError(
      `no word representation is called "${name}"; there are ${known}, and any that defineWords adds`,
    );
  }
  return { entry, settings: validate(entry.settings, rest, `the word representation ${name}`) };
}
