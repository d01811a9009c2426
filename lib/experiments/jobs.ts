/** What differs between the two parsers in a run: the examples, and how they are scored. */
import { spanParser } from "../constituency/span_parser.ts";
import { type Split, SPLITS, type Task } from "../corpora/catalogue.ts";
import { type Corpus, loadCorpus, type TreeOf } from "../corpora/corpus.ts";
import { graphParser } from "../dependency/graph_parser.ts";
import { scoreAttachments, scoresByArcLength } from "../evaluate/attachments.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { Random } from "../support/random.ts";
import { type Architecture, type Example, Network } from "../train/model.ts";
import { lossCalled } from "../train/losses.ts";
import type { Training } from "../train/loop.ts";
import { type Arc, formsOf, withArcs } from "../treebank/dependency.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import type { Run } from "./spec.ts";
import type { Watch } from "./stage.ts";
import { tagCorpus, type Tagging } from "./tagging.ts";

export interface Job<Analysis = unknown> {
  readonly architecture: Architecture<Analysis>;
  readonly examples: Corpus<Example<Analysis>>;
  /** The score that picks the best model. */
  readonly metric: "f1" | "las";
  score(split: Split, predicted: Analysis[]): Evaluation;
  readonly tagging?: Tagging;
}

function bySplit<T>(make: (split: Split) => T[]): Corpus<T> {
  return Object.fromEntries(SPLITS.map((split) => [split, make(split)])) as Corpus<T>;
}

/** Reads a run's corpus, and tags it if the run needs that. */
export async function prepareJob(run: Run, watch: Watch): Promise<Job> {
  const { spec } = run;
  const read = async <T extends Task>(task: T): Promise<Corpus<TreeOf[T]>> => {
    const corpus = await loadCorpus(task, spec.corpus);
    // The sample keeps its order, since the tagger's folds are contiguous.
    const kept = new Set(new Random("sample").shuffled(corpus.train).slice(0, spec.trainSentences));
    return { ...corpus, train: corpus.train.filter((tree) => kept.has(tree)) };
  };
  if (spec.task === "constituency") {
    const corpus = await read(spec.task);
    const job: Job<Phrase> = {
      architecture: spanParser,
      examples: bySplit((split) => corpus[split].map((gold) => ({ words: wordsOf(gold), gold }))),
      metric: "f1",
      score(split, predicted): Evaluation {
        const { rule, scores, counts } = scoreBrackets(corpus[split], predicted, spec.scoring);
        return { rule, scores, counts };
      },
    };
    return job;
  }
  const corpus = await read(spec.task);
  const tagging = spec.tagger ? await tagCorpus(run, spec.tagger, corpus, watch) : undefined;
  const job: Job<Arc[]> = {
    architecture: graphParser,
    examples: bySplit((split) =>
      corpus[split].map((tree, i) => ({
        words: formsOf(tree),
        tags: tagging?.tags[split][i],
        gold: tree.words.map(({ head, deprel }) => ({ head: head!, label: deprel })),
      }))
    ),
    metric: "las",
    score(split, predicted): Evaluation {
      const trees = corpus[split].map((tree, i) => withArcs(tree, predicted[i]));
      const byArcLength = scoresByArcLength(corpus[split], trees, spec.scoring);
      return { ...scoreAttachments(corpus[split], trees, spec.scoring), byArcLength };
    },
    tagging,
  };
  return job;
}

/** A fresh network for a job, which the caller disposes of, and all that trains it. */
export async function newTraining({ spec }: Run, job: Job): Promise<Training<unknown>> {
  const { words, parser: settings, seed } = spec, examples = job.examples.train;
  const network = await Network.create(job.architecture, { words, settings, seed }, examples);
  const loss = spec.loss === undefined ? undefined : lossCalled(spec.loss);
  return { network, examples, settings: spec.training, seed, loss };
}
