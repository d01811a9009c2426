import { assert, assertEquals, assertMatch, assertRejects } from "#assert";
import { loadParser, ParselabError, train } from "../../lib/mod.ts";
import { exists, remove } from "../../lib/support/files.ts";
import { scratch, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const quick = { corpus: "sample", scale: "smoke", steps: 1, onProgress() {} };
const untrained = { ...quick, seed: 404, onProgress: () => assert(false, "training began") };

Deno.test("a model that is already in the folder is kept, and the message says where", async () => {
  await using folder = scratch();
  const out = folder.path("model");
  const first = await train("constituency", { ...quick, out });
  await train("constituency", { ...quick, out });
  assert(!exists(`${out}/previous`));
  const said = await notices(() => train("constituency", { ...quick, out, seed: 2 }));
  const [, kept] = /which is kept in (.*)/.exec(said);
  using old = await loadParser(kept);
  using now = await loadParser(out);
  assertEquals(old.training.run, first.record.hash);
  assertEquals(JSON.parse(Deno.readTextFileSync(`${kept}/record.json`)).hash, first.record.hash);
  assert(now.training.run !== first.record.hash);
});

Deno.test("runs that deliver to one folder at once take turns, and every model is kept", async () => {
  await using folder = scratch();
  const runs = await Array.fromAsync(
    [1, 2, 3],
    (seed) => train("constituency", { ...quick, seed }),
  );
  const out = folder.path("model");
  await Promise.all([1, 2, 3].map((seed) => train("constituency", { ...quick, seed, out })));
  const earlier = Array.from(
    Deno.readDirSync(`${out}/previous`),
    (f) => `${out}/previous/${f.name}`,
  );
  const found = [];
  for (const kept of [out, ...earlier]) {
    using parser = await loadParser(kept);
    assertEquals(
      JSON.parse(Deno.readTextFileSync(`${kept}/record.json`)).hash,
      parser.training.run,
    );
    found.push(parser.training.run);
  }
  assertEquals(found.sort(), runs.map(({ record }) => record.hash).sort());
});

Deno.test("a model that was trained without a folder outlasts the cache", async () => {
  await using folder = scratch();
  const data = folder.path("data");
  using _ = withVariables({ ...folder.emptyCache(), PARSELAB_HOME: "", XDG_DATA_HOME: data });
  const { folder: model, record } = await train("constituency", quick);
  await remove(folder.path("cache"));
  assertEquals(model, `${data}/parselab/models/${record.hash}`);
  using parser = await loadParser(model);
  assertEquals(parser.training.run, record.hash);
});

Deno.test("a replacement that was killed between its two files loses neither model", async () => {
  await using folder = scratch();
  const out = folder.path("model");
  const first = await train("constituency", { ...quick, out });
  const card = Deno.readFileSync(`${out}/model.json`);
  const second = await train("constituency", { ...quick, out, seed: 2 });
  Deno.writeFileSync(`${out}/model.json`, card);
  await train("constituency", { ...quick, out, seed: 2 });
  const [kept, ...others] = Deno.readDirSync(`${out}/previous`);
  using old = await loadParser(`${out}/previous/${kept.name}`);
  using now = await loadParser(out);
  assertEquals([old.training.run, now.training.run, others], [
    first.record.hash,
    second.record.hash,
    [],
  ]);
});

Deno.test("someone else's weights, and a folder that cannot be made, are refused before training", async () => {
  await using folder = scratch();
  const theirs = folder.file("weights.safetensors", "precious");
  const refusals = [[folder.path(), "not a parselab model's"], [`${theirs}/model`, "is a file"], [
    "/proc/model",
    "cannot be written",
  ]];
  for (const [out, cause] of refusals) {
    await assertRejects(() => train("constituency", { ...untrained, out }), ParselabError, cause);
  }
  assertEquals(Deno.readTextFileSync(theirs), "precious");
});

Deno.test("a model whose card was edited is refused", async () => {
  await using folder = scratch();
  const out = folder.path("model");
  await train("dependency", {
    ...quick,
    corpus: "ud-sample",
    out,
    set: { "tagger.settings.layers": 2 },
  });
  const text = Deno.readTextFileSync(`${out}/model.json`);
  const edits = [
    [({ networks }) => networks.tagger.settings.layers = 1, "was it edited?"],
    [({ networks }) => delete networks.tagger, "lacks the tagger"],
  ];
  for (const [edit, cause] of edits) {
    const card = JSON.parse(text);
    edit(card);
    Deno.writeTextFileSync(`${out}/model.json`, JSON.stringify(card));
    await assertRejects(() => loadParser(out), ParselabError, cause);
  }
});

Deno.test("weights that cannot be stored fail the run, every time", async () => {
  const options = { ...quick, set: { "training.learningRate": 1e6, "training.warmupSteps": 0 } };
  for (const _ of [1, 2]) {
    const said = await notices(() =>
      assertRejects(() => train("constituency", options), ParselabError, "cannot be stored as F16")
    );
    assertMatch(said, /training a constituency parser/);
  }
});
