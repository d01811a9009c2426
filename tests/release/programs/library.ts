/** Reads, scores, compares and draws, and opens the shipped models by name. */
import {
  compare,
  type Comparison,
  type ConstituencyParser,
  type DependencyParser,
  drawArcs,
  drawConnections,
  drawTree,
  type Evaluation,
  type ExperimentOptions,
  figure,
  formatConllu,
  formatTree,
  formsOf,
  jointTable,
  type Leaf,
  leaves,
  loadBracketRules,
  loadCorpus,
  loadParser,
  loadWordOrderer,
  pairedBootstrap,
  pairTable,
  parseBrackets,
  parseConll,
  ParselabError,
  prepareTree,
  published,
  type Reliability,
  reliability,
  reliabilityDiagram,
  runExperiment,
  samplingShares,
  scoreAttachments,
  scoreBrackets,
  scoreInterval,
  table,
  type Word,
  type WordOrderer,
  wordsOf,
} from "../../../lib/mod.ts";
import { ARCS, PHRASES, stored } from "./choices.ts";

const isSvg = ({ svg }: { svg: string }): boolean => svg.includes("<svg");

export async function phrases() {
  const { test: gold } = await loadCorpus("constituency", PHRASES);
  const other = gold.map((tree) =>
    prepareTree(parseBrackets(formatTree(tree).replace("(VP ", "(PP "))[0])
  );
  const perfect: Evaluation = scoreBrackets(gold, gold);
  const scored = scoreBrackets(gold, other, await loadBracketRules("spmrl"));
  const both: Comparison = await compare(PHRASES.test, { gold, other }, { rules: "spmrl" });
  const first: Leaf[] = leaves(gold[0]);
  const drawing = await drawTree(other[0], gold[0]);
  const [low, high] = scoreInterval(scored, "f1", { draws: 200, seed: 2 });
  return {
    first,
    words: wordsOf(gold[0]),
    scores: scored.scores,
    counts: scored.counts,
    difference: pairedBootstrap(perfect, scored, "f1", { draws: 200 }).difference,
    inside: low <= scored.scores.f1 && scored.scores.f1 <= high,
    tables: [
      both.scores,
      both.bootstrap,
      both.byLabel,
      both.byLength,
      both.byWidth,
      both.confusions,
    ]
      .map(({ data }) => data.numRows() > 0),
    drawn: [isSvg(drawing), drawing.latex.includes("forest"), isSvg(await both.differences(1))],
  };
}

export async function dependencies() {
  const { test: gold } = await loadCorpus("dependency", ARCS);
  const other = parseConll(gold.map(formatConllu).join("").replaceAll("\tdet\t", "\tamod\t"));
  const words: readonly Word[] = gold[0].words;
  const uniform = words.map(() => words.map(() => 1 / words.length));
  return {
    words,
    text: formatConllu(gold[0]),
    scores: scoreAttachments(gold, other, { punctuation: "tag", subtypes: true }).scores,
    drawn: [await drawArcs(other[0], gold[0]), await drawConnections(gold[0], uniform)].map(isSvg),
  };
}

export async function displays() {
  using parser = await loadParser(stored("models/span-characters"), "constituency");
  const { test: gold } = await loadCorpus("constituency", PHRASES);
  const predicted = parser.parse(gold.map(wordsOf), { confidence: true });
  const trust: Reliability = reliability(gold, predicted);
  const figures = [
    await reliabilityDiagram({ tiny: trust }),
    await figure({ data: [{ x: [1, 2], y: [3, 4] }], layout: { width: 200 } }, "A line"),
  ];
  const rows = await table([{ name: "a", size: 1 }], "Sizes");
  return {
    pictures: figures.map(({ bundle }) => "image/png" in bundle),
    table: [rows.data.objects(), rows.toCSV().trim(), rows.toMarkdown().includes("name")],
    shares: samplingShares([100, 400], 0.5),
    published: published("kitaev-1").rows.length,
  };
}

export async function languageTables() {
  const options: ExperimentOptions = { scale: "compact", train: "nothing" };
  const { languages, verdicts } = jointTable(await runExperiment("joint_vs_monolingual", options));
  const pairs = pairTable(await runExperiment("pair_matrix", options));
  return { filled: [languages, verdicts, pairs.languages].map(({ length }) => length > 0) };
}

export async function shipped() {
  using spans: ConstituencyParser = await loadParser("en-constituency");
  using arcs: DependencyParser = await loadParser("en-dependency");
  using orderer: WordOrderer = await loadWordOrderer("en-word-order");
  const [tree] = arcs.parse("Dogs bark.", { language: "en" });
  const refusal = await loadParser(stored("models/span-characters"), "dependency").catch((e) => e);
  return {
    places: leaves(spans.parse("Dogs bark.")[0]).map(({ word, start, end }) => [word, start, end]),
    forms: arcs.parse([tree, ["Cats", "sleep"], []]).map(formsOf),
    bag: orderer.order(["bark", "Dogs"])[0].words.toSorted(),
    refused: refusal instanceof ParselabError,
  };
}
