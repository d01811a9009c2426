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
import { packagePath } from "../lib/support/paths.ts";
import { firstTreeSeconds } from "./command.ts";
import { DENO, inTurns, runWorker } from "./job.ts";
import { show } from "./show.ts";

const MODELS = ["en-constituency", "en-dependency"].flatMap((name) => [name, `${name}-large`]);

const SETTINGS: Record<string, Record<string, string>> = {
  single: { PARSELAB_BACKEND: "native", PARSELAB_PRODUCTS: "single" },
  "8-bit": { PARSELAB_BACKEND: "native", PARSELAB_PRODUCTS: "8-bit" },
  wasm: { PARSELAB_BACKEND: "wasm" },
};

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
  const { dev } = await loadCorpus("constituency", "en-masc-3");
  const score = (trees: Tree[]): number => scoreBrackets(dev, trees as Phrase[]).scores.f1;
  return { sentences: dev.map(wordsOf), score };
}

function keyOf(tree: Tree): string {
  if (!("words" in tree)) return formatTree(tree);
  return tree.words.map(({ head, deprel }) => `${head} ${deprel}`).join();
}

/** WebAssembly is too slow for the large models to be used with it. */
function kindsFor(model: string): string[] {
  return Object.keys(SETTINGS).filter((kind) => kind !== "wasm" || !model.endsWith("-large"));
}

async function parsed(
  model: string,
  input: string[][],
  env: Record<string, string>,
): Promise<{ seconds: number; trees: Tree[] }> {
  type Result = { seconds: number; trees: Tree[] };
  return (await runWorker<Result>("parse_worker.ts", { model, input }, env)).result;
}

/** It times nothing. */
export async function benchAgreement(): Promise<object> {
  const rows = [];
  for (const model of MODELS) {
    const { sentences, score } = await devOf(model);
    let exact: string[] | undefined;
    for (const kind of kindsFor(model)) {
      const { trees } = await parsed(model, sentences, SETTINGS[kind]);
      const keys = trees.map(keyOf);
      exact ??= keys;
      const same = keys.filter((key, i) => key === exact![i]).length;
      rows.push({ model, kind, score: score(trees), same: 100 * same / keys.length });
    }
  }
  await show("Dev scores, and the percentage of trees that are those of single precision", rows);
  return { rows };
}

export async function benchArithmetic(rounds: number): Promise<object> {
  const rows = [];
  for (const model of MODELS) {
    const { sentences: all } = await devOf(model);
    const step = Math.round(all.flat().length / (model.endsWith("-large") ? 1500 : 2500));
    const sentences = all.filter((_, i) => i % step === 0);
    const kinds = kindsFor(model);
    const seconds = await inTurns(kinds, rounds, async (kind) => {
      const env = { ...SETTINGS[kind], PARSELAB_THREADS: "1" };
      return (await parsed(model, sentences, env)).seconds;
    });
    const rates = kinds.map((kind, i) => [kind, sentences.flat().length / seconds[i]]);
    rows.push({ model, ...Object.fromEntries(rates) });
  }
  await show("Words a second, on one thread", rows);

  const starts = [];
  for (const model of MODELS.filter((name) => kindsFor(name).includes("wasm"))) {
    const text = packagePath("data", "sample", "dev.conllu");
    const command = [...DENO, packagePath("lib", "cli", "main.ts"), "parse", model, text];
    const [seconds] = await inTurns(
      [model],
      rounds,
      () => firstTreeSeconds(command, SETTINGS.wasm),
    );
    starts.push({ model, seconds });
  }
  await show("To the first tree, with WebAssembly", starts);
  return { rows, starts };
}
