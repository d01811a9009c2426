/** A run's examples and their scoring, which follow from its task and not from its architecture. */
import { catalogueEntry, type Split, type Task } from "../corpora/catalogue.ts";
import {
  bySplit,
  type Corpus,
  loadCorpus,
  noteLeftOut,
  readCorpus,
  type TreeOf,
} from "../corpora/corpus.ts";
import { type Filtered, LEAST_WORDS, longOnes } from "../corpora/held_out.ts";
import { scoresByArcLength } from "../evaluate/attachments.ts";
import { type AnyTree, wordsIn } from "../evaluate/calibration.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import type { Example } from "../network/model.ts";
import { cut } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { fixedSample } from "../support/random.ts";
import { type Tagging, tagsBy } from "../train/jackknife.ts";
import type { Watch } from "../train/progress.ts";
import { type Arc, type DependencyTree, formsOf, withArcs } from "../treebank/dependency.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import { baseModel, noteNewLabels } from "./base.ts";
import type { Run } from "./identify.ts";
import { bracketEvaluation, type JointSettings, type TreebankShare, treebanksIn } from "./joint.ts";
import { trainPartOf } from "./parts.ts";
import type { RunRecord } from "./record.ts";
import { ruleOf, scoreTrees } from "./scoring.ts";
import type { RunSpec } from "./spec.ts";
import { mixed, taughtTrees } from "./teacher.ts";

export interface Dataset<Analysis = unknown> {
  readonly examples: Corpus<Example<Analysis>>;
  /** The score that picks the best model. */
  readonly metric: "f1" | "las";
  score(split: Split, predicted: Analysis[]): Evaluation;
  /** What a record says of a split beyond its scores. */
  detail?(split: Split, predicted: Analysis[]): Partial<Evaluation>;
  readonly tagging?: Tagging;
  readonly leftOut: RunRecord["leftOut"];
  /** Of a joint run. */
  readonly exponent?: number;
  readonly treebanks?: Omit<TreebankShare, "parameters">[];
}

/** All of it that a training reads. */
export type Examples = Pick<Dataset, "examples" | "treebanks" | "exponent">;

/** The trees that a run of one treebank trains and is scored on. */
export async function corpusOf<T extends Task>(
  task: T,
  spec: RunSpec,
  tell?: (note: string) => void,
): Promise<Filtered<TreeOf[T]>> {
  const functionTags = spec.task === "constituency" ? spec.functionTags : undefined;
  const { corpus, leftOut } = await readCorpus(task, spec.corpus, functionTags, tell);
  if (leftOut > 0 && longOnes(corpus.train.map(wordsIn)).length === 0) {
    throw new ParselabError(
      `${leftOut} training sentence(s) are also in dev or test, which leaves none of ` +
        `${LEAST_WORDS} words or more to learn from; give dev and test sentences of their own`,
    );
  }
  // The sample keeps its order, since the tagger's folds are contiguous.
  return { corpus: { ...corpus, train: fixedSample(corpus.train, spec.trainSentences) }, leftOut };
}

/** The same, with what the user should know before anything trains. */
async function announced<T extends Task>(task: T, spec: RunSpec): Promise<Filtered<TreeOf[T]>> {
  const read = await corpusOf(task, spec);
  noteLeftOut(read.leftOut, "training");
  noteNewLabels(spec, read.corpus.train);
  return read;
}

function phraseExample(gold: Phrase): Example<Phrase> {
  return { words: wordsOf(gold), gold };
}

function arcExample(tree: DependencyTree, tags?: string[]): Example<Arc[]> {
  const gold = tree.words.map(({ head, deprel }) => ({ head: head!, label: deprel }));
  return { words: formsOf(tree), tags, gold };
}

