/** Our worker: times training and parsing, and prints their seconds or their profiles. */
import { formsOf, loadParser, readConll, readTrees, wordsOf } from "../lib/mod.ts";
import { graphParser } from "../lib/models/graph/parser.ts";
import { Network } from "../lib/models/network.ts";
import { spanParser } from "../lib/models/span/parser.ts";
import type { Architecture, Example } from "../lib/network/model.ts";
import { sum } from "../lib/support/arrays.ts";
import { Stepper } from "../lib/train/loop.ts";
import type { Job } from "./job.ts";
import { profile } from "./profile.ts";

const job: Job = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
const { spec } = job;

function observe(work: () => void): unknown {
  if (job.profile) return profile(work);
  const started = performance.now();
  work();
  return [(performance.now() - started) / 1000];
}

const [architecture, examples]: [Architecture<unknown>, Example<unknown>[]] =
  spec.task === "constituency"
    ? [spanParser, (await readTrees(job.train)).map((gold) => ({ words: wordsOf(gold), gold }))]
    : [
      graphParser,
      (await readConll(job.train)).map((tree) => ({
        words: formsOf(tree),
        tags: tree.words.map(({ upos }) => upos), // Any tags cost the same, and nothing is scored.
        gold: tree.words.map(({ head, deprel }) => ({ head, label: deprel })),
      })),
    ];
using network = await Network.create(architecture, { ...spec, settings: spec.parser }, examples);

function timeTraining(): unknown {
  using stepper = new Stepper({ network, examples, settings: spec.training, seed: 1 });
  const steps = (batches: number[][]): void =>
    batches.forEach((members, i) => {
      const batch = members.map((k) => examples[k]);
      const size = { sentences: batch.length, words: sum(batch.map(({ words }) => words.length)) };
      // Late steps, so that the loss is the margin loss.
      stepper.learn({ examples: batch, size }, 1e4 + i, 1e-5);
    });
  const [smallest] = [...network.parameters.all.values()].sort((a, b) =>
    sum(a.shape) - sum(b.shape)
  );
  const finished = (batches: number[][]): void => {
    steps(batches);
    smallest.read(); // Waits for a card to end the last update.
  };
  finished(job.batches.slice(0, job.warmUp));
  return observe(() => finished(job.batches.slice(job.warmUp)));
}

const train = timeTraining();
const shipped = spec.task === "dependency" ? await loadParser("en-dependency-tiny") : undefined;
const parse = (sentences: string[][]): unknown =>
  shipped?.parse(sentences) ?? network.predict(sentences.map((words) => ({ words })));
parse(job.firstSentences);
console.log(JSON.stringify({ train, parse: observe(() => parse(job.sentences)) }));
