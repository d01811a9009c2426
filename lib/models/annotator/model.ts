/** A head for each column that the treebank fills, over the parser's encoder (Straka 2018). */
import { add, crossEntropy, gather, indices, relu } from "../../engine/ops.ts";
import type { Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { BatchFacts, Blueprint, Model } from "../../network/model.ts";
import { layoutOf, type WordRepresentation } from "../../network/representation.ts";
import { type BiLstm, biLstm } from "../../nn/bilstm.ts";
import { dropout, type Layer, linear } from "../../nn/layers.ts";
import type { Layout } from "../../nn/layout.ts";
import { joined } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { count, z } from "../../support/schema.ts";
import { numbering } from "../../support/vocabulary.ts";
import { type Annotation, ANNOTATIONS, type Column } from "../../treebank/annotation.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { agreeing, type Relations, TAG_COLUMNS, Tags } from "./agreement.ts";
import { AnnotatorSettings } from "./entry.ts";
import { Lemmas, Lemmatiser } from "./lemmas.ts";

export const Inventory = z.object({
  ...Tags.shape,
  ...Lemmas.shape,
  /** The width of the parser's states. Without it, the annotator reads only its own words. */
  encoded: count.optional(),
  /** The columns that it learned too badly, and has no heads for. */
  withheld: z.array(z.enum(ANNOTATIONS)).optional(),
});
export type Inventory = z.infer<typeof Inventory>;

export function columnsGiven(inventory: Inventory): Column[] {
  return ANNOTATIONS.filter((column) => inventory[column]);
}

/** `_` is a word's features, or its XPOS, where it has none. In the other columns it is a gap. */
export function isMissing(column: Column, value: string, form: string): boolean {
  return value === "_" && (column === "upos" || column === "lemma" && form !== "_");
}

interface States {
  readonly layout: Layout;
  readonly forms: readonly string[];
  /** Of a word, by its place among all. */
  relationsOf(word: number): Relations;
  /** [words, the heads' width] */
  readonly states: tf.Tensor;
}

/** The states that were kept with sentences, as a parser's encoder gives them: [rows, width]. */
function keptStates(sentences: readonly Sentence[], rows: number, width: number): tf.Tensor {
  const values = new Float32Array(rows * width);
  let next = 0;
  for (const { parsed } of sentences) {
    values.set(parsed!.states, next);
    next += parsed!.states.length;
  }
  return tf.tensor(values, [rows, width]);
}

export class Annotator implements Model<Annotation, States> {
  readonly #narrow?: Layer;
  readonly #encode: BiLstm;
  readonly #heads: Map<Column, { output: Layer; ids: Map<string, number> }>;
  readonly #agree: ReturnType<typeof agreeing>;
  readonly #lemmatiser: Lemmatiser;

  constructor(
    private readonly settings: AnnotatorSettings,
    readonly inventory: Inventory,
    private readonly words: WordRepresentation,
    parameters: Parameters,
  ) {
    const { encoded } = inventory;
    const { hidden, layers, narrow = 2 * hidden } = settings;
    if (encoded) this.#narrow = linear(parameters.scope("narrow"), encoded, narrow);
    const width = words.width + (encoded ? narrow : 0);
    this.#encode = biLstm(parameters.scope("lstm"), width, settings);
    const read = width + (layers > 0 ? 2 * hidden : 0);
    this.#heads = new Map(ANNOTATIONS.flatMap((column) => {
      const classes = inventory[column];
      if (!classes) return [];
      const output = linear(parameters.scope(column), read, classes.length);
      return [[column, { output, ids: numbering(classes) }]];
    }));
    this.#agree = agreeing(inventory);
    this.#lemmatiser = new Lemmatiser(inventory);
  }

  score(sentences: readonly Sentence[], noise?: Random): States {
    const { encoded } = this.inventory;
    const kept = encoded ? [keptStates(sentences, layoutOf(sentences).rows, encoded)] : [];
    const relations = sentences.flatMap(({ parsed }) => parsed?.relations ?? []);
    const relationsOf = (word: number): Relations => [[relations[word], 0]];
    return { ...this.over(kept, sentences, noise), relationsOf };
  }

  /** @param encoded the parser's states for these sentences, each [rows, its width] */
  over(
    encoded: readonly tf.Tensor[],
    sentences: readonly Sentence[],
    noise?: Random,
  ): Omit<States, "relationsOf"> {
    const layout = layoutOf(sentences);
    const drop = (x: tf.Tensor): tf.Tensor => dropout(x, this.settings.dropout, noise);
    const own = this.words.embed(sentences, noise);
    const read = this.#narrow && relu(this.#narrow(drop(tf.concat([...encoded], 1))));
    const x = drop(read ? tf.concat([own, read], 1) : own);
    // The heads see a word's own vector too, since its ending says most about its lemma.
    const both = tf.concat([...this.#encode(x, layout, noise).slice(-1), x], 1);
    const forms = joined(sentences.map(({ words }) => words));
    return { layout, forms, states: gather(both, indices(layout.innerRows())) };
  }

  /** A value that is missing, from a word or from its whole sentence, is left out. */
  loss(
    { layout, forms, states }: States,
    gold: readonly Annotation[],
    batch: BatchFacts,
  ): tf.Tensor {
    const losses = [...this.#heads].flatMap(([column, { output, ids }]) => {
      const values = gold.flatMap((all, s) => all[column] ?? Array(layout.wordCounts[s]).fill(""));
      const places = [...values.keys()]
        .filter((i) => values[i] !== "" && !isMissing(column, values[i], forms[i]));
      if (places.length === 0) return [];
      const classes = places.map((i) =>
        column === "lemma" ? this.#lemmatiser.classOf(forms[i], values[i]) : ids.get(values[i])!
      );
      const own = places.length < forms.length ? gather(states, indices(places)) : states;
      return crossEntropy(output(own), classes);
    });
    return tf.mul(losses.reduce((a, b) => add(a, b), tf.mul(tf.sum(states), 0)), 1 / batch.words);
  }

  decode(scores: States): Annotation[] {
    return this.withRelations(scores).annotations;
  }

  /** Each sentence's annotation, and the relation of every word that agrees with it. */
  withRelations(
    { layout, forms, relationsOf, states }: States,
  ): { annotations: Annotation[]; relations: string[] } {
    const { inventory } = this;
    const rowsOf = (column: Column): (word: number) => Float32Array => {
      const scores = this.#heads.get(column)!.output(states).dataSync<"float32">();
      const { length } = inventory[column]!;
      return (word) => scores.subarray(word * length, (word + 1) * length);
    };
    const columns = TAG_COLUMNS.filter((column) => inventory[column]);
    const rows = columns.map(rowsOf);
    const chosen = forms.map((_, i) => this.#agree(rows.map((row) => row(i)), relationsOf(i)));
    const all: Annotation = Object.fromEntries(
      columns.map((
        column,
        c,
      ) => [column, chosen.map(({ classes }) => inventory[column]![classes[c]])]),
    );
    const given = columnsGiven(inventory);
    if (given.includes("lemma")) {
      const row = rowsOf("lemma");
      // UD gives a word that was typed in pieces one lemma, on the first.
      const isPiece = (i: number): boolean =>
        chosen[i].relation === "goeswith" && Boolean(inventory.relations);
      all.lemma = forms.map((form, i) =>
        isPiece(i)
          ? "_"
          : this.#lemmatiser.lemmaOf(form, all.upos?.[i] ?? "_", row(i), all.feats?.[i])
      );
    }
    const cut = given.map((column) => layout.splitInner(all[column]!));
    const annotations = layout.lengths.map((_, s) =>
      Object.fromEntries(given.map((column, c) => [column, cut[c][s]]))
    );
    return { annotations, relations: chosen.map(({ relation }) => relation) };
  }
}

export const annotator: Blueprint<Annotation, AnnotatorSettings, Inventory> = {
  settings: AnnotatorSettings,
  inventory: Inventory,
  build: (...parts) => new Annotator(...parts),
};
