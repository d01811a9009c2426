/** What a release stores, and what later ones must go on meaning by it. */
import { basename } from "node:path";
import { assert, assertAlmostEquals, assertEquals, assertNotEquals, assertRejects } from "#assert";
import { scoresOf } from "../../lib/evaluate/counts.ts";
import { readModel } from "../../lib/network/folder.ts";
import { identify } from "../../lib/runs/identify.ts";
import { readEvaluation, readRecord } from "../../lib/runs/record.ts";
import { specify } from "../../lib/runs/specify.ts";
import { findRecord, storeRecord } from "../../lib/runs/store.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { sample, scratch, withVariables } from "../support/harness.ts";
import * as api from "../../lib/mod.ts";

const { loadParser, ParselabError, runExperiment, train } = api;
const quick = { corpus: "sample", scale: "smoke", steps: 2, onProgress() {} };

Deno.test("the stable API keeps its names", () => {
  const released =
    `Interrupted ParselabError compare drawArcs drawConnections drawTree figure formatConllu formatTree formsOf jointTable judge
    learningCurves leaves loadBracketRules loadCorpus loadParser loadWordOrderer pairTable pairedBootstrap parseBrackets
    parseConll prepareTree published readConll readTrees reliability reliabilityDiagram runExperiment
    samplingShares scoreAttachments scoreBrackets scoreInterval summarise table train wordsOf`
      .split(/\s+/);
  const added = ["kit", "tabulate", "treeConfidence", "loadDomains", "scoreConll18", "verdictRows"];
  assertEquals(Object.keys(api), [...released, ...added].sort());
});

// If these move, results have changed: raise the component's revision, and pin the new values.
const PINNED = {
  constituency: {
    corpus: "sample",
    hash: "5177e8c6ac11b93c",
    losses: [39.988, 36.923, 35.792, 33.923],
  },
  dependency: {
    corpus: "ud-sample",
    hash: "3ac726584a89a4eb",
    losses: [38.864, 39.861, 15.243, 14.983],
  },
};
for (const [task, { corpus, hash, losses }] of Object.entries(PINNED)) {
  Deno.test(`a ${task} run keeps its hash and its loss curve`, async () => {
    const rest = task === "dependency" ? { tags: false, set: { "parser.softmaxSteps": 2 } } : {};
    const { record } = await train(task, { ...quick, corpus, steps: 4, ...rest });
    assertEquals([record.hash, record.curve.length], [hash, losses.length]);
    record.curve.forEach(({ loss }, i) => assertAlmostEquals(loss, losses[i], 0.02));
  });
}

Deno.test("a run's hash follows its files' contents, and not their folder", async () => {
  await using folder = scratch();
  const text = Deno.readTextFileSync(sample("train.mrg"));
  const hash = async (train) =>
    (await identify(specify("constituency", { corpus: { train, dev: sample("dev.mrg") } }))).hash;
  assertEquals(await hash(folder.file("train.mrg", text)), await hash(sample("train.mrg")));
  assertNotEquals(
    await hash(folder.file("train.mrg", `${text}(A (B c))`)),
    await hash(sample("train.mrg")),
  );
});

Deno.test("every committed record opens, and its scores follow from its counts", async () => {
  for (const [shelf, read] of [["runs", readRecord], ["evaluations", readEvaluation]]) {
    for (const { name } of Deno.readDirSync(packagePath("results", shelf))) {
      const { hash, model = hash, dev, test } = await read(packagePath("results", shelf, name));
      assertEquals(model, basename(name, ".json"));
      for (const { scores, counts } of [dev, test].filter(Boolean)) {
        assertEquals(scoresOf(counts, ...Object.keys(scores)), scores);
      }
    }
  }
});

Deno.test("the committed tables follow from the committed records", async () => {
  await using folder = scratch();
  using _ = withVariables({ PARSELAB_RESULTS: folder.path() });
  for (
    const name of Array.from(
      Deno.readDirSync(packagePath("results", "tables")),
      (f) => basename(f.name, ".csv"),
    ).filter((name) => name !== "verdicts")
  ) {
    await runExperiment(name, { scale: "compact" });
    const [ours, committed] = [folder.path(), packagePath("results")].map((store) =>
      Deno.readTextFileSync(`${store}/tables/${name}.csv`)
    );
    assertEquals(ours, committed);
  }
});

Deno.test("a shipped pre-trained model is under 12 MB, and comes from a committed run", async () => {
  for (const name of ["en-elmo", "en-word-order", "en-word-order-no-attention"]) {
    const folder = packagePath("results", "models", name);
    const { training } = await readModel(folder);
    const bytes = sum(
      [...Deno.readDirSync(folder)].map((f) => Deno.statSync(`${folder}/${f.name}`).size),
    );
    assert(bytes < 12e6 && await findRecord(training.run), name);
  }
});

Deno.test("a damaged or newer model is refused by name, and never overwritten", async () => {
  await using folder = scratch();
  const out = folder.path("model");
  const card = `${out}/model.json`;
  await train("constituency", { ...quick, out });
  await assertRejects(
    () => loadParser(out, "dependency"),
    ParselabError,
    "is a constituency parser",
  );
  Deno.truncateSync(`${out}/weights.safetensors`, 9000);
  await assertRejects(() => loadParser(out), ParselabError, "weights.safetensors: damaged");
  await assertRejects(() => train("constituency", { ...quick, out }), ParselabError, "damaged");
  assertEquals(Deno.statSync(`${out}/weights.safetensors`).size, 9000);
  for (const [text, cause] of [['{"format": 2}', "format 2 is newer"], ['{"form', "damaged"]]) {
    Deno.writeTextFileSync(card, text);
    await assertRejects(() => loadParser(out), ParselabError, `model.json: ${cause}`);
    await assertRejects(
      () => train("constituency", { ...quick, out }),
      ParselabError,
      `model.json: ${cause}`,
    );
    assertEquals(Deno.readTextFileSync(card), text);
  }
});

Deno.test("a newer record is refused by name, and never overwritten", async () => {
  await using folder = scratch();
  using _ = withVariables({ PARSELAB_RESULTS: folder.path() });
  const { record } = await train("constituency", quick);
  const path = folder.path("runs", `${record.hash}.json`);
  await storeRecord(record);
  assertEquals(await findRecord(record.hash), record);
  Deno.writeTextFileSync(path, '{"format": 2}');
  await assertRejects(() => storeRecord(record), ParselabError, `${path}: format 2 is newer`);
  assertEquals(Deno.readTextFileSync(path), '{"format": 2}');
});
