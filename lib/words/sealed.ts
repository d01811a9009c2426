/**
 * A model holds no code, so a user's words may have been edited since it was trained. It keeps what
 * they made of some words under fixed weights, and opens only if they still make that. Unlike a
 * digest of the code, this lets the code be moved or tidied.
 */
import { withoutGradient } from "../engine/gradient.ts";
import { Parameters } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import type { WordsKind } from "../network/representation.ts";
import { sum } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import { validate, z } from "../support/schema.ts";
import { frequencies } from "../support/vocabulary.ts";
import type { Sentence } from "../treebank/sentence.ts";

const Seal = z.object({
  sentences: z.array(z.object({
    words: z.array(z.string()),
    tags: z.array(z.string()).optional(),
    treebank: z.string().optional(),
  })),
  /** Two numbers for each row that `embed` gives them. */
  outputs: z.array(z.number()),
});
const Sealed = z.strictObject({ "parselab.seal": Seal, state: z.unknown() });

const COMMON_WORDS = 400;
const SENTENCE_WORDS = 12;
/** Shapes that the commonest words may lack. */
const ODD_WORDS = "Zyxwv QRS 1984 3.5 x-ray don't naïve Ωμέγα 字 incomprehensibilities".split(" ");
/** Back ends round differently. This is a share of the outputs' usual size. */
const TOLERANCE = 0.03;

/** The commonest words in a random order, so that the model holds no sentence of its corpus. */
function sampleOf(sentences: readonly Sentence[]): z.infer<typeof Seal>["sentences"] {
  const counts = frequencies(sentences.flatMap(({ words }) => words));
  const common = [...counts].sort(([, a], [, b]) => b - a).slice(0, COMMON_WORDS);
  const random = new Random("seal");
  const all = random.shuffled([...common.map(([word]) => word), ...ODD_WORDS]);
  const tags = sentences.flatMap((sentence) => sentence.tags ?? []);
  const groups = Map.groupBy(all, (_, i) => Math.floor(i / SENTENCE_WORDS));
  return Array.from(groups.values(), (words) => ({
    words,
    tags: tags.length > 0 ? words.map(() => tags[random.below(tags.length)]) : undefined,
    treebank: sentences[0].treebank,
  }));
}

/** Numbers that look random, and that no change to the library can alter. */
function fixedValues(count: number, size: number): Float32Array {
  return Float32Array.from({ length: count }, (_, i) => size * Math.sin((i + 1) ** 2 % 10_007));
}

function outputsOf(kind: WordsKind, state: unknown, sentences: readonly Sentence[]): number[] {
  const parameters = new Parameters({ seed: 0 });
  try {
    const words = kind.build({}, state, parameters);
    const { width } = words;
    // Weights that start at zero would hide every edit.
    for (const parameter of parameters.all.values()) {
      const { shape } = parameter;
      parameter.assign(fixedValues(shape.reduce((a, b) => a * b, 1), (shape.at(-1) ?? 1) ** -0.5));
    }
    const values = tf.tidy(() => withoutGradient(() => words.embed(sentences).dataSync()));
    const mix = fixedValues(2 * width, 1);
    return Array.from({ length: 2 * values.length / width }, (_, k) => {
      const row = values.subarray((k >> 1) * width, ((k >> 1) + 1) * width);
      const output = sum(Array.from(row, (x, i) => x * mix[(k & 1) * width + i]));
      return Number.isFinite(output) ? Number(output.toPrecision(4)) : 0;
    });
  } finally {
    parameters.dispose();
  }
}

function agree(found: readonly number[], kept: readonly number[]): boolean {
  const usual = Math.sqrt(sum(kept.map((x) => x * x)) / kept.length);
  return found.length === kept.length &&
    found.every((x, i) => Math.abs(x - kept[i]) <= TOLERANCE * usual);
}

/** A user's kind of words, whose state also holds its seal. */
export function sealed(name: string, kind: WordsKind): WordsKind {
  return {
    ...kind,
    state: z.unknown(),
    async fit(settings, training): Promise<{ state: z.infer<typeof Sealed> }> {
      const fitted = await kind.fit(settings, training);
      const state = validate(kind.state, fitted.state, `the vocabulary of ${name}`);
      const sentences = sampleOf(training);
      const seal = { sentences, outputs: outputsOf(kind, state, sentences) };
      return { state: { "parselab.seal": seal, state } };
    },
    build(settings, stored, parameters): ReturnType<WordsKind["build"]> {
      const { data } = Sealed.safeParse(stored);
      // A model of an earlier release has the bare state.
      if (!data) return kind.build(settings, stored, parameters);
      const { sentences, outputs } = data["parselab.seal"];
      if (agree(outputsOf(kind, data.state, sentences), outputs)) {
        return kind.build(settings, data.state, parameters);
      }
      throw new ParselabError(
        `the words "${name}" no longer give the vectors that this model was trained on; ` +
          "define them as they were, or train it again",
      );
    },
  };
}
