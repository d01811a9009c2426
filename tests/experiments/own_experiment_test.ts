/** Words, losses and grids that a user defines. */
import { assert, assertEquals, assertNotEquals, assertRejects } from "#assert";
import { fingerprint } from "../../lib/runs/fingerprint.ts";
import {
  judge,
  loadParser,
  ParselabError,
  runExperiment,
  summarise,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { constant, defineLoss, defineWords, lookUp, normal, tf } from "../../lib/parts.ts";
import { exists } from "../../lib/support/files.ts";
import { sample, scratch, withVariables } from "../support/harness.ts";

Deno.test("a fingerprint follows all that the code refers to, and nothing else", async () => {
  let rate = 1;
  let helper = (x) => x * rate;
  let shadowed = 0;
  const table = new Map([["a", [1]]]);
  const weights = new Float32Array(2);
  const pattern = { rule: /a/ };
  class Base {
    size() {
      return weights;
    }
  }
  class Layer extends Base {}
  const layer = new Layer();
  const even = (n) => n === 0 || !even(n - 1);
  const code = {
    build(shadowed) {
      return [helper(shadowed), table, layer, pattern, even, tf.relu, Math.PI];
    },
  };
  const seen = [await fingerprint(code)];
  shadowed++;
  assertEquals([await fingerprint(code), shadowed], [seen[0], 1]);
  const edits = [
    () => rate = 2,
    () => rate = "2",
    () => helper = (x) => x + rate,
    () => table.get("a").push(2),
    () => weights[1] = 1,
    () => pattern.rule = /b/,
  ];
  for (const edit of edits) {
    edit();
    seen.push(await fingerprint(code));
  }
  assertEquals(new Set(seen).size, edits.length + 1);
});

let longest = 9;
let weight = 1;
const lengthOf = (word) => 3 + Math.min(word.length, longest);
defineWords("lengths", {
  build(parameters) {
    const table = parameters.add("table", [20, 8], normal(1));
    return { width: 8, embed: (sentences) => lookUp(table.value, sentences, lengthOf) };
  },
});
defineLoss("weighted", (model, ...rest) => tf.mul(model.loss(...rest), weight));

const files = (ending) =>
  Object.fromEntries(["train", "dev", "test"].map((s) => [s, sample(`${s}.${ending}`)]));

Deno.test("a grid is cached, and an edit to its code trains just the rows that it touches", async () => {
  await using folder = scratch();
  using _ = withVariables({ PARSELAB_RESULTS: folder.path() });
  const grid = {
    name: "mine",
    task: "constituency",
    corpus: files("mrg"),
    steps: 1,
    seeds: [4, 5],
    set: { "parser.encoder.layers": 0, "parser.encoder.width": 16 },
    rows: {
      "=plain": {},
      lengths: { words: "characters+lengths" },
      weighted: { loss: "weighted" },
    },
  };
  const records = async (options) =>
    (await runExperiment(grid, options)).rows.map(({ record }) => record);
  const first = await records();
  assertEquals(await records(), first);
  assert(exists(folder.path("runs", `${first[5].hash}.json`)));
  assert(Deno.readTextFileSync(folder.path("tables", "mine.csv")).includes(",'=plain@5,"));
  const results = await runExperiment(grid);
  assertEquals(summarise(results).map(({ row, seeds }) => [row, seeds]), [["=plain", 2], [
    "lengths",
    2,
  ], ["weighted", 2]]);
  assertEquals(judge(results).map(({ claim }) => claim), [
    "lengths beats =plain",
    "weighted beats =plain",
  ]);

  longest = 4;
  assertEquals((await runExperiment(grid, { train: "nothing" })).missing, ["lengths", "lengths@5"]);
  longest = 9;
  weight = 2;
  const second = await records();
  assertEquals(second.slice(0, 4), first.slice(0, 4));
  assertNotEquals(second[4].hash, first[4].hash);
  assertEquals(second[4].curve[0].loss, 2 * first[0].curve[0].loss);
});

Deno.test("defined words serve the graph parser too, and its stored model opens", async () => {
  const options = {
    corpus: files("conllu"),
    scale: "smoke",
    steps: 2,
    tags: false,
    onProgress() {},
  };
  using parser = await loadParser(
    (await train("dependency", { ...options, words: "lengths" })).folder,
  );
  assertEquals(parser.parse("Dogs bark")[0].words.length, 2);
  defineWords("mapped", { fit: () => new Map(), build() {} });
  await assertRejects(
    () => train("dependency", { ...options, words: "mapped" }),
    ParselabError,
    "must be JSON",
  );
  await assertRejects(
    () => train("dependency", { ...options, loss: "absent" }),
    ParselabError,
    "no loss is called",
  );
});

Deno.test("a model opens only while its words give the vectors that they gave", async () => {
  const define = (cap) =>
    defineWords("capped", {
      build(parameters) {
        const table = parameters.add("table", [20, 4], constant(0));
        const rowOf = (word) => 3 + Math.min(word.length, cap);
        return { width: 4, embed: (sentences) => lookUp(table.value, sentences, rowOf) };
      },
    });
  define(9);
  const options = { corpus: "sample", scale: "smoke", steps: 2, words: "capped", onProgress() {} };
  const { folder } = await train("constituency", options);
  define(10);
  await assertRejects(() => loadParser(folder), ParselabError, 'the words "capped" no longer give');
  defineWords("capped", {
    build(weights) {
      const E = weights.add("table", [20, 4], normal(1));
      return { width: 4, embed: (all) => lookUp(E.value, all, (w) => Math.min(12, w.length + 3)) };
    },
  });
  using tidied = await loadParser(folder);
  assertEquals(wordsOf(tidied.parse("Dogs bark")[0]), ["Dogs", "bark"]);
});

Deno.test("a faulty grid is refused before anything trains", async () => {
  const grid = {
    name: "mine",
    task: "constituency",
    corpus: "sample",
    scale: "smoke",
    rows: { a: {} },
  };
  const faults = [
    [{ name: "../x" }, "must suit a file"],
    [{ name: "baselines" }, "parselab's own"],
    [{ rows: {} }, "no rows"],
    [{ rows: { "a@2": {} } }, "marks a seed"],
    [{ seeds: 2 }, "seeds: give a list of the seeds, as in [1, 2]"],
    [{ claims: { claim: "", better: "a", worse: "a" } }, "claims: give a list, even of one"],
    [{ claims: ["a beats b"] }, "claims.0: give { claim, better, worse }"],
    [{ rows: ["a"] }, "rows: give each row by its name"],
    [{ seeds: [1, 1] }, "all different"],
    [{ claims: [{ claim: "", better: "b", worse: "a" }] }, '"b", which is no row'],
  ];
  for (const [change, cause] of faults) {
    await assertRejects(
      async () => await runExperiment({ ...grid, ...change }),
      ParselabError,
      cause,
    );
  }
});
