/** Evaluation alone as a run: its kinds, its hash, and its work. */
import { catalogueEntry, type Task } from "../corpora/catalogue.ts";
import { loadCorpus, type TreeOf } from "../corpora/corpus.ts";
import { loadDomains } from "../corpora/domains.ts";
import type { AnyTree } from "../evaluate/calibration.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { weightsDigest } from "../network/folder.ts";
import { shippedFolder } from "../network/shipped.ts";
import type { ParsingProducts } from "../network/stored.ts";
import type { OpenModel } from "../parsing/model.ts";
import { sum } from "../support/arrays.ts";
import { fixedSample, Random } from "../support/random.ts";
import { formsOf } from "../treebank/dependency.ts";
import { spelling } from "../treebank/spelling.ts";
import { brackets, fromBrackets, leaves, type Phrase, type Tree } from "../treebank/tree.ts";
import { digestOf, hashOf } from "./hash.ts";
import { circumstances, type EvaluationRecord, RECORD_FORMAT, type RunRecord } from "./record.ts";
import { parseGold, ruleOf, scoreParser, scoreTrees } from "./scoring.ts";
import { folderOf } from "./store.ts";

/** Raised when a change to ensembling or sampling alters results. */
const REVISION = 1;

export interface EvaluationBase {
  /** The hashes of the runs whose parsers are scored. */
  readonly members: readonly string[];
  readonly corpus: string;
}

/** Constituency parsers, alone or as an ensemble. */
interface OfMembers extends EvaluationBase {
  /** Score a fixed sample of so many test sentences, in place of the dev and test sets. */
  readonly sample?: number;
}

/** A dependency parser, on the training trees that its sample left out. */
interface OnUnused extends EvaluationBase {
  readonly unused: true;
}

export interface OfShipped extends EvaluationBase {
  readonly shipped: string;
  /** Single precision by default, which gives the same trees on every processor. */
  readonly products?: ParsingProducts;
  /** Score the dev set too, which tells what those products cost. */
  readonly withDev?: true;
  readonly sample?: number;
  /** How it is given the sentences. It gets gold tokens, unless the text is `raw`. */
  readonly text?: "as-written" | keyof typeof CASINGS | "run-together" | "raw";
}

/** Another parser, whose trees come with the corpus. */
interface OfPeer extends EvaluationBase {
  readonly peer: string;
}

/** A stored spec has no tag, since its hash is fixed: each kind is known by a field of its own. */
export type EvaluationSpec = OfMembers | OnUnused | OfShipped | OfPeer;

export type Scores = Pick<EvaluationRecord, "dev" | "test" | "withoutNml" | "domains">;

/** A study's own kind of evaluation. The spec beside it must hold every setting that it reads. */
export interface Measure {
  /** The shipped model that it reads, whose weights enter the hash. */
  readonly model?: string;
  /** What its table gives as its seed. */
  readonly seed?: number;
  /** The record keeps all that this gives. */
  take(): Promise<Scores>;
}

export type EvaluationRun = Pick<EvaluationRecord, "hash" | "spec" | "data">;

export async function identifyEvaluation(
  spec: EvaluationSpec,
  measure?: Measure,
): Promise<EvaluationRun> {
  const data: Record<string, string> = { corpus: digestOf(spec.corpus) };
  const model = "shipped" in spec ? spec.shipped : measure?.model;
  if (model) data.model = await weightsDigest(shippedFolder(model));
  return { hash: hashOf({ spec, data, revisions: [REVISION] }), spec, data };
}

const CASINGS = {
  capitals: (word: string): string => word.toUpperCase(),
  "lower-case": (word: string): string => word.toLowerCase(),
};

/** A gold tree over text as people also write it, to see how much a parser minds. */
export function recased<T extends Task>(tree: TreeOf[T], casing: keyof typeof CASINGS): TreeOf[T] {
  const recase = (word: string): string => CASINGS[casing](spelling(word));
  if ("words" in tree) {
    return { ...tree, words: tree.words.map((word) => ({ ...word, form: recase(word.form) })) };
  }
  const words = leaves(tree).map((leaf) => ({ ...leaf, word: recase(leaf.word) }));
  return fromBrackets(brackets(tree), words) as TreeOf[T];
}

/** More words than any English training sentence has. */
const LONG = 200;

