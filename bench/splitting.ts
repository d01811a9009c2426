/** How well English text is split: by the rules alone, and with the shipped parsers' segmenter. */
import { loadCorpus } from "../lib/mod.ts";
import { scoreSplitting, textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { openModel } from "../lib/parsing/named.ts";
import { splitText } from "../lib/treebank/raw_text.ts";
import type { Tokens } from "../lib/treebank/sentence.ts";
import { runWorker, show } from "./job.ts";

type Split = (text: string) => Tokens[];

interface GoldenRule {
  readonly text: string;
  readonly sentences: string[];
  readonly pysbd: string[];
}

async function treebankRows(splitters: Record<string, Split>): Promise<object[]> {
  const rows = [];
  for (const corpus of ["ud-en-ewt", "ud-en-gum"]) {
    const trees = await loadCorpus("dependency", corpus);
    for (const split of ["dev", "test"] as const) {
      const { paragraphs } = writtenText(trees[split]);
      for (const [splitter, apply] of Object.entries(splitters)) {
        const scores = scoreSplitting(apply(textOf(paragraphs)), paragraphs);
        rows.push({ corpus, split, splitter, ...scores });
      }
    }
  }
  return rows;
}

async function goldenCounts(splitters: Record<string, Split>): Promise<Record<string, number>> {
  const { result: rules } = await runWorker<GoldenRule[]>("pipelines/golden_rules.py", {});
  const passed = (answer: (rule: GoldenRule) => string[]): number =>
    rules.filter((rule) => answer(rule).join("\n") === rule.sentences.join("\n")).length;
  const counts: Record<string, number> = { all: rules.length, pysbd: passed(({ pysbd }) => pysbd) };
  for (const [name, apply] of Object.entries(splitters)) {
    counts[name] = passed(({ text }) =>
      apply(text).map(({ places }) => text.slice(places![0].start, places!.at(-1)!.end))
    );
  }
  return counts;
}

export async function benchSplitting(): Promise<object> {
  using model = await openModel("en-dependency");
  const splitters: Record<string, Split> = {
    rules: (text) => splitText(text, "en"),
    segmenter: model.in().segmenter!.split,
  };
  const rows = await treebankRows(splitters);
  await show("F1 of what is found in running text, given its paragraphs", rows);
  const golden = await goldenCounts(splitters);
  await show("Golden Rules that are passed", [golden]);
  return { rows, golden };
}
