/** Trained parsers as users hold them: text or words in, trees out. */
import type { Task } from "../corpora/catalogue.ts";
import type { TreeOf } from "../corpora/corpus.ts";
import type { Ranked } from "../decode/k_best.ts";
import type { Calibration } from "../evaluate/calibration.ts";
import type { Language, Provenance } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import { withoutAnnotation } from "../treebank/annotation.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import { checkWords } from "../treebank/sentence.ts";
import type { Input } from "./analyser.ts";
import { inLanguage, type Opened, type OpenModel } from "./model.ts";
import { splitterOf } from "./splitter.ts";

type Words = readonly string[];

export interface ParseOptions {
  /**
   * Such as "en" or "fr". It picks one of a joint model's languages, or for a model of your own
   * files the rules by which text is split. A language that the model does not have is refused.
   */
  readonly language?: string;
  /** Give each phrase or arc a `confidence`. It takes longer. */
  readonly confidence?: boolean;
  /** For a dependency parser: of a sentence given as a tree, keep no tags, features or lemmas. */
  readonly predictAll?: boolean;
}

interface ParserOf<T extends Task, Sentence> extends Disposable {
  readonly task: T;
  /** The run and the corpus that it came from, and that corpus's licence. */
  readonly training: Provenance;
  /** A joint model's languages: each one's treebank, code, name and calibration. */
  readonly languages?: readonly Language[];
  /** Its temperature, and how far its confidences could be trusted. An ensemble has none. */
  readonly calibration?: Calibration;
  /**
   * A tree for each sentence, in order; with no words, an empty one. Running text is split first,
   * and each of its words has a `start` and an `end` in it.
   */
  parse(input: string | readonly Sentence[], options?: ParseOptions): TreeOf[T][];
  /** For each sentence its k best trees, best first; fewer, if it has no more. */
  kBest(
    input: string | readonly Sentence[],
    k: number,
    options?: Omit<ParseOptions, "confidence">,
  ): Ranked<TreeOf[T]>[][];
  /**
   * Like `kBest`, but each tree attaches some word otherwise than every better one. Labels and
   * punctuation make no new reading, and a plain sentence may have fewer than k.
   */
  readings(
    input: string | readonly Sentence[],
    k: number,
    options?: Omit<ParseOptions, "confidence">,
  ): Ranked<TreeOf[T]>[][];
}

/** Its trees are rooted in TOP. */
export type ConstituencyParser = ParserOf<"constituency", Words>;
/**
 * Of a sentence given as a tree only the forms are read. HEAD, DEPREL and, if the model has a
 * tagger or an annotator, UPOS are replaced; other columns that the model predicts are filled where they are empty.
 */
export type DependencyParser = ParserOf<"dependency", Words | DependencyTree>;
export type Parser = ConstituencyParser | DependencyParser;

export function checkedK(k: number): number {
  return validate(z.int().min(1).max(1000), k, "the number of best trees");
}

export function treesOf<T extends Task>(
  { analyser, calibration }: Opened<T>,
  inputs: readonly Input[],
  confidence = false,
): TreeOf[T][] {
  if (!confidence) return analyser.best(inputs);
  if (calibration) {
    const { temperature, softening } = calibration;
    return analyser.confident(inputs, [temperature], softening).flat(1) as TreeOf[T][];
  }
  throw new ParselabError("confidence needs a single model with a temperature; see `calibrate`");
}

export function parserOf<T extends Task>(model: OpenModel<T>): ParserOf<T, Words | DependencyTree> {
  const { task } = model.about;
  const common = task === "dependency" ? ["language", "predictAll"] : ["language"];
  const inputsOf = (input: unknown, { language, predictAll }: ParseOptions): Input[] => {
    if (typeof input !== "string" && !Array.isArray(input)) {
      throw new ParselabError("parse takes a text, or a list of lists of words");
    }
    const inputOf = (tree: DependencyTree): Input => (
      { words: formsOf(tree), tree: predictAll ? withoutAnnotation(tree) : tree }
    );
    const inputs = typeof input === "string"
      ? splitterOf(inLanguage(model, language), language).split(input)
      : input.map((one): Input => one?.words ? inputOf(one) : { words: one });
    inputs.forEach(({ words }, i) => checkWords(words, `the sentence at index ${i}`));
    return inputs;
  };
  const ranked =
    (method: "kBest" | "readings") =>
    (input: unknown, k: number, options: ParseOptions = {}): Ranked<TreeOf[T]>[][] => {
      checkOptions(method, options, common);
      const { analyser } = inLanguage(model, options.language);
      return analyser[method](inputsOf(input, options), checkedK(k));
    };
  return {
    ...model.about,
    parse(input, options = {}): TreeOf[T][] {
      checkOptions("parse", options, [...common, "confidence"]);
      return treesOf(
        inLanguage(model, options.language),
        inputsOf(input, options),
        options.confidence,
      );
    },
    kBest: ranked("kBest"),
    readings: ranked("readings"),
    [Symbol.dispose]: () => model[Symbol.dispose](),
  };
}
