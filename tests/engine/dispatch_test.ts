/** Holds what a GPU waits for in a step. The counts depend on a model's depth, and not its width. */
import { assert } from "#assert";
import { counted } from "../../bench/counting.ts";
import { asOnGpu, DISPATCHED } from "../../bench/dispatched.ts";
import { RUNS_BEFORE_COMPILING } from "../../lib/engine/native/functions.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { Stepper } from "../../lib/train/loop.ts";
import { fixture } from "../support/encoders.ts";
import { scratch } from "../support/harness.ts";

/** A tiny encoder's tokeniser, with the layers of its base model. */
function deep(folder, family, layers) {
  const config = JSON.parse(Deno.readTextFileSync(`${fixture(family)}/config.json`));
  Deno.mkdirSync(folder.path(family));
  folder.file(`${family}/config.json`, JSON.stringify({ ...config, num_hidden_layers: layers }));
  Deno.copyFileSync(`${fixture(family)}/tokenizer.json`, folder.path(family, "tokenizer.json"));
  return folder.path(family);
}

/** The small parser's encoder has this many numbers a word. All arrays of a type go in one copy. */
const ACTIVATION = 256;

/** The most ops, ops inside functions, and copies. */
const MOST = {
  "span-small": [3, 1110, 8],
  "span-paper": [5, 1790, 12],
  "span-bert": [5, 2210, 12],
  "span-modernbert": [7, 3370, 15],
  "span-elmo": [3, 980, 8],
  "joint-1": [5, 2210, 12],
  "joint-8": [7, 3470, 30],
  "dependency": [4, 830, 10],
  "biaffine": [2, 690, 4],
  "dependency-wo": [4, 700, 10],
  "word-order": [2, 780, 4],
  "language-model": [6, 2700, 12],
};

for (const [model, make] of Object.entries(DISPATCHED)) {
  Deno.test(`a step of ${model} keeps to its ops and copies, and makes no activation in JavaScript`, async () => {
    await using folder = scratch();
    const encoders = { bert: deep(folder, "bert", 12), modernBert: deep(folder, "modernbert", 22) };
    using _ = asOnGpu();
    const sources = { phrases: "sample", arcs: "ud-sample", ...encoders };
    const training = await make(sources, true);
    using _network = training.network;
    using stepper = new Stepper(training);
    const examples = training.examples.slice(0, 16);
    const words = sum(examples.map(({ words }) => words.length));
    const step = (k) => stepper.learn({ examples, size: { sentences: 16, words } }, 1e4 + k, 1e-5);
    range(RUNS_BEFORE_COMPILING + 2).forEach(step);
    const { ops, inner, copies, largest } = counted(() => step(9));
    const found = [ops, inner, copies];
    console.log(model, found);
    assert(found.every((count, i) => count <= MOST[model][i]), `${found} against ${MOST[model]}`);
    assert(largest < ACTIVATION * words, `${largest} numbers at once, for ${words} words`);
  });
}
