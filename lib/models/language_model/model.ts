/** The bidirectional language model that ELMo is (Peters et al. 2018, section 3.1). */
import type { Text } from "../../corpora/text.ts";
import { affine, crossEntropy, gather, indices } from "../../engine/ops.ts";
import { normal, type Parameter, type Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import { scoresOf } from "../../evaluate/counts.ts";
import type { BatchFacts, Blueprint, Model } from "../../network/model.ts";
import { layoutOf, SPECIAL_SYMBOLS, symbolRows, UNKNOWN } from "../../network/representation.ts";
import { range, sum } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { numbering } from "../../support/vocabulary.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { elmoEncoder } from "../../words/elmo/kind.ts";
import type { PretrainedCode } from "../entry.ts";
import { LanguageModelSettings } from "./entry.ts";

/** `counts` begins with those of the unknown word, START and STOP. */
const Inventory = z.object({ words: z.array(z.string()), counts: z.array(z.number().positive()) });
type Inventory = z.infer<typeof Inventory>;

function outputWords({ types, words, sizes }: Text, vocabulary: number): Inventory {
  const known = types.slice(0, vocabulary);
  const counts = known.map(([, count]) => count);
  const special = [Math.max(1, words - sum(counts)), sum(sizes) / 2, sum(sizes) / 2];
  return { words: known.map(([word]) => word), counts: [...special, ...counts] };
}

interface Predictions {
  /** For each sentence, n + 1 forward states and then n + 1 backward ones: [Σ 2(n + 1), width]. */
  readonly states: tf.Tensor;
  /** The symbol that each state predicts, by sentence. */
  readonly targets: number[][];
  readonly noise?: Random;
}

/** Its analysis of a sentence is the nats that it spends on it, averaged over the two directions. */
export class LanguageModel implements Model<number, Predictions> {
  readonly #encode: ReturnType<typeof elmoEncoder>;
  readonly #ids: Map<string, number>;
  readonly #shares: number[];
  readonly #table: Parameter;
  readonly #bias: Parameter;

  constructor(
    private readonly settings: LanguageModelSettings,
    { words, counts }: Inventory,
    parameters: Parameters,
  ) {
    const width = settings.elmo.lstm.projection_dim;
    const total = sum(counts);
    this.#encode = elmoEncoder(parameters.scope("elmo"), settings.elmo);
    this.#ids = numbering(words, SPECIAL_SYMBOLS);
    this.#shares = counts.map((count) => count / total);
    this.#table = parameters.add("output.table", [counts.length, width], normal(width ** -0.5));
    // It starts as the unigram model.
    this.#bias = parameters.add(
      "output.bias",
      [counts.length, 1],
      (_, i) => Math.log(this.#shares[i]),
    );
  }

  score(sentences: readonly Sentence[], noise?: Random): Predictions {
    const { starts, lengths } = layoutOf(sentences);
    const top = this.#encode(sentences).at(-1)!;
    const symbols = symbolRows(sentences, (s) => s.words.map((w) => this.#ids.get(w) ?? UNKNOWN));
    const pairs = starts.map((start, s) => range(lengths[s] - 1).map((t) => start + t));
    // Seen as [2 × rows, width], row r's forward state is at 2r, and its backward one at 2r + 1.
    const halves = tf.reshape(top, [-1, this.settings.elmo.lstm.projection_dim]);
    const picks = pairs.flatMap((
      rows,
    ) => [...rows.map((r) => 2 * r), ...rows.map((r) => 2 * r + 3)]);
    return {
      states: gather(halves, indices(picks)),
      targets: pairs.map((
        rows,
      ) => [...rows.map((r) => symbols[r + 1]), ...rows.map((r) => symbols[r])]),
      noise,
    };
  }

  /**
   * The sampled softmax (Jean et al. 2015), over the batch's words and some drawn by Zipf's law.
   * Dividing each by its chance of being among them gives it the full softmax's optimum.
   */
  loss({ states, targets, noise }: Predictions, _: unknown, batch: BatchFacts): tf.Tensor {
    const all = targets.flat();
    const { samples } = this.settings;
    const scale = Math.log(this.#shares.length + 1);
    const drawn = range(samples).map(() => Math.floor(Math.exp(noise!.uniform() * scale)) - 1);
    const candidates = [...new Set([...all, ...drawn])];
    const logChances = candidates.map((id) => {
      const zipf = Math.log((id + 2) / (id + 1)) / scale;
      const missed = all.length / 2 * Math.log1p(-this.#shares[id]) + samples * Math.log1p(-zipf);
      return Math.log(-Math.expm1(missed));
    });
    const [table, bias] = [this.#table, this.#bias].map((p) =>
      gather(p.value, indices(candidates))
    );
    const logits = affine(states, tf.transpose(table), tf.sub(tf.reshape(bias, [-1]), logChances));
    const column = new Map(candidates.map((id, k) => [id, k]));
    const total = crossEntropy(logits, all.map((id) => column.get(id)!));
    return tf.div(total, 2 * (batch.words + batch.sentences));
  }

  /** Exact, by the softmax over the whole vocabulary. */
  decode({ states, targets }: Predictions): number[] {
    const table = tf.transpose(this.#table.value);
    const bias = tf.reshape(this.#bias.value, [-1]);
    return tf.split(states, targets.map(({ length }) => length)).map((own, s) =>
      tf.tidy(() => crossEntropy(affine(own, table, bias), targets[s]).dataSync()[0] / 2)
    );
  }
}

export const languageModel: Blueprint<number, LanguageModelSettings, Inventory> = {
  settings: LanguageModelSettings,
  inventory: Inventory,
  build: (settings, inventory, _, parameters) => new LanguageModel(settings, inventory, parameters),
};

export const code: PretrainedCode = {
  blueprint: languageModel,
  inventory: outputWords,
  endMarks: 1,
  report: (counts) => ({
    rule: "held-out sentences, end marks counted, mean of both directions",
    scores: scoresOf(counts, "loss", "perplexity"),
    counts,
  }),
};
