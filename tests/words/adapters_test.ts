import { assert, assertAlmostEquals, assertEquals, assertNotEquals, assertRejects } from "#assert";
import { withStockOps } from "../../lib/engine/backend.ts";
import { valueAndGradients, withoutGradient } from "../../lib/engine/gradient.ts";
import { affine, fixedAffine } from "../../lib/engine/ops.ts";
import { Parameters, uniform } from "../../lib/engine/parameters.ts";
import { tf } from "../../lib/engine/tf.ts";
import { loadParser, ParselabError, train, wordsOf } from "../../lib/mod.ts";
import { readModel, writeModel } from "../../lib/network/folder.ts";
import { adaptedDense, isAdapter, mergeAdapters, plainDense } from "../../lib/nn/adapter.ts";
import { cachePath } from "../../lib/support/paths.ts";
import { filesOf, fixture, smoke, TINY, tinyHub } from "../support/encoders.ts";
import { scratch } from "../support/harness.ts";

const [OLD, NEW] = ["a".repeat(40), "b".repeat(40)];
const SENTENCES = [["The", "cat", "slept", "."], ["Go", "!"]];
const ADAPTED = { "words.0.adapters": { rank: 2 }, precision: "F32" };

const encoderWeights = async (folder) =>
  [...(await readModel(folder)).networks.parser.weights].filter(([name]) =>
    name.startsWith("words.0.")
  );

Deno.test("a product with a fixed matrix has the value and gradient of any product", () => {
  const outcome = (product) =>
    tf.tidy(() => {
      const [x, W, b] = [[13, 9], [9, 70], [70]].map((shape) =>
        tf.randomNormal(shape, 0, 1, "float32", 1)
      );
      const { value, gradients } = valueAndGradients(() => tf.sum(tf.sin(product(x, W, b))), [x]);
      return [value, ...gradients[0].dataSync()];
    });
  const expected = outcome(affine);
  for (const found of [outcome(fixedAffine), withStockOps(() => outcome(fixedAffine))]) {
    assertEquals(found.length, 1 + 13 * 9);
    found.forEach((x, i) => assertAlmostEquals(x, expected[i], 1e-3));
  }
});

Deno.test("a merged adapter gives what the adapter gave", () => {
  const matrix = (shape, values) => ({ shape, values: Float32Array.from(values) });
  const weights = new Map([
    ["map.weight", matrix([2, 2], [1, 2, 3, 4])],
    ["map.bias", matrix([2], [0.5, -0.5])],
    ["map.adapter.down", matrix([2, 1], [1, -2])],
    ["map.adapter.up", matrix([1, 2], [3, 5])],
  ]);
  const output = (weights, dense) => {
    const parameters = new Parameters({ seed: 1, weights });
    const layer = dense(parameters, uniform(1), 1)("map", 2, 2);
    const y = withoutGradient(() => layer(tf.tensor([[1, 1]])).arraySync());
    parameters.dispose();
    return y;
  };
  assertEquals(output(weights, adaptedDense), [[1.5, 0.5]]);
  assertEquals(output(mergeAdapters(weights), plainDense), [[1.5, 0.5]]);
});

for (const family of ["bert", "modernbert"]) {
  Deno.test(`adapters over ${family} from the hub are stored alone, and parse as they do stored whole`, async () => {
    await using folder = scratch();
    await using _ = tinyHub(folder, { [OLD]: filesOf(fixture(family)) }, { main: OLD });
    const light = await smoke("constituency", ADAPTED, "bert:org/tiny");
    const whole = await smoke("constituency", ADAPTED, `bert:${fixture(family)}`);
    const stored = await encoderWeights(light.folder);
    assert(stored.length > 0 && stored.every(([name]) => isAdapter(name)));
    assert(stored.every(([, { values }]) => values.some((x) => x !== 0)));
    assert((await encoderWeights(whole.folder)).some(([name]) => !isAdapter(name)));

    using first = await loadParser(light.folder);
    using second = await loadParser(whole.folder);
    const [found, expected] = [first, second].map((parser) => parser.kBest(SENTENCES, 2).flat());
    assertEquals(found.map(({ tree }) => tree), expected.map(({ tree }) => tree));
    found.forEach(({ score }, i) => assertAlmostEquals(score, expected[i].score, 1e-4));
  });
}

