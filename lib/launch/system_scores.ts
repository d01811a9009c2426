/** Scores a shipped parser, or another parser's published trees, on a corpus's test set. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { loadCorpus } from "../corpora/corpus.ts";
import { loadDomains } from "../corpora/domains.ts";
import { scoreBrackets } from "../evaluate/brackets.ts";
import { scoreConll18 } from "../evaluate/conll18.ts";
import type { Evaluation } from "../evaluate/counts.ts";
import { textOf } from "../models/segmenter/scores.ts";
import { writtenText } from "../models/segmenter/written.ts";
import type { Opened } from "../parsing/model.ts";
import { openModel } from "../parsing/named.ts";
import { splitterOf } from "../parsing/splitter.ts";
import type { EvaluationRecord, EvaluationSpec } from "../runs/record.ts";
import { fixedSample } from "../support/random.ts";
import { formsOf } from "../treebank/dependency.ts";
import { brackets, type Phrase, wordsOf } from "../treebank/tree.ts";
import { recased, runTogether } from "./rewriting.ts";

type Scores = Pick<EvaluationRecord, "test" | "withoutNml" | "domains">;

function phraseScores(corpus: string, gold: Phrase[], predicted: Phrase[]): Scores {
  const { scoring } = catalogueEntry(corpus);
  const score = (removeNml: boolean): Evaluation => {
    const { rule, scores, counts } = scoreBrackets(gold, predicted, scoring, { removeNml });
    return { rule, scores, counts };
  };
  const goldHasNml = gold.flatMap(brackets).some(({ label }) => label === "NML");
  return {
    test: score(false),
    withoutNml: goldHasNml ? undefined : score(true),
  };
}

async function scorePhrases(
  { analyser }: Opened<"constituency">,
  { corpus, sample, text }: EvaluationSpec,
): Promise<Scores> {
  let gold = fixedSample((await loadCorpus("constituency", corpus)).test, sample);
  if (text === "run-together") gold = runTogether(gold);
  if (text === "capitals" || text === "lower-case") {
    gold = gold.map((tree) => recased<"constituency">(tree, text));
  }
  return phraseScores(corpus, gold, analyser.best(gold.map((tree) => ({ words: wordsOf(tree) }))));
}

async function scoreArcs(
  parser: Opened<"dependency">,
  { corpus, sample, text }: EvaluationSpec,
): Promise<Scores> {
  let gold = fixedSample((await loadCorpus("dependency", corpus)).test, sample);
  if (text === "capitals" || text === "lower-case") {
    gold = gold.map((tree) => recased<"dependency">(tree, text));
  }
  const inputs = text === "raw"
    ? splitterOf(parser).split(textOf(writtenText(gold).paragraphs))
    : gold.map((tree) => ({ words: formsOf(tree) }));
  const predicted = parser.analyser.best(inputs);
  if (text === "raw") return { test: scoreConll18(gold, predicted) };
  // Both sides are then aligned by their words, and not by the tokens that spell them.
  const asWords = gold.map((tree) => ({ ...tree, multiwordTokens: [] }));
  return { test: scoreConll18(asWords, predicted) };
}

async function scoreWhole(spec: EvaluationSpec): Promise<Scores> {
  const { corpus, shipped, peer } = spec;
  if (shipped === undefined) {
    const { test } = await loadCorpus("constituency", corpus);
    return phraseScores(corpus, test, Object.values(await loadDomains(corpus, peer)).flat());
  }
  using model = await openModel(shipped, "single");
  const parser = model.in();
  return parser.task === "constituency"
    ? await scorePhrases(parser as Opened<"constituency">, spec)
    : await scoreArcs(parser as Opened<"dependency">, spec);
}

export async function scoreSystem(spec: EvaluationSpec): Promise<Scores> {
  const scores = await scoreWhole(spec);
  if (!catalogueEntry(spec.corpus).domains || spec.sample || spec.text) return scores;
  const domains = Object.entries(await loadDomains(spec.corpus));
  const sizes = domains.map(([name, trees]) => [name, trees.length]);
  return { ...scores, domains: Object.fromEntries(sizes) };
}
