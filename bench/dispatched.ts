/** Every kind of model, ready to take steps as on a GPU: with the stock ops, and its batches. */
import { backend, setBackend } from "../lib/engine/backend.ts";
import "../lib/engine/tf.ts";
import { formsOf, loadCorpus, wordsOf } from "../lib/mod.ts";
import { Network } from "../lib/models/network.ts";
import { parserEntry, PRETRAINED } from "../lib/models/registry.ts";
import { jointParser } from "../lib/models/span/joint_parser.ts";
import type { Example } from "../lib/network/model.ts";
import { specifyPretraining } from "../lib/runs/pretraining.ts";
import { type Choices, specify } from "../lib/runs/specify.ts";
import { frequencies } from "../lib/support/vocabulary.ts";
import type { Training } from "../lib/train/loop.ts";

/** The corpora, and the encoders by the names that `--words` takes. */
export type Sources = Record<"phrases" | "arcs" | "bert" | "modernBert", string>;
type Maker = (
  sources: Sources,
  narrow: boolean,
) => Promise<Training<unknown> & { examples: Example<unknown>[] }>;

const NARROW = {
  constituency: {
    "parser.encoder.width": 32,
    "parser.encoder.feedForward": 32,
    "parser.encoder.headWidth": 4,
    "parser.labelHidden": 16,
  },
  dependency: { "parser.hidden": 16, "parser.arcHidden": 16, "parser.labelHidden": 16 },
  "word-order": {
    "model.encoder.hidden": 8,
    "model.encoder.attentionHidden": 8,
    "model.outputHidden": 8,
  },
  "language-model": { "model.elmo.lstm.dim": 16, "model.elmo.lstm.projection_dim": 16 },
};

async function examplesOf(task: string, sources: Sources): Promise<Example<unknown>[]> {
  if (task === "constituency") {
    const { train } = await loadCorpus(task, sources.phrases);
    return train.map((gold) => ({ words: wordsOf(gold), gold }));
  }
  return (await loadCorpus("dependency", sources.arcs)).train.map((tree) => ({
    words: formsOf(tree),
    gold: tree.words.map(({ head, deprel }) => ({ head, label: deprel })),
  }));
}

/** @param languages given for a joint model. The trees are dealt out among so many heads. */
function parser(
  task: "constituency" | "dependency",
  choose: (sources: Sources) => Partial<Choices>,
  languages?: number,
): Maker {
  return async (sources, narrow) => {
    const set = narrow ? NARROW[task] : {};
    const choices = choose(sources);
    const corpus = task === "constituency" ? sources.phrases : sources.arcs;
    const spec = specify(task, { corpus, ...choices, set: { ...choices.set, ...set } });
    const examples = (await examplesOf(task, sources))
      .map((example, i) => languages ? { ...example, treebank: `${i % languages}` } : example);
    const architecture = languages ? jointParser : (await parserEntry(spec).load()).architecture;
    const network = await Network.create(
      architecture,
      { ...spec, settings: spec.parser },
      examples,
    );
    return { network, examples, settings: spec.training, seed: 1 };
  };
}

function pretraining(task: keyof typeof PRETRAINED): Maker {
  return async (sources, narrow) => {
    const set = narrow ? NARROW[task] : {};
    const { model, training } = specifyPretraining(task, { text: [""], set });
    const examples = await examplesOf("dependency", sources);
    const words = examples.flatMap(({ words }) => words);
    const types = [...frequencies(words)].sort((a, b) => b[1] - a[1]);
    const text = { types, words: words.length, sizes: [examples.length] };
    const code = await PRETRAINED[task].load();
    const inventory = code.inventory(
      text as Parameters<typeof code.inventory>[0],
      model.vocabulary,
    );
    const description = { words: [], vocabularies: [], settings: model, inventory };
    const network = new Network<unknown>(code.blueprint, description, { seed: 1 });
    return { network, examples, settings: training, seed: 1 };
  };
}

/** The batches of the rows that are timed beside benepar. */
const SORTED = { "training.sortedBatches": 50 };
const over = (encoder: string, set = {}): Partial<Choices> => (
  { scale: "paper", words: `bert:${encoder}`, set: { "words.0.pretrained": false, ...set } }
);
const JOINT = { "training.batchSentences": 256 };

export const DISPATCHED: Record<string, Maker> = {
  "span-small": parser("constituency", () => ({})),
  "span-paper": parser("constituency", () => ({ scale: "paper" })),
  "span-bert": parser("constituency", ({ bert }) => over(bert, SORTED)),
  "span-modernbert": parser("constituency", ({ modernBert }) => over(modernBert, SORTED)),
  "span-elmo": parser("constituency", () => ({ words: "elmo" })),
  "joint-1": parser("constituency", ({ bert }) => over(bert, JOINT), 1),
  "joint-8": parser("constituency", ({ bert }) => over(bert, JOINT), 8),
  "dependency": parser("dependency", () => ({ tags: false })),
  "biaffine": parser("dependency", () => ({ tags: false, architecture: "biaffine" })),
  "dependency-wo": parser("dependency", () => ({ tags: false, words: "table+word-order" })),
  "word-order": pretraining("word-order"),
  "language-model": pretraining("language-model"),
};

// Only now, since the start of the back end may itself be loading this file.
const { GPU_ROOM, stock } = await import("../lib/engine/native/stock.ts");

export function asOnGpu(): Disposable {
  const before = backend;
  setBackend({ ...stock, room: GPU_ROOM });
  return { [Symbol.dispose]: () => setBackend(before) };
}
