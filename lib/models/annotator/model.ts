/** One BiLSTM under a head for each column that the treebank fills, as in Straka (2018). */
import { add, crossEntropy, gather, indices } from "../../engine/ops.ts";
import type { Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, Model } from "../../network/model.ts";
import { layoutOf } from "../../network/representation.ts";
import { biLstm } from "../../nn/bilstm.ts";
import { dropout, linear } from "../../nn/layers.ts";
import type { Layout } from "../../nn/layout.ts";
import { range } from "../../support/arrays.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, numbering } from "../../support/vocabulary.ts";
import { type Annotation, ANNOTATIONS, type Column } from "../../treebank/annotation.ts";
import { AnnotatorSettings } from "./entry.ts";
import { applyScript, scriptFor } from "./scripts.ts";

/** Each head's classes. */
const Classes = z.partialRecord(z.enum(ANNOTATIONS), z.array(z.string()));
type Classes = z.infer<typeof Classes>;

interface States {
  readonly layout: Layout;
  readonly forms: readonly string[];
  /** [words, 2 × hidden + the words' width] */
  readonly states: tf.Tensor;
}

const columnsOf = (all: readonly Classes[]): Column[] =>
  ANNOTATIONS.filter((column) => all.some((one) => one[column]));

/** The words that have a value in a column, by their places among all the words, and their classes. */
function classesOf(
  column: Column,
  gold: readonly Annotation[],
  forms: readonly string[],
): { places: number[]; classes: string[] } {
  const values = gold.flatMap((annotation) =>
    annotation[column] ?? range(lengthOf(annotation)).map(() => undefined)
  );
  const places = [...values.keys()].filter((i) => values[i] !== undefined);
  return { places, classes: places.map((i) => HEADS[column].classOf(values[i]!, forms[i])) };
}

/** A sentence has a column for all its words or for none, and has at least one column. */
const lengthOf = (annotation: Annotation): number => Object.values(annotation)[0].length;

interface Classifier {
  loss(scores: States, gold: readonly Annotation[]): tf.Tensor;
  /** For each word, the value of the best class that fits it. */
  values(scores: States): string[];
}

function classifier(
  column: Column,
  names: string[],
  parameters: Parameters,
  width: number,
): Classifier {
  const ids = numbering(names);
  const readers = names.map(HEADS[column].reader);
  const output = linear(parameters, width, names.length);
  const bestValue = (logits: Float32Array, form: string): string => {
    let best = { logit: -Infinity, value: HEADS[column].otherwise(form) };
    for (let id = 0; id < logits.length; id++) {
      const value = logits[id] > best.logit ? readers[id](form) : undefined;
      if (value !== undefined) best = { logit: logits[id], value };
    }
    return best.value;
  };
  return {
    loss({ states, forms }, gold): tf.Tensor {
      const { places, classes } = classesOf(column, gold, forms);
      const own = places.length < forms.length ? gather(states, indices(places)) : states;
      return crossEntropy(output(own), classes.map((name) => ids.get(name)!));
    },
    values({ states, forms }): string[] {
      const logits = output(states).dataSync() as Float32Array; // [words, classes]
      const n = names.length;
      return forms.map((form, i) => bestValue(logits.subarray(i * n, (i + 1) * n), form));
    },
  };
}

export const annotator: Architecture<Annotation, AnnotatorSettings, Classes> = {
  settings: AnnotatorSettings,
  inventory: Classes,
  fit(gold, sentences): Classes {
    const forms = sentences.flatMap(({ words }) => words);
    return Object.fromEntries(
      columnsOf(gold).map((column) => [column, distinct(classesOf(column, gold, forms).classes)]),
    );
  },
  extend(known, found): Classes {
    const grown = columnsOf([found]).map((
      name,
    ) => [name, extended(known[name] ?? [], found[name]!)]);
    return { ...known, ...Object.fromEntries(grown) };
  },
  build(settings, classes, words, parameters): Model<Annotation, States> {
    const encode = biLstm(parameters.scope("lstm"), words.width, settings);
    const width = 2 * settings.hidden + words.width;
    const heads = new Map(
      columnsOf([classes]).map((column) => [
        column,
        classifier(column, classes[column]!, parameters.scope(column), width),
      ]),
    );
    return {
      score(sentences, noise): States {
        const layout = layoutOf(sentences);
        const x = dropout(words.embed(sentences, noise), settings.dropout, noise);
        // The heads see a word's own vector too, since its ending says most about its lemma.
        const both = tf.concat([encode(x, layout, noise).at(-1)!, x], 1);
        const forms = sentences.flatMap(({ words }) => words);
        return { layout, forms, states: gather(both, indices(layout.innerRows())) };
      },
      loss(scores, gold, batch): tf.Tensor {
        const losses = columnsOf(gold).map((column) => heads.get(column)!.loss(scores, gold));
        return tf.mul(losses.reduce((a, b) => add(a, b)), 1 / batch.words);
      },
      decode(scores): Annotation[] {
        const { layout } = scores;
        const annotations: Annotation[] = layout.lengths.map(() => ({}));
        for (const [column, head] of heads) {
          for (const [s, values] of layout.splitInner(head.values(scores)).entries()) {
            annotations[s][column] = values;
          }
        }
        return annotations;
      },
    };
  },
};

/** A head chooses one class for each word, and fills one column. */
interface Head {
  /** The class of a word that has this value. */
  classOf(value: string, form: string): string;
  /** The value that a class gives a word, if it can be that word's. */
  reader(name: string): (form: string) => string | undefined;
  /** The value of a word that no class fits. */
  otherwise(form: string): string;
}

const VALUES: Head = {
  classOf: (value) => value,
  reader: (name) => () => name,
  otherwise: () => "_",
};

const SCRIPTS: Head = {
  classOf: (lemma, form) => JSON.stringify(scriptFor(form, lemma)),
  reader(name): ReturnType<Head["reader"]> {
    const script = JSON.parse(name);
    return (form) => applyScript(script, form);
  },
  otherwise: (form) => form,
};

/** A word's features are one class together, so no set is given that the treebank never has. */
const HEADS: Record<Column, Head> = {
  upos: VALUES,
  xpos: VALUES,
  feats: VALUES,
  lemma: SCRIPTS,
};
