/** The word-ordering model of Wang et al., section 2: it puts a bag of words back in order. */
import type { Text } from "../../corpora/text.ts";
import { add, affine, crossEntropy, gather } from "../../engine/ops.ts";
import { normal, type Parameter, type Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { BatchFacts, Blueprint, Model } from "../../network/model.ts";
import {
  lookUp,
  SPECIAL_SYMBOLS,
  UNKNOWN,
  type WordRepresentation,
} from "../../network/representation.ts";
import { type Layer, linear } from "../../nn/layers.ts";
import {
  additiveScorer,
  choiceLogits,
  type Choices,
  type OrderEncoder,
} from "../../nn/word_order.ts";
import { range, sum } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { distinct, frequencies, numbering } from "../../support/vocabulary.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { spelling } from "../../treebank/spelling.ts";
import { orderEncoder, speller } from "../../words/word_order.ts";
import { WordOrderSettings } from "./entry.ts";

const Inventory = z.object({ words: z.array(z.string()), alphabet: z.array(z.string()) });
type Inventory = z.infer<typeof Inventory>;

/** Characters of rarer words alone stay unknown, so that the unknown character is trained too. */
export function orderInventory({ types }: Text, vocabulary: number): Inventory {
  const words = types.slice(0, vocabulary).map(([word]) => word);
  return { words, alphabet: distinct(words.flatMap((word) => [...word])) };
}

const logFactorial = (n: number): number => sum(range(n).map((k) => Math.log(k + 1)));

/** The log of the number of ways in which a sentence's repeated words can change places. */
function logRepeats({ words }: Sentence): number {
  return sum(frequencies(words.map(spelling)).values().map(logFactorial));
}

/** What a uniform choice among the remaining words spends on a sentence. */
export function uniformNats(sentence: Sentence): number {
  return logFactorial(sentence.words.length) - logRepeats(sentence);
}

interface Steps {
  /** For each sentence, n forward steps and n backward ones; the true word is each one's first. */
  readonly logits: tf.Tensor;
  readonly sentences: readonly Sentence[];
}

/**
 * Each step chooses among the words not yet used. Copies of a word score alike, and any of them is
 * right. Its analysis of a sentence is the nats that it spends, averaged over the two directions.
 */
export class WordOrderModel implements Model<number, Steps> {
  readonly encoder: OrderEncoder;
  readonly #spell: WordRepresentation;
  readonly #scorer: ReturnType<typeof additiveScorer>;
  readonly #M: Layer;
  readonly #table: Parameter;
  readonly #ids: Map<string, number>;

  constructor(settings: WordOrderSettings, { words, alphabet }: Inventory, parameters: Parameters) {
    const { encoder, wordWidth } = settings;
    const output = parameters.scope("output");
    this.encoder = orderEncoder(parameters.scope("encoder"), encoder, alphabet);
    const { width } = this.encoder;
    this.#spell = speller(output.scope("characters"), encoder, alphabet);
    this.#scorer = additiveScorer(output, width, settings.outputHidden);
    this.#M = linear(output.scope("M"), width, wordWidth, { bias: false });
    this.#table = output.add("table", [SPECIAL_SYMBOLS + words.length, wordWidth], normal(0.1));
    this.#ids = numbering(words, SPECIAL_SYMBOLS);
  }

  /** Eq. 6 over these sentences' rows. A choice's query is a row of h: [states, H]. */
  chooser(sentences: readonly Sentence[]): (h: tf.Tensor, choices: Choices) => tf.Tensor {
    const { ofQuery, ofKey, join } = this.#scorer;
    const cd = ofKey(this.#spell.embed(sentences));
    const rowOf = (word: string): number => this.#ids.get(spelling(word)) ?? UNKNOWN;
    const w = lookUp(this.#table.value, sentences, rowOf);
    const ones = tf.ones([w.shape[1]!, 1]);
    return (h, choices) => {
      const Wh = ofQuery(h);
      const hM = this.#M(h);
      return choiceLogits(
        choices,
        (i, j) =>
          add(
            join(gather(Wh, i), gather(cd, j)),
            affine(tf.mul(gather(hM, i), gather(w, j)), ones),
          ),
      );
    };
  }

  score(sentences: readonly Sentence[], noise?: Random): Steps {
    const bags = this.encoder.bags(sentences);
    const { starts, lengths } = bags.layout;
    // Seen as [2 × rows, H], row r's forward state is at 2r, and its backward one at 2r + 1.
    const h = tf.reshape(this.encoder.decode(bags, noise).at(-1)!, [-1, this.encoder.width]);
    const choices = starts.flatMap((start, s) => {
      const rows = range(lengths[s]).map((t) => start + t);
      return [rows, rows.toReversed()].flatMap((order, direction) =>
        order.slice(0, -2).map((row, t) => (
          { query: 2 * row + direction, keys: order.slice(t + 1, -1) }
        ))
      );
    });
    return { logits: this.chooser(sentences)(h, choices), sentences };
  }

  loss(steps: Steps, _: unknown, batch: BatchFacts): tf.Tensor {
    return tf.div(nats(steps), batch.words);
  }

  decode({ logits, sentences }: Steps): number[] {
    return tf.split(logits, sentences.map(({ words }) => 2 * words.length))
      .map((own, s) => nats({ logits: own, sentences: [sentences[s]] }).dataSync()[0]);
  }
}

function nats({ logits, sentences }: Steps): tf.Tensor {
  const both = crossEntropy(logits, new Int32Array(logits.shape[0]));
  return tf.sub(tf.div(both, 2), sum(sentences.map(logRepeats)));
}

export const wordOrderModel: Blueprint<number, WordOrderSettings, Inventory> = {
  settings: WordOrderSettings,
  inventory: Inventory,
  build: (settings, inventory, _, parameters) =>
    new WordOrderModel(settings, inventory, parameters),
};
