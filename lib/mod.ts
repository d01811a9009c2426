/**
 * parselab's public API. What the manual shows of it keeps working in later releases, unless
 * CHANGELOG.md gives an upgrade step. Reading, scoring and drawing never load TensorFlow. What needs
 * it loads it when first called, and sets it up if need be.
 *
 * @module
 */
import type { Task } from "./corpora/catalogue.ts";
import { keepKernelOnInterrupt } from "./display/notebook.ts";
import type { TrainOptions } from "./runs/train.ts";
import type { ConstituencyParser, DependencyParser, Parser } from "./parsing/parser.ts";
import type { WordOrderer } from "./parsing/word_orderer.ts";
import type { Trained } from "./runs/store.ts";
import type { ExperimentOptions, Results, Study } from "./experiments/experiment.ts";
import type { Grid } from "./experiments/grid.ts";
import { checkDeno, ParselabError } from "./support/errors.ts";

export type { ConstituencyParser, DependencyParser, ExperimentOptions, Parser, Results, Trained };
export type { Grid, TrainOptions, WordOrderer };
export type { ParseOptions } from "./parsing/parser.ts";
export { ParselabError };
export { Interrupted } from "./support/interrupt.ts";
export type { RunRecord } from "./runs/record.ts";

export { type Leaf, leaves, type Phrase, type Tree, wordsOf } from "./treebank/tree.ts";
export { formatTree, parseBrackets } from "./treebank/brackets.ts";
export { prepareTree, readTrees } from "./treebank/prepare.ts";
export { type DependencyTree, formsOf, type Word } from "./treebank/dependency.ts";
export { formatConllu, parseConll, readConll } from "./treebank/conll.ts";
export { loadCorpus } from "./corpora/corpus.ts";
export { loadDomains } from "./corpora/domains.ts";

export type { Evaluation } from "./evaluate/counts.ts";
export { tabulate } from "./evaluate/tabulate.ts";
export { scoreBrackets } from "./evaluate/brackets.ts";
export { loadBracketRules } from "./evaluate/bracket_rules.ts";
export { scoreAttachments } from "./evaluate/attachments.ts";
export { scoreConll18 } from "./evaluate/conll18.ts";
export { pairedBootstrap, scoreInterval } from "./evaluate/bootstrap.ts";
export { type Reliability, reliability, treeConfidence } from "./evaluate/calibration.ts";
export { compare, type Comparison } from "./analysis/compare.ts";
export { summarise } from "./experiments/summary.ts";
export { judge, verdictRows } from "./experiments/claims.ts";
/**
 * What a study stands on, beyond a grid: see docs/your-own-experiment.md.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { kit, runExperiment } from "./lib/mod.ts";
 *
 * const results = await runExperiment("across_papers", { scale: "compact" });
 * assert.equal(kit.seedsOf(results, "phrases").length, 3);
 * ```
 */
export * as kit from "./kit.ts";
export { jointTable } from "./studies/joint_vs_monolingual/table.ts";
export { pairTable } from "./studies/pair_matrix/table.ts";
export { samplingShares } from "./train/mixture.ts";
export { published } from "./experiments/results.ts";

export { drawTree } from "./display/tree.ts";
export { drawArcs, drawConnections } from "./display/arcs.ts";
export { figure, learningCurves } from "./display/figure.ts";
export { reliabilityDiagram } from "./display/plots.ts";
export { table } from "./display/table.ts";

checkDeno();
keepKernelOnInterrupt();

type Sized<Name extends string> = Name | `${Name}-large` | `${Name}-tiny`;

/**
 * Opens a shipped parser, such as `en-constituency`, or a model's folder, archive, address or
 * `hf:NAME`. Naming the `task` refuses a model of the other kind. A list of constituency models is
 * opened as an ensemble.
 * The weights are freed when the parser is disposed of.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { loadParser, wordsOf } from "./lib/mod.ts";
 *
 * using parser = await loadParser("en-constituency");
 * const trees = parser.parse("She didn't go. Why?");
 * deepEqual(trees.map(wordsOf), [["She", "did", "n't", "go", "."], ["Why", "?"]]);
 * ```
 */
export function loadParser(
  model: Sized<"en-constituency"> | readonly string[],
): Promise<ConstituencyParser>;
export function loadParser(model: Sized<"en-dependency">): Promise<DependencyParser>;
export function loadParser<T extends Task>(model: string, task: T): Promise<Parser & { task: T }>;
export function loadParser(model: string): Promise<Parser>;
export async function loadParser(model: string | readonly string[], task?: Task): Promise<Parser> {
  const [{ openEnsemble, openModel }, { parserOf }] = [
    await import("./parsing/named.ts"),
    await import("./parsing/parser.ts"),
  ];
  const isList = (value: unknown): value is readonly string[] => Array.isArray(value);
  const opened = await (isList(model) ? openEnsemble(model) : openModel(model));
  const parser = parserOf<Task>(opened) as Parser;
  if ((task ?? parser.task) === parser.task) return parser;
  parser[Symbol.dispose]();
  throw new ParselabError(`${model} is a ${parser.task} parser`);
}

/**
 * Opens the shipped `en-word-order`, or a folder that `pretrain word-order` wrote.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { loadWordOrderer } from "./lib/mod.ts";
 *
 * using orderer = await loadWordOrderer("en-word-order");
 * const [best] = orderer.order(["is", ".", "It", "late"]);
 * deepEqual(best.words, ["It", "is", "late", "."]);
 * ```
 */
export async function loadWordOrderer(model: string): Promise<WordOrderer> {
  return await (await import("./parsing/word_orderer.ts")).openWordOrderer(model);
}

/**
 * Trains a parser, with live progress. An interrupt throws `Interrupted`; after that, or a kill,
 * the same call goes on from the last checkpoint. The model goes to `out`, or else to PARSELAB_HOME.
 *
 * @example
 * ```ts
 * import { equal } from "node:assert/strict";
 * import { loadParser, train } from "./lib/mod.ts";
 *
 * const options = { corpus: "sample", scale: "smoke", steps: 10 } as const;
 * const { folder, record } = await train("constituency", options);
 * using parser = await loadParser(folder);
 * equal(parser.training.run, record.hash);
 * ```
 */
export async function train(task: Task, options: TrainOptions): Promise<Trained> {
  return await (await import("./api.ts")).train(task, options);
}

/**
 * An experiment's records. For one of parselab's own, by name, it starts no long run unless
 * `options.train` allows that. For a grid or study of the caller's it trains the runs that have no record.
 *
 * @example
 * ```ts
 * import { ok } from "node:assert/strict";
 * import { runExperiment } from "./lib/mod.ts";
 *
 * const { rows } = await runExperiment("baselines", { scale: "compact" });
 * ok(rows.some(({ row }) => row === "en-masc"));
 * ```
 */
export async function runExperiment(
  experiment: string | Grid | Study,
  options: ExperimentOptions = {},
): Promise<Results> {
  const study = await (await import("./studies/registry.ts")).studyOf(experiment);
  return await (await import("./api.ts")).runStudy(study, options);
}
