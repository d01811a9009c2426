import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertRejects,
  assertStringIncludes,
  assertThrows,
} from "#assert";
import { Adam } from "../../lib/engine/adam.ts";
import { prepareDataset } from "../../lib/runs/dataset.ts";
import { newTraining } from "../../lib/runs/parser.ts";
import {
  formatTree,
  loadCorpus,
  loadParser,
  ParselabError,
  published,
  samplingShares,
  scoreBrackets,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { identify } from "../../lib/runs/identify.ts";
import { byTreebank } from "../../lib/runs/joint.ts";
import { specify } from "../../lib/runs/specify.ts";
import { experimentAt } from "../../lib/studies/registry.ts";
import { range } from "../../lib/support/arrays.ts";
import { Stepper } from "../../lib/train/loop.ts";
import { MixedOrder } from "../../lib/train/mixture.ts";
import { output, parselab, scratch } from "../support/harness.ts";

const corpusOf = (sizes) =>
  Object.entries(sizes).flatMap(([treebank, n]) =>
    range(n).map((i) => ({ treebank, words: [`${i}`] }))
  );

Deno.test("the paper's treebanks get the shares that its exponent implies", () => {
  const sizes = published("kitaev-3").rows.map(({ sentences }) => sentences);
  assertEquals(
    samplingShares(sizes, 0.7).map((share) => (100 * share).toFixed(1)).join(" "),
    "10.2 6.1 19.6 9.8 19.8 4.6 6.4 13.3 5.6 4.6",
  );
});

Deno.test("every batch holds every treebank, in its share, and a pass holds each sentence once", () => {
  const order = new MixedOrder(corpusOf({ a: 900, b: 100, c: 1 }), 10, 0.5, 1);
  const batches = range(410).map((step) => order.at(step + 1).examples);
  for (const batch of batches) assertEquals(new Set(batch.map((s) => s.treebank)).size, 3);
  const { a, b, c } = Object.groupBy(batches.flat(), (s) => s.treebank);
  // The weights are 30, 10 and 1, and the last is raised to one sentence a batch.
  assertEquals([a.length, b.length, c.length], [3000, 1000, 410]);
  for (const pass of [0, 1]) assertEquals(new Set(b.slice(100 * pass, 100 * pass + 100)).size, 100);
  assert(b.slice(0, 100).some((s, i) => s !== b[100 + i]));
  assertEquals(order.at(7).examples, batches[6]);
});

Deno.test("in a pair of the matrix, each language has the updates and sentences that it has alone", async () => {
  const { runs: rows } = experimentAt("pair_matrix", "smoke");
  const seen = async (name) => {
    const run = await identify(rows.find(({ row }) => row === name).spec);
    const training = await newTraining(run, await prepareDataset(run, {}));
    using _ = training.network;
    using stepper = new Stepper(training);
    return range(run.spec.training.schedule.length).map((step) =>
      stepper.order.at(step + 1).examples.filter((s) => s.treebank === "sample-qaa")
    );
  };
  assertEquals(await seen("sample+sample-qaa"), await seen("sample-qaa"));

  const compact = experimentAt("pair_matrix", "compact").runs.filter(({ row, label = row }) =>
    !/thrice|@/.test(label)
  );
  const shapes = Map.groupBy(compact, ({ spec: { training, joint, corpus } }) => {
    const n = corpus.split("+").length;
    return `${n}: ${training.schedule.length} × ${training.batchSentences / n}, ${
      n === 1 || joint.exponent === 0
    }`;
  });
  assertEquals([...shapes].map(([shape, all]) => [shape, all.length]), [
    ["1: 1000 × 16, true", 10],
    ["2: 1000 × 16, true", 45],
  ]);
});

Deno.test("a mixed batch's loss is the sum of its languages' own, and its trees are theirs", async () => {
  const run = await identify(
    specify("constituency", { corpus: "sample+sample-qaa", scale: "smoke" }),
  );
  const job = await prepareDataset(run, {});
  using network = (await newTraining(run, job)).network;
  const { model } = network;
  const { train } = job.examples;
  const batch = [0, 150, 3, 120, 199].map((i) => train[i]);
  const adam = new Adam(network.parameters, run.spec.training.adam);
  const loss = (model, some) =>
    adam.accumulate(() =>
      model.loss(model.score(some), some.map((s) => s.gold), { sentences: 5, words: 40 })
    );
  const apart = batch.map((one) => loss(model.heads.get(one.treebank), [one]));
  assertAlmostEquals(loss(model, batch), apart.reduce((a, b) => a + b), 1e-3);
  adam.dispose();
  assertEquals(network.predict(batch), batch.map((one) => network.predict([one])[0]));
});

Deno.test("one folder parses each of its languages, as its record scored them", async (t) => {
  await using folder = scratch();
  const out = folder.path("model");
  const { record } = await train("constituency", {
    corpus: "sample+sample-qaa",
    scale: "smoke",
    steps: 100,
    out,
  });
  using parser = await loadParser(out, "constituency");
  assertEquals(parser.languages.map(({ code }) => code), ["en", "qaa"]);
  for (const { spec: { corpus }, test, treebanks: [part] } of byTreebank(record)) {
    const gold = (await loadCorpus("constituency", corpus)).test;
    const { scores, counts } = scoreBrackets(
      gold,
      parser.parse(gold.map(wordsOf), { language: corpus }),
    );
    assertEquals(counts, test.counts);
    assert(scores.f1 > 60, `${corpus}: ${scores.f1}`);
    const { chains, tags } =
      JSON.parse(Deno.readTextFileSync(`${out}/model.json`)).networks.parser.inventory[corpus];
    assertEquals(part.parameters, 2 * (128 * 64 + 3 * 64) + 65 * (chains.length + tags.length));
  }

  await t.step("from the command line, by code or by name", async () => {
    const words = "τηε δογ ραν .";
    const [tree] = parser.parse([words.split(" ")], { language: "qaa" });
    assertStringIncludes(formatTree(tree), "NΦ");
    assertEquals(
      await output(["parse", out, "--language", "qaa"], { stdin: words }),
      `${formatTree(tree)}\n`,
    );
    assertEquals(
      parser.parse("A dog ran.", { language: "english" }),
      parser.parse("A dog ran.", { language: "en" }),
    );
    const { code, err } = await parselab(["parse", out], { stdin: words });
    assertEquals([code, err], [
      1,
      "parselab: the language must be one of this joint model's: en (sample), qaa (sample-qaa)\n",
    ]);
  });
  await t.step("with confidences, for the languages that are calibrated", async () => {
    await output(["calibrate", out, "--corpus", "sample-qaa"]);
    using again = await loadParser(out, "constituency");
    const parse = (language) => again.parse([["a", "b"]], { language, confidence: true });
    assert(parse("qaa")[0].children[0].confidence > 0);
    assertThrows(() => parse("en"), ParselabError, "see `calibrate`");
  });
});

Deno.test("caps keep the treebanks' unequal sizes, and the length holds for every split", async () => {
  const joint = { share: 0.25, longest: 7, devSentences: 3 };
  const job = await prepareDataset(
    await identify(specify("constituency", { corpus: "sample", scale: "smoke", joint })),
    {},
  );
  const { train, dev, test } = job.examples;
  assertEquals([train.length, dev.length, test.length], [25, 3, 8]);
  assert([...train, ...dev, ...test].every(({ words }) => words.length <= 7));
});

Deno.test("what cannot be joint is refused", async () => {
  for (
    const [task, corpus, message] of [
      ["constituency", "sample+sample", "each once"],
      ["constituency", "sample+ud-sample", "ud-sample is a dependency treebank"],
      ["dependency", "ud-sample+ud-en-ewt", "a joint model takes constituency treebanks"],
      ["constituency", "sample+", 'no corpus is called ""'],
    ]
  ) await assertRejects(() => train(task, { corpus, scale: "smoke" }), ParselabError, message);
});
