import { gzipSync } from "node:zlib";
import { assert, assertAlmostEquals, assertEquals, assertNotEquals, assertRejects } from "#assert";
import { pretrain } from "../../lib/api.ts";
import { openText } from "../../lib/corpora/text.ts";
import { valueAndGradients, withoutGradient } from "../../lib/engine/gradient.ts";
import { tf } from "../../lib/engine/tf.ts";
import {
  Interrupted,
  loadCorpus,
  loadParser,
  ParselabError,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { LANGUAGE_MODEL } from "../../lib/models/language_model/entry.ts";
import { languageModel } from "../../lib/models/language_model/model.ts";
import { Network } from "../../lib/models/network.ts";
import { readModel } from "../../lib/network/folder.ts";
import { mean, range, sum } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";
import { frequencies } from "../../lib/support/vocabulary.ts";
import { BatchOrder } from "../../lib/train/batches.ts";
import { output, scratch } from "../support/harness.ts";

const lines = (await loadCorpus("constituency", "sample")).train.map((t) => wordsOf(t).join(" "));
const open = (paths, shardWords?) => openText({ paths }, crypto.randomUUID(), shardWords);
const all = (text) => text.sizes.flatMap((_, shard) => text.read(shard));
const joined = (sentences) => sentences.map((words) => words.join(" "));

Deno.test("each sentence is held out or in one shard, and no copy of a held-out one trains", async () => {
  await using folder = scratch();
  const text = await open(
    [folder.file("a", lines.join("\n")), folder.file("b", lines.join("\n"))],
    200,
  );
  const held = joined(text.heldOut);
  const kept = lines.filter((line) => !held.includes(line));
  assertEquals(held.length, 5);
  assert(text.sizes.length > 5);
  assertEquals(joined(all(text)).sort(), [...kept, ...kept].sort());
  assertEquals(text.sizes, text.sizes.map((_, shard) => text.read(shard).length));
  assertEquals(new Map(text.types), frequencies(all(text).flat()));
  assertEquals(text.words, all(text).flat().length);
});

Deno.test("a long text holds out a thousand sentences, whatever its order", async () => {
  await using folder = scratch();
  const many = range(50_000).map((i) => `sentence ${i}`);
  const [first, second] = [many, many.toReversed()].map((some, k) =>
    folder.file(`${k}`, some.join("\n"))
  );
  const { heldOut } = await open([first]);
  assertEquals(heldOut.length, 1000);
  assertEquals((await open([second])).heldOut, heldOut);
});

Deno.test("text as users save it reads as a clean file, and broken text is refused", async () => {
  await using folder = scratch();
  const clean = await open([folder.file("clean", lines.join("\n"))]);
  const saved = gzipSync(`\ufeff${lines.join(" \r\n\r\n").replaceAll(" ", " \t")}\r\n`);
  assertEquals(all(await open([folder.file("saved.gz", saved)])), all(clean));
  for (
    const [content, cause] of [
      ["a b\na b\n", "bad: pre-training needs two different sentences"],
      [`a b\n\n${"x ".repeat(1001)}`, "bad:3: the sentence has 1001 words"],
      [Uint8Array.of(97, 10, 0xe9, 10), "bad:2: not UTF-8"],
    ]
  ) await assertRejects(() => open([folder.file("bad", content)]), ParselabError, cause);
});

Deno.test("an epoch over shards holds each example once, and any step can come first", () => {
  const shards = [7, 0, 12, 1].map((size, k) => range(size).map((i) => ({ words: [`${k} ${i}`] })));
  const source = { sizes: shards.map(({ length }) => length), read: (k) => shards[k] };
  const order = () => new BatchOrder(source, { batchSentences: 5, sortedBatches: 1 }, 1);
  const running = order();
  const steps = range(2 * running.perEpoch).map((i) => running.at(i + 1).examples);
  const epochs = [steps.slice(0, running.perEpoch).flat(), steps.slice(running.perEpoch).flat()];
  for (const epoch of epochs) {
    assertEquals(
      joined(epoch.map((e) => e.words)).sort(),
      shards.flat().map((e) => e.words[0]).sort(),
    );
  }
  assertNotEquals(epochs[0], epochs[1]);
  steps.forEach((examples, i) => assertEquals(order().at(i + 1).examples, examples));
});

function untrained(words, counts = range(words.length + 3).map(() => 1)) {
  const settings = LANGUAGE_MODEL.smoke.model;
  const description = { words: [], vocabularies: [], settings, inventory: { words, counts } };
  return new Network(languageModel, description, { seed: 1 });
}

Deno.test("the language model never sees the word that it predicts", () => {
  using network = untrained(["a", "b", "c", "d"]);
  const [one, other] = ["a b c", "a d c"].map((text) =>
    withoutGradient(() => {
      const { states, targets } = network.model.score([{ words: text.split(" ") }]);
      return { states: states.arraySync(), targets: targets[0] };
    })
  );
  // STOP is 2 and START is 1; the first four predictions are the forward ones.
  assertEquals(one.targets, [3, 4, 5, 2, 1, 3, 4, 5]);
  const same = one.states.map((state, k) => `${state}` === `${other.states[k]}`);
  assertEquals(same, [true, true, false, false, false, false, true, true]);
});

Deno.test("the sampled loss is level where the model is the text's true distribution", () => {
  // Sentences of five independent words, and the unigram model of them.
  const words = range(400).map((i) => `w${i}`);
  const random = new Random(1);
  const shares = words.map((_, i) => Math.log((i + 2) / (i + 1)) / Math.log(401));
  using network = untrained(words, [1e-9, 0.5, 0.5, ...shares.map((share) => 5 * share)]);
  const { model, parameters: { all } } = network;
  const table = all.get("output.table");
  table.assign(table.read().fill(0));
  const draw = () => words[Math.floor(401 ** random.uniform()) - 1];
  const batches = range(60).map(() => range(8).map(() => ({ words: range(5).map(draw) })));
  const exact = ({ words: own }) =>
    -Math.log(0.5 / 6) - sum(own.map((w) => Math.log(5 / 6 * shares[words.indexOf(w)])));
  network.predict(batches[0]).forEach((nats, i) =>
    assertAlmostEquals(nats, exact(batches[0][i]), 1e-3)
  );
  const slopes = batches.map((batch) =>
    tf.tidy(() => {
      const loss = () => model.loss(model.score(batch, random), [], { words: 40, sentences: 8 });
      return sum(
        valueAndGradients(loss, [all.get("output.bias").value]).gradients[0].dataSync().slice(
          0,
          23,
        ),
      );
    })
  );
  // Uncorrected, the twenty most frequent words would have a slope of about 0.3.
  assertAlmostEquals(mean(slopes), 0, 0.03);
});

Deno.test("pre-training learns, resumes to the same weights, and serves a parser", async () => {
  await using folder = scratch();
  const text = folder.file("text.txt", lines.join("\n"));
  const out = folder.path("elmo");
  const args = ["pretrain", "language-model", text, "--scale=smoke", "--json", `--out=${out}`];
  const { dev } = JSON.parse(await output(args, { env: folder.emptyCache() }));

  const stop = new AbortController();
  const options = { text: [text], scale: "smoke", onProgress() {} };
  const onProgress = ({ step }) => void (step === 17 && stop.abort());
  await assertRejects(
    () => pretrain("language-model", { ...options, onProgress, signal: stop.signal }),
    Interrupted,
  );
  const { record, folder: resumed } = await pretrain("language-model", options);
  const { weights } = (await readModel(out)).networks["language-model"];
  assertEquals((await readModel(resumed)).networks["language-model"].weights, weights);
  assertEquals(record.dev.scores, dev);
  // Training starts from the unigram model.
  assert(dev.loss < -record.curve[0].dev - 0.2, JSON.stringify(record.curve));
  await assertRejects(() => loadParser(out), ParselabError, "holds no parser");

  const choices = {
    corpus: "sample",
    scale: "smoke",
    steps: 2,
    words: `elmo:${out}`,
    onProgress() {},
  };
  const { parser } = (await readModel((await train("constituency", choices)).folder)).networks;
  assertEquals(parser.weights.get("words.0.cnn.table"), weights.get("elmo.cnn.table"));
  await assertRejects(
    () => train("constituency", { ...choices, words: "elmo:results/models/en-constituency-tiny" }),
    ParselabError,
    "holds no language model",
  );
});
