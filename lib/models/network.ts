/** Joins a model to its words and its weights. */
import { type Origin, Parameters } from "../engine/parameters.ts";
import type { Description, WordsSpec } from "../network/description.ts";
import {
  allTargets,
  type Architecture,
  type Blueprint,
  type Example,
  inputOf,
  type Model,
} from "../network/model.ts";
import { predictWith } from "../network/predict.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { prefixed } from "../support/safetensors.ts";
import { validate } from "../support/schema.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { buildWords, fitWords } from "../words/build.ts";

/** A model with its weights, which it holds until it is disposed of. */
export class Network<Analysis> implements Disposable {
  readonly parameters: Parameters;
  readonly model: Model<Analysis>;

  constructor(
    architecture: Blueprint<Analysis>,
    readonly description: Description,
    origin: Origin,
  ) {
    const weights = new Map(origin.weights);
    const parameters = new Parameters({ ...origin, weights });
    this.parameters = parameters;
    try {
      this.model = architecture.build(
        validate(architecture.settings, description.settings, "the model's settings"),
        validate(architecture.inventory, description.inventory, "the model's labels"),
        buildWords(description.words, description.vocabularies, parameters.scope("words")),
        parameters,
      );
    } catch (error) {
      parameters.dispose();
      throw error;
    } finally {
      weights.clear(); // TensorFlow has its own copy.
    }
  }

  /** An untrained network, with the vocabularies and labels of `examples`. */
  static async create<Analysis>(
    architecture: Architecture<Analysis>,
    { words, settings, seed }: { words: WordsSpec[]; settings: unknown; seed: number },
    examples: readonly Example<Analysis>[],
  ): Promise<Network<Analysis>> {
    const sentences = examples.map(inputOf);
    const { state: vocabularies, weights } = await fitWords(words, sentences);
    const inventory = architecture.fit(...allTargets(examples));
    const origin = { seed, weights: prefixed("words", weights) };
    return new Network(architecture, { words, vocabularies, settings, inventory }, origin);
  }

  /** The analysis of each sentence, in the order given. None may be empty. */
  predict(sentences: readonly Sentence[], budget?: number): Analysis[] {
    return predictWith((inputs) => this.model.decode(this.model.score(inputs)), sentences, budget);
  }

  [Symbol.dispose](): void {
    this.parameters.dispose();
  }
}

export function openNetwork<T>(blueprint: Blueprint<T>, stored: StoredNetwork): Network<T> {
  return new Network(blueprint, stored.description, { weights: stored.weights });
}