/** Runs of sentences, each as one long sentence. The last may be shorter. */
export function runTogether(trees: readonly Phrase[]): Phrase[] {
  const runs: Tree[][] = [];
  let words = LONG;
  for (const tree of trees) {
    if (words >= LONG) {
      runs.push([]);
      words = 0;
    }
    runs.at(-1)!.push(...tree.children);
    words += leaves(tree).length;
  }
  return runs.map((children) => ({ label: trees[0].label, children: [{ label: "S", children }] }));
}

async function open(names: string[], products: ParsingProducts = "single"): Promise<OpenModel> {
  const { openEnsemble, openModel } = await import("../parsing/named.ts");
  return await (names.length === 1 ? openModel(names[0], products) : openEnsemble(names, products));
}

async function scoreMembers({ members, corpus, sample }: OfMembers): Promise<Scores> {
  const { dev, test } = await loadCorpus("constituency", corpus);
  using model = await open(members.map(folderOf));
  const score = (gold: Phrase[]): Evaluation =>
    scoreParser(model.in(), gold, { brackets: catalogueEntry(corpus).scoring! });
  if (!sample) return { dev: score(dev), test: score(test) };
  return { test: score(new Random("sample").shuffled(test).slice(0, sample)) };
}

async function scoreUnused({ corpus }: OnUnused, { hash, spec }: RunRecord): Promise<Scores> {
  const { train } = await loadCorpus("dependency", corpus);
  // By its words, since a treebank repeats some sentences.
  const seen = new Set(fixedSample(train, spec.trainSentences).map((t) => formsOf(t).join(" ")));
  const gold = train.filter((tree) => !seen.has(formsOf(tree).join(" ")));
  using model = await open([folderOf(hash)]);
  return { test: scoreParser(model.in(), gold, ruleOf(spec)) };
}

function phraseScores(corpus: string, gold: Phrase[], predicted: readonly AnyTree[]): Scores {
  const score = (removeNml: boolean): Evaluation =>
    scoreTrees(gold, predicted, { brackets: catalogueEntry(corpus).scoring!, removeNml });
  const goldHasNml = gold.flatMap(brackets).some(({ label }) => label === "NML");
  return { test: score(false), withoutNml: goldHasNml ? undefined : score(true) };
}

async function domainSizes(corpus: string): Promise<Scores["domains"]> {
  if (!catalogueEntry(corpus).domains) return;
  const domains = Object.entries(await loadDomains(corpus));
  return Object.fromEntries(domains.map(([name, trees]) => [name, trees.length]));
}

async function scoreShipped(spec: OfShipped): Promise<Scores> {
  const { shipped, corpus, sample, text, products, withDev } = spec;
  using model = await open([shipped], products);
  const parser = model.in(corpus);
  const { dev, test } = await loadCorpus(parser.task, corpus);
  const score = (all: AnyTree[]): Scores => {
    let gold = fixedSample(all, sample);
    if (text === "capitals" || text === "lower-case") {
      gold = gold.map((tree) => recased(tree, text));
    }
    if (parser.task === "dependency") {
      return { test: scoreParser(parser, gold, "conll18", text === "raw" ? "text" : "words") };
    }
    const phrases = text === "run-together" ? runTogether(gold as Phrase[]) : gold as Phrase[];
    return phraseScores(corpus, phrases, parseGold(parser, phrases, "words"));
  };
  const domains = sample || text ? undefined : await domainSizes(corpus);
  return { dev: withDev && score(dev).test, ...score(test), domains };
}

async function scorePeer({ corpus, peer }: OfPeer): Promise<Scores> {
  const { test } = await loadCorpus("constituency", corpus);
  const predicted = Object.values(await loadDomains(corpus, peer)).flat();
  return { ...phraseScores(corpus, test, predicted), domains: await domainSizes(corpus) };
}

/** This cache must hold the members' weights. */
export function scoresFor(spec: EvaluationSpec, members: RunRecord[] = []): Promise<Scores> {
  if ("shipped" in spec) return scoreShipped(spec);
  if ("peer" in spec) return scorePeer(spec);
  if ("unused" in spec) return scoreUnused(spec, members[0]);
  return scoreMembers(spec);
}

export async function evaluate(
  run: EvaluationRun,
  members: RunRecord[],
  measure?: Measure,
): Promise<EvaluationRecord> {
  const { device } = await import("../engine/tf.ts");
  return {
    format: RECORD_FORMAT,
    ...run,
    ...circumstances(device),
    parameters: sum(members.map(({ parameters }) => parameters)),
    ...await (measure?.take() ?? scoresFor(run.spec, members)),
  };
}
