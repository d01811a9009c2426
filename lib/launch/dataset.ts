/** A run's examples and their scoring, which follow from its task and not from its architecture. */
import type { Split, Task } from "../corpora/catalogue.ts";
import { bySplit, type Corpus, noteLeftOut, readCorpus, type TreeOf } from "../corpora/corpus.ts";
import { type Filtered, LEAST_WORDS, longOnes } from "../corpora/held_out.ts";
import { scoreAttachments, scoresByArcLength } from "../evaluate/attachments.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import { wordsIn } from "../evaluate/calibration.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import type { Example } from "../network/model.ts";
import type { Run } from "../runs/identify.ts";
import type { Part } from "../runs/joint.ts";
import { provenance } from "../runs/provenance.ts";
import type { RunRecord } from "../runs/record.ts";
import type { RunSpec } from "../runs/spec.ts";
import { ParselabError } from "../support/errors.ts";
import { cachePath } from "../support/paths.ts";
import { fixedSample } from "../support/random.ts";
import { tagCorpus, type Tagging, tagsBy } from "../train/jackknife.ts";
import type { Watch } from "../train/progress.ts";
import { type Arc, type DependencyTree, formsOf, withArcs } from "../treebank/dependency.ts";
import { type Phrase, wordsOf } from "../treebank/tree.ts";
import { baseNetworks } from "./base.ts";
import { jointDataset } from "./joint_dataset.ts";
import { noteNewLabels } from "./new_labels.ts";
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
  readonly treebanks?: Omit<Part, "parameters">[];
}

/** The trees that a run of one treebank trains and is scored on. */
export async function corpusOf<T extends Task>(
  task: T,
  spec: RunSpec,
): Promise<Filtered<TreeOf[T]>> {
  const functionTags = spec.task === "constituency" ? spec.functionTags : undefined;
  const { corpus, leftOut } = await readCorpus(task, spec.corpus, functionTags);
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
    const exampleOf = (gold: Phrase): Example<Phrase> => ({ words: wordsOf(gold), gold });
    const examples = bySplit((split) => corpus[split].map(exampleOf));
    const heldOut = [...corpus.dev, ...corpus.test].map(wordsOf);
    const { taught, leftOut: text } = await taughtTrees<"constituency">(run, heldOut, watch);
    const taughtExamples = taught.map((trees) => trees.map(exampleOf));
    const dataset: Dataset<Phrase> = {
      examples: { ...examples, train: mixed(run, examples.train, taughtExamples) },
      leftOut: { train: leftOut, text },
      metric: "f1",
      score(split, predicted): Evaluation {
        const { rule, scores, counts } = scoreBrackets(
          corpus[split],
          predicted,
          spec.scoring as "collins" | "spmrl",
          { functionTags: spec.functionTags },
        );
        return { rule, scores, counts };
      },
    };
    return dataset;
  }
  const { corpus, leftOut } = await announced(spec.task, spec);
  const tagging = spec.tagger
    ? await tagCorpus(
      spec.tagger,
      {
        home: cachePath("taggers", run.tagging!),
        precision: spec.precision,
        training: provenance(run),
        base: (await baseNetworks(spec)).tagger,
      },
      corpus,
      watch,
    )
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
    score: (split, arcs) => scoreAttachments(corpus[split], treesOf(split, arcs), spec.scoring),
    detail: (split, arcs) => (
      { byArcLength: scoresByArcLength(corpus[split], treesOf(split, arcs), spec.scoring) }
    ),
    tagging,
  };
  return dataset;
}