/** Reads a run's corpus, and tags it if the run needs that. */
export async function prepareDataset(run: Run, watch: Watch): Promise<Dataset> {
  const { spec } = run;
  if (spec.task === "constituency") {
    if (spec.joint) return await jointDataset(spec, spec.joint);
    const { corpus, leftOut } = await announced(spec.task, spec);
    const examples = bySplit((split) => corpus[split].map(phraseExample));
    const heldOut = [...corpus.dev, ...corpus.test].map(wordsOf);
    const { taught, leftOut: text } = await taughtTrees<"constituency">(run, heldOut, watch);
    const taughtExamples = taught.map((trees) => trees.map(phraseExample));
    const dataset: Dataset<Phrase> = {
      examples: { ...examples, train: mixed(run, examples.train, taughtExamples) },
      leftOut: { train: leftOut, text },
      metric: "f1",
      score: (split, predicted) => scoreTrees(corpus[split], predicted, ruleOf(spec)),
    };
    return dataset;
  }
  const { corpus, leftOut } = await announced(spec.task, spec);
  const tagging = spec.tagger
    ? await trainPartOf(run, "tagger", spec.tagger, corpus, watch, { base: await baseModel(spec) })
    : undefined;
  const treesOf = (split: Split, predicted: Arc[][]): DependencyTree[] =>
    corpus[split].map((tree, i) => withArcs(tree, predicted[i]));
  const examples = bySplit((split) =>
    corpus[split].map((tree, i) => arcExample(tree, tagging?.tags[split][i]))
  );
  const heldOut = [...corpus.dev, ...corpus.test].map(formsOf);
  const { taught, leftOut: text } = await taughtTrees<"dependency">(run, heldOut, watch);
  const taughtWords = taught.map(([tree]) => formsOf(tree));
  const taughtTags = tagging && spec.distil && tagsBy(tagging.network, taughtWords);
  const taughtExamples = taught.map((trees, i) =>
    trees.map((tree) => arcExample(tree, taughtTags?.[i]))
  );
  const dataset: Dataset<Arc[]> = {
    examples: { ...examples, train: mixed(run, examples.train, taughtExamples) },
    leftOut: { train: leftOut, text },
    metric: "las",
    score: (split, arcs) => scoreTrees(corpus[split], treesOf(split, arcs), ruleOf(spec)),
    detail: (split, arcs) => (
      { byArcLength: scoresByArcLength(corpus[split], treesOf(split, arcs), spec.scoring) }
    ),
    tagging,
  };
  return dataset;
}

/** Each treebank is scored by its own rule. */
async function jointDataset(spec: RunSpec, joint: JointSettings): Promise<Dataset<Phrase>> {
  const longest = joint.longest ?? Infinity;
  const parts = await Array.fromAsync(treebanksIn(spec.corpus as string), async (treebank) => {
    const corpus = await loadCorpus("constituency", treebank);
    const most = {
      train: Math.min(
        Math.ceil(joint.share * corpus.train.length),
        spec.trainSentences ?? Infinity,
      ),
      dev: joint.devSentences,
      test: joint.testSentences,
    };
    const examples = bySplit((split): Example<Phrase>[] => {
      const short = corpus[split].map((gold) => ({ words: wordsOf(gold), treebank, gold }))
        .filter(({ words }) => words.length <= longest);
      if (short.length > 0) return fixedSample(short, most[split] ?? undefined);
      throw new ParselabError(`${treebank} has no ${split} sentence of ${longest} words or fewer`);
    });
    return { treebank, examples, rule: catalogueEntry(treebank).scoring! };
  });
  return {
    examples: bySplit((split) => parts.flatMap(({ examples }) => examples[split])),
    leftOut: { train: 0 },
    exponent: joint.exponent,
    metric: "f1",
    score(split: Split, predicted): Evaluation {
      const golds = parts.map(({ examples }) => examples[split].map(({ gold }) => gold));
      const each = cut(predicted, golds.map(({ length }) => length)).map((trees, t) =>
        scoreTrees(golds[t], trees, { brackets: parts[t].rule })
      );
      const columns = Object.keys(each[0].counts)
        .map((name) => [name, each.flatMap(({ counts }) => counts[name])]);
      const rules = new Set(each.map(({ rule }) => rule));
      return bracketEvaluation([...rules].join("; "), Object.fromEntries(columns));
    },
    treebanks: parts.map(({ treebank, rule, examples: { train, dev, test } }) => ({
      corpus: treebank,
      rule,
      sentences: { train: train.length, dev: dev.length, test: test.length },
    })),
  };
}

/** A run's examples with nothing trained for them: gold tags stand for predicted, and no teacher parses. */
export async function trialExamples(spec: RunSpec): Promise<Examples> {
  if (spec.task === "constituency" && spec.joint) return await jointDataset(spec, spec.joint);
  const { corpus } = await corpusOf(spec.task, spec, () => {});
  const tagsOf = ({ words }: DependencyTree): string[] | undefined =>
    "tagger" in spec && spec.tagger ? words.map(({ upos }) => upos) : undefined;
  const exampleOf = (tree: AnyTree): Example<unknown> =>
    "words" in tree ? arcExample(tree, tagsOf(tree)) : phraseExample(tree);
  return { examples: bySplit((split) => corpus[split].map(exampleOf)) };
}
