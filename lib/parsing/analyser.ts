/** Every trained parser behind one interface: checked sentences in, users' trees out. */
import type { Ranked } from "../decode/k_best.ts";
import type { Decoding, Given } from "../network/model.ts";
import { predictWith } from "../network/predict.ts";
import { ParselabError } from "../support/errors.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import type { Place, Sentence, Tokens } from "../treebank/sentence.ts";

export interface Input {
  readonly words: readonly string[];
  readonly places?: readonly Place[];
  /** The sentence as its CoNLL file has it. */
  readonly tree?: DependencyTree;
  readonly multiwords?: Tokens["multiwords"];
  readonly given?: Given;
}

/** Each method answers for every sentence, in order. */
export interface Analyser<Tree> {
  best(inputs: readonly Input[]): Tree[];
  /** The best tree with its confidences, once for each temperature. */
  confident(
    inputs: readonly Input[],
    temperatures: readonly number[],
    softening?: number,
  ): Tree[][];
  kBest(inputs: readonly Input[], k: number): Ranked<Tree>[][];
  readings(inputs: readonly Input[], k: number): Ranked<Tree>[][];
}

/** What a task's parsers share, whatever their architecture: the way in and the way out. */
export interface TaskSteps<Analysis, Tree, Prepared extends Sentence = Sentence> {
  /** What the model reads: the words, and any tags. */
  prepare(inputs: readonly Input[]): readonly Prepared[];
  /** The analysis of no words. */
  readonly empty: Analysis;
  finish(analysis: Analysis, input: Input, sentence: Prepared, index: number): Tree;
}

/** `predictWith` for the sentences that have words. The rest get `empty`. */
export function predictAll<T>(
  analyse: (sentences: Sentence[], members: number[]) => T[],
  sentences: readonly Sentence[],
  empty: T,
): T[] {
  const filled = [...sentences.keys()].filter((i) => sentences[i].words.length > 0);
  const predicted = predictWith(
    (some, members) => analyse(some, members.map((k) => filled[k])),
    filled.map((i) => sentences[i]),
  );
  const results = sentences.map(() => empty);
  for (const [k, i] of filled.entries()) results[i] = predicted[k];
  return results;
}

function refuseBrackets(inputs: readonly Input[]): void {
  if (!inputs.some(({ given }) => given?.brackets?.length)) return;
  throw new ParselabError("given brackets go with the best tree alone, not confidences or k-best");
}

export function analyserOf<Analysis, Tree>(
  decoding: Decoding<Analysis>,
  { prepare, empty, finish }: TaskSteps<Analysis, Tree>,
): Analyser<Tree> {
  const ranked = (
    inputs: readonly Input[],
    analyse: (some: Sentence[]) => Ranked<Analysis>[][],
  ): Ranked<Tree>[][] => {
    refuseBrackets(inputs);
    const sentences = prepare(inputs);
    return predictAll(analyse, sentences, [{ tree: empty, score: 0 }]).map((list, i) =>
      list.map(({ tree, score }) => ({ tree: finish(tree, inputs[i], sentences[i], i), score }))
    );
  };
  return {
    best(inputs): Tree[] {
      const sentences = prepare(inputs);
      const analyse = (some: Sentence[], members: number[]): Analysis[] =>
        decoding.best(decoding.score(some), members.map((i) => inputs[i].given));
      return predictAll(analyse, sentences, empty)
        .map((analysis, i) => finish(analysis, inputs[i], sentences[i], i));
    },
    confident(inputs, temperatures, softening = 1): Tree[][] {
      refuseBrackets(inputs);
      const sentences = prepare(inputs);
      const analyse = (some: Sentence[]): Analysis[][] =>
        decoding.confident(decoding.score(some), temperatures, softening);
      return predictAll(analyse, sentences, temperatures.map(() => empty))
        .map((all, i) => all.map((analysis) => finish(analysis, inputs[i], sentences[i], i)));
    },
    kBest: (inputs, k) => ranked(inputs, (some) => decoding.kBest(decoding.score(some), k)),
    readings: (inputs, k) =>
      ranked(inputs, (some) => decoding.readings(decoding.score(some), k, some)),
  };
}