Deno.test("on another machine, the base is fetched at its commit, and checked", async () => {
  await using first = scratch();
  const files = filesOf(TINY);
  const altered = { ...files, "model.safetensors": files["model.safetensors"].with(-3, 7) };
  let model;
  {
    await using _ = tinyHub(first, { [OLD]: files }, { main: OLD });
    model = (await smoke("constituency", ADAPTED, "bert:org/tiny")).folder;
  }
  {
    await using second = scratch();
    await using _ = tinyHub(second, { [OLD]: files, [NEW]: altered }, { main: NEW });
    using parser = await loadParser(model);
    assertEquals(parser.parse(SENTENCES).map(wordsOf), SENTENCES);
    const options = { corpus: "sample", scale: "smoke", steps: 2, onProgress() {} };
    const next = await train("constituency", { ...options, from: model });
    assert((await encoderWeights(next.folder)).every(([name]) => isAdapter(name)));
  }
  await using third = scratch();
  await using _ = tinyHub(third, { [OLD]: altered }, { main: OLD });
  await assertRejects(() => loadParser(model), ParselabError, "has other weights");
});

Deno.test("the choice of adapters needs an encoder, and serves a dependency parser too", async () => {
  const options = {
    corpus: "ud-sample",
    scale: "smoke",
    steps: 2,
    tags: false,
    adapters: 3,
    onProgress() {},
  };
  await assertRejects(
    () => train("dependency", options),
    ParselabError,
    "adapters are for an encoder",
  );
  const { folder } = await train("dependency", { ...options, words: `bert:${TINY}` });
  const adapters = new Map(await encoderWeights(folder));
  assertEquals(adapters.get("words.0.0.qkv.adapter.down").shape, [16, 3]);
});

Deno.test("the tokeniser is borrowed and checked, and a card that holds its own still opens", async () => {
  await using first = scratch();
  const files = filesOf(fixture("roberta"));
  const tokenizer = JSON.parse(new TextDecoder().decode(files["tokenizer.json"]));
  const holding = first.path("holding");
  let model;
  let expected;
  {
    await using _ = tinyHub(first, { [OLD]: files }, { main: OLD });
    model = (await smoke("constituency", ADAPTED, "bert:org/tiny")).folder;
    using parser = await loadParser(model);
    expected = parser.kBest(SENTENCES, 2);
  }
  const stored = await readModel(model);
  const [state] = stored.networks.parser.description.vocabularies;
  assertEquals([state.tokenizer, state.used], [undefined, []]);
  Object.assign(state, { tokenizer, tokenizerDigest: undefined, used: [0, 2, 7] });
  await writeModel(holding, stored, "F32");

  await using second = scratch();
  const other = JSON.stringify({ ...tokenizer, normalizer: { type: "Lowercase" } });
  await using _ = tinyHub(second, { [OLD]: { ...files, "tokenizer.json": other } }, { main: OLD });
  await assertRejects(() => loadParser(model), ParselabError, "has another tokeniser");
  using parser = await loadParser(holding);
  assertEquals(parser.kBest(SENTENCES, 2), expected);
});

Deno.test("merged weights are kept for their own adapters alone, and a bad cache changes nothing", async () => {
  await using folder = scratch();
  await using _ = tinyHub(folder, { [OLD]: filesOf(TINY) }, { main: OLD });
  const { folder: model } = await smoke("constituency", ADAPTED, "bert:org/tiny");
  const ranked = async (model) => {
    using parser = await loadParser(model);
    return parser.kBest(SENTENCES, 2);
  };
  const merged = cachePath("merged");
  const kept = () => Array.from(Deno.readDirSync(merged), ({ name }) => `${merged}/${name}`);
  const expected = await ranked(model);
  const [file] = kept();
  const { ino, size } = Deno.statSync(file);
  assertEquals(await ranked(model), expected);
  assertEquals([kept(), Deno.statSync(file).ino], [[file], ino]);

  const stored = await readModel(model);
  stored.networks.parser.weights.get("words.0.0.up.adapter.up").values.fill(1);
  await writeModel(folder.path("changed"), stored, "F32");
  assertNotEquals(await ranked(folder.path("changed")), expected);

  Deno.truncateSync(file, size - 1);
  assertEquals(await ranked(model), expected);
  assertEquals(Deno.statSync(file).size, size);

  Deno.removeSync(merged, { recursive: true });
  Deno.writeTextFileSync(merged, "in the way");
  assertEquals(await ranked(model), expected);

  const base = cachePath("hub", "org/tiny", "model.safetensors");
  Deno.removeSync(merged);
  await ranked(model);
  Deno.writeFileSync(base, Deno.readFileSync(base).with(-3, 7));
  await assertRejects(() => ranked(model), ParselabError, "has other weights");
});
