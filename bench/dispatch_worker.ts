/** Counts one model's steps, and its parsing, and prints the counts. */
import { RUNS_BEFORE_COMPILING } from "../lib/engine/native/functions.ts";
import { range, sum } from "../lib/support/arrays.ts";
import { Stepper } from "../lib/train/loop.ts";
import { counted } from "./counting.ts";
import type { DispatchJob } from "./dispatch.ts";
import { asOnGpu, DISPATCHED } from "./dispatched.ts";

const job: DispatchJob = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
using _ = asOnGpu();
const training = await DISPATCHED[job.model](job.sources, job.narrow);
using network = training.network;
using stepper = new Stepper(training);

/** Late steps, so that the loss is the margin loss. */
const take = (step: number): number => stepper.take(1e4 + step, 1e-5).words;
// Until their lists of ops are functions, as they soon are in any training.
for (let run = 0; run <= RUNS_BEFORE_COMPILING; run++) range(job.steps).forEach(take);
let words = 0;
const train = counted(() => {
  words = sum(range(job.steps).map(take));
});
const sentences = training.examples.slice(0, job.parsed);
network.predict(sentences);
const parse = counted(() => network.predict(sentences));
console.log(JSON.stringify({
  train: { ...train, words },
  parse: { ...parse, words: sum(sentences.map(({ words }) => words.length)) },
}));
