import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertNotEquals,
  assertRejects,
  assertStringIncludes,
  assertThrows,
} from "#assert";
import { prepareDataset } from "../../lib/runs/dataset.ts";
import {
  Interrupted,
  loadCorpus,
  loadParser,
  ParselabError,
  scoreAttachments,
  scoreBrackets,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { subBatches } from "../../lib/network/predict.ts";
import { identify } from "../../lib/runs/identify.ts";
import { specify } from "../../lib/runs/specify.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { exists } from "../../lib/support/files.ts";
import { cachePath } from "../../lib/support/paths.ts";
import { Random } from "../../lib/support/random.ts";
import { epochBatches } from "../../lib/train/batches.ts";
import { foldsOf } from "../../lib/train/jackknife.ts";
import { scheduleOf } from "../../lib/train/schedule.ts";
import { CLI, parselab, sample, scratch, start } from "../support/harness.ts";

const SAMPLES = { constituency: "sample", dependency: "ud-sample" };
const smoke = (task, options = {}) =>
  train(task, { corpus: SAMPLES[task], scale: "smoke", onProgress() {}, ...options });
const weightsOf = ({ folder }) => JSON.parse(Deno.readTextFileSync(`${folder}/model.json`)).weights;
const sentences = (...lengths) => lengths.map((n) => ({ words: Array(n).fill("a") }));

Deno.test("the span parser learns the sample, and its record is the stored model's score", async () => {
  const { record, folder } = await smoke("constituency");
  const { test } = await loadCorpus("constituency", "sample");
  assert(record.dev.scores.f1 > 70, `${record.dev.scores.f1}`);
  assertAlmostEquals(record.dev.scores.f1, Math.max(...record.curve.map(({ dev }) => dev)), 1);
  using parser = await loadParser(folder);
  assertEquals(scoreBrackets(test, parser.parse(test.map(wordsOf))).counts, record.test.counts);
  assert(!/baker|Where/.test(JSON.stringify(record)));
});

Deno.test("the graph parser learns the sample, and scores as it parses bare words", async () => {
  const { test } = await loadCorpus("dependency", "ud-sample");
  for (const options of [{}, { tags: false, set: { "parser.decoder": "spanning-tree" } }]) {
    const { record, folder } = await smoke("dependency", options);
    assert(record.dev.scores.las > 60, `${record.dev.scores.las}`);
    using parser = await loadParser(folder);
    const trees = parser.parse(test.map(({ words }) => words.map(({ form }) => form)));
    assertEquals(scoreAttachments(test, trees).counts, record.test.counts);
  }
});

Deno.test("no sentence is tagged by a tagger that saw its tags", async () => {
  for (const { held, rest } of foldsOf(range(11), 4)) {
    assertEquals([...held, ...rest].sort((a, b) => a - b), range(11));
  }
  // Each half of the training set, and the dev set, has a tag of its own.
  await using folder = scratch();
  const tagged = (tag, file = "dev.conllu") =>
    Deno.readTextFileSync(sample(file)).replace(/^(\d+\t[^\t]+\t_\t)\w+/gm, `$1${tag}`);
  const corpus = {
    train: folder.file("train", tagged("A") + tagged("B")),
    dev: folder.file("dev", tagged("C", "test.conllu")),
  };
  const { examples } = await prepareDataset(
    await identify(specify("dependency", { corpus, scale: "smoke" })),
    {},
  );
  const seen = (some) => [...new Set(some.flatMap(({ tags }) => tags))];
  assertEquals([seen(examples.train.slice(0, 16)), seen(examples.train.slice(16))], [["B"], ["A"]]);
  assert(!seen(examples.dev).includes("C"));
});

for (const task of Object.keys(SAMPLES)) {
  Deno.test(`a ${task} run repeats exactly, interrupted or not, and its seed matters`, async () => {
    const options = { steps: 24, again: true };
    const whole = await smoke(task, options);
    const expected = weightsOf(whole);
    const stop = new AbortController();
    const steps = [];
    const onProgress = ({ stage, step }) =>
      stage === "parser" && steps.push(step) === 11 && stop.abort();
    await assertRejects(
      () => smoke(task, { ...options, onProgress, signal: stop.signal }),
      Interrupted,
      "step 11",
    );
    const resumed = await smoke(task, { ...options, onProgress });
    assertEquals(steps, range(24).map((i) => i + 1));
    assertEquals(weightsOf(resumed), expected);
    assertEquals(resumed.record.curve.map((p) => p.loss), whole.record.curve.map((p) => p.loss));
    assertNotEquals(weightsOf(await smoke(task, { ...options, seed: 2 })), expected);
  });
}

Deno.test("a finished run is not repeated", async () => {
  const first = await smoke("constituency", { steps: 2 });
  const second = await smoke("constituency", { steps: 2, onProgress: () => assert(false) });
  assertEquals(second, first);
});

Deno.test("the number of threads changes no result", async () => {
  await using folder = scratch();
  for (const PARSELAB_THREADS of ["1", "3"]) {
    const args = [
      "train",
      "constituency",
      "--corpus=sample",
      "--steps=3",
      `--out=${folder.path(PARSELAB_THREADS)}`,
    ];
    await parselab(args, {
      env: { ...folder.emptyCache(`cache${PARSELAB_THREADS}`), PARSELAB_THREADS },
    });
  }
  assertEquals(weightsOf({ folder: folder.path("1") }), weightsOf({ folder: folder.path("3") }));
});

Deno.test("after a kill, the same command goes on from its checkpoint", async () => {
  await using folder = scratch();
  const { hash } = await identify(
    specify("constituency", { corpus: "sample", scale: "smoke", steps: 1e6 }),
  );
  const args = [
    "train",
    "constituency",
    "--corpus=sample",
    "--scale=smoke",
    "--steps=1000000",
    `--out=${folder.path("m")}`,
  ];
  const killed = start(Deno.execPath(), [...CLI, ...args]);
  let ended = false;
  killed.status.then(() => ended = true);
  while (!ended && !exists(cachePath("runs", hash, "checkpoint.safetensors"))) {
    await new Promise((done) => setTimeout(done, 100));
  }
  killed.kill("SIGKILL");
  await Promise.all([killed.output(), killed.stdin.close()]);

  const again = start(Deno.execPath(), [...CLI, ...args]);
  let log = "";
  let interrupted = false;
  for await (const text of again.stderr.pipeThrough(new TextDecoderStream())) {
    log += text;
    if (!interrupted && /Resuming|parser: step/.test(log)) {
      interrupted = true;
      again.kill("SIGINT");
    }
  }
  await Promise.all([again.stdout.cancel(), again.stdin.close()]);
  const [from, to] = [/Resuming from step (\d+)/, /stopped at step (\d+)/].map((p) =>
    Number(log.match(p)?.[1])
  );
  assert(from > 0 && to > from, log);
  assertEquals((await again.status).code, 130);

  Deno.truncateSync(cachePath("runs", hash, "checkpoint.safetensors"), 50_000);
  assertStringIncludes((await parselab(args)).err, "checkpoint.safetensors: cut short");
});

Deno.test("a loss that is not finite stops training with a clear error", async () => {
  for (const task of Object.keys(SAMPLES)) {
    const set = { "training.learningRate": 1e30 };
    await assertRejects(
      () => smoke(task, { set }),
      ParselabError,
      "so training stopped; try a learning rate below",
    );
  }
});

Deno.test("a mistyped setting is refused by name", async () => {
  assertThrows(
    () => specify("constituency", { corpus: "sample", set: { "parser.layer": 2 } }),
    ParselabError,
    "no setting parser.layer",
  );
  await assertRejects(
    () => smoke("constituency", { set: { "parser.encoder.width": 3 } }),
    ParselabError,
    "parser.encoder.width",
  );
});

Deno.test("an epoch holds every sentence once, in batches of like size", () => {
  const examples = sentences(...range(500).map((i) => 1 + i * i % 47));
  const batches = epochBatches(examples, { batchSentences: 32, sortedBatches: 8 }, new Random(1));
  assertEquals(
    batches.flatMap((b) => b.examples.map((e) => examples.indexOf(e))).sort((a, b) => a - b),
    range(500),
  );
  for (const { examples, size } of batches) {
    assertAlmostEquals(sum(examples.map((e) => e.words.length)), size.words, 47);
  }
});

Deno.test("a long sentence goes through alone", () => {
  assertEquals(subBatches(sentences(600, ...Array(60).fill(2)), 2000), [range(61).slice(1), [0]]);
});

Deno.test("the rate warms up, then decays or halves on a plateau", () => {
  const base = { learningRate: 1, warmupSteps: 2 };
  const linear = scheduleOf({
    ...base,
    schedule: { kind: "linear", length: 2, unit: "epochs", checks: 2 },
  }, 5);
  assertEquals([1, 2, 3, 10].map((step) => linear.rate(step, [])), [0.5, 1, 1, 1 / 8]);
  assertEquals(range(10).map((i) => i + 1).filter(linear.checksAt), [5, 10]);
  const plateau = scheduleOf({
    ...base,
    schedule: { kind: "plateau", checksPerEpoch: 1, halveAfter: 5, stopAfter: 18 },
  }, 10);
  const flat = (epochs) => range(epochs + 1).map((i) => ({ step: 10 * (i + 1), dev: 50 }));
  assertEquals([5, 6, 12].map((epochs) => plateau.rate(999, flat(epochs))), [1, 0.5, 0.25]);
  assertEquals([18, 19].map((epochs) => plateau.finished(0, flat(epochs))), [false, true]);
});
