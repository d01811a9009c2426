/** A word as the final states of a BiLSTM over its characters. */
import { gather, indices } from "../engine/ops.ts";
import { normal } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import {
  SPECIAL_SYMBOLS,
  START,
  STOP,
  symbolRows,
  UNKNOWN,
  type WordRepresentation,
  type WordsKind,
} from "../network/representation.ts";
import { biLstm } from "../nn/bilstm.ts";
import { dropout } from "../nn/layers.ts";
import { Layout } from "../nn/layout.ts";
import { z } from "../support/schema.ts";
import { distinct, extended, numbering, remembering } from "../support/vocabulary.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { spelling } from "../treebank/spelling.ts";
import { BUILT_IN_WORDS, type CharacterSettings } from "./entries.ts";

const WORD_START = SPECIAL_SYMBOLS;
const WORD_END = SPECIAL_SYMBOLS + 1;
const FIRST = SPECIAL_SYMBOLS + 2;

function alphabetOf(sentences: readonly Sentence[]): string[] {
  return distinct(distinct(sentences.flatMap((s) => s.words)).flatMap((w) => [...spelling(w)]));
}

export const characters: WordsKind<z.infer<typeof CharacterSettings>, string[]> = {
  ...BUILT_IN_WORDS.characters,
  state: z.array(z.string()),
  fit: (_, sentences) => ({ state: alphabetOf(sentences) }),
  extend: (_, known, sentences) => extended(known, alphabetOf(sentences)),
  build(settings, alphabet, parameters): WordRepresentation {
    const { embedding, hidden } = settings;
    const ids = numbering(alphabet, FIRST);
    const table = parameters.add("table", [FIRST + alphabet.length, embedding], normal(1));
    const read = biLstm(parameters.scope("lstm"), embedding, { ...settings, dropout: 0 });
    const lettersOf = remembering((
      word,
    ) => [
      WORD_START,
      ...Array.from(spelling(word), (letter) => ids.get(letter) ?? UNKNOWN),
      WORD_END,
    ]);
    return {
      width: 2 * hidden,
      embed(sentences, noise): tf.Tensor {
        // Each distinct word of the batch is read once. START and STOP are their symbol, thrice.
        const letters = [UNKNOWN, START, STOP].flatMap((s) => [WORD_START, s, s, s, WORD_END]);
        const lengths = [5, 5, 5];
        const seen = new Map<string, number>();
        const spell = (word: string): number => {
          const own = lettersOf(word);
          for (const letter of own) letters.push(letter);
          seen.set(word, lengths.length);
          lengths.push(own.length);
          return lengths.length - 1;
        };
        const rows = symbolRows(
          sentences,
          ({ words }) => words.map((w) => seen.get(w) ?? spell(w)),
        );
        const layout = new Layout(lengths);
        // Without dropout every use of a character is alike, so the LSTM reads the table itself.
        const states =
          (noise && settings.dropout > 0
            ? read(dropout(gather(table.value, indices(letters)), settings.dropout, noise), layout)
            : read(table.value, layout, undefined, letters)).at(-1)!;
        // With a row for each direction: the forward state at the end, the backward at the start.
        const finals: number[] = [];
        for (const w of rows) {
          const first = layout.starts[w];
          const last = first + lengths[w] - 1;
          finals.push(2 * last, 2 * first + 1);
        }
        const halves = gather(tf.reshape(states, [-1, hidden]), indices(finals));
        return tf.reshape(halves, [-1, 2 * hidden]);
      },
    };
  },
};
