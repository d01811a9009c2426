/** Single precision beside 8 bits and WebAssembly: what each costs in accuracy, and its speed. */
import {
  type DependencyTree,
  formatTree,
  formsOf,
  loadCorpus,
  type Phrase,
  scoreAttachments,
  scoreBrackets,
  wordsOf,
} from "../lib/mod.ts";
import { runWorker, SETTINGS, show } from "./job.ts";

const MODELS = ["en-constituency", "en-dependency"];
const KINDS = ["single", "default", "avx2", "wasm"] as const;

type Tree = Phrase | DependencyTree;

interface Dev {
  readonly sentences: string[][];
  score(trees: Tree[]): number;
}

async function devOf(model: string): Promise<Dev> {
  if (model.startsWith("en-dependency")) {
    const { dev } = await loadCorpus("dependency", "ud-en-ewt");
    const score = (trees: Tree[]): number =>
      scoreAttachments(dev, trees as DependencyTree[]).scores.las;
    return { sentences: dev.map(formsOf), score };
  }
  const { dev } = await loadCorpus("constituency", "en-masc-penn");
  const score = (trees: Tree[]): number => scoreBrackets(dev, trees as Phrase[]).scores.f1;
  return { sentences: dev.map(wordsOf), score };
}

function keyOf(tree: Tree): string {
  if (!("words" in tree)) return formatTree(tree);
  return tree.words.map(({ head, deprel }) => `${head} ${deprel}`).join();
}

export async function benchAgreement(): Promise<object> {
  const rows = [];
  for (const model of MODELS) {
    const { sentences: input, score } = await devOf(model);
    let exact: string[] | undefined;
    for (const kind of KINDS) {
      type Result = { seconds: number; trees: Tree[] };
      const { result } = await runWorker<Result>(
        "parse_worker.ts",
        { model, input },
        SETTINGS[kind],
      );
      const keys = result.trees.map(keyOf);
      exact ??= keys;
      const same = 100 * keys.filter((key, i) => key === exact![i]).length / keys.length;
      const wordsPerSecond = input.flat().length / result.seconds;
      rows.push({ model, kind, score: score(result.trees), same, wordsPerSecond });
    }
  }
  await show("Dev scores, and the percentage of trees that are those of single precision", rows);
  return { rows };
}
