/** The WebAssembly back end, beside the plain equations, the native one and the release's results. */
import { assert, assertAlmostEquals, assertEquals, assertThrows } from "#assert";
import { setBackend } from "../../lib/engine/backend.ts";
import { applicableChecks, compare } from "../../lib/engine/checks.ts";
import { useNative } from "../../lib/engine/choice.ts";
import { valueAndGradients, withoutGradient } from "../../lib/engine/gradient.ts";
import { affine, gather, gelu, indices } from "../../lib/engine/ops.ts";
import { constant, Parameters } from "../../lib/engine/parameters.ts";
import * as plain from "../../lib/engine/plain.ts";
import { nativeTensorCount, tf, usesBfloat16 } from "../../lib/engine/tf.ts";
import { loadTiles, MULTIPLY_ADDS } from "../../lib/engine/wasm/tiles.ts";
import { loadParser, ParselabError, readTrees, wordsOf } from "../../lib/mod.ts";
import { range } from "../../lib/support/arrays.ts";
import { stored } from "../release/programs/choices.ts";
import { order, parse } from "../release/programs/parse.ts";
import { assertKept, released } from "../release/support.ts";
import { sample } from "../support/harness.ts";
import { inputsOf, LARGE } from "./large.ts";

const { wasm } = await import("../../lib/engine/wasm/backend.ts");

/** A test that starts on WebAssembly, and must leave no tensor there. */
function wasmTest(name, test) {
  Deno.test(`on WebAssembly, ${name}`, async () => {
    setBackend(wasm);
    const held = nativeTensorCount();
    await test();
    setBackend(wasm);
    assertEquals(nativeTensorCount(), held);
  });
}

/** What `work` gives on WebAssembly, and then natively. */
async function onBoth(work) {
  const ours = await work();
  await useNative();
  const native = await work();
  setBackend(wasm);
  return [ours, native];
}

async function assertSameOnBoth(compute, name) {
  const [ours, native] = await onBoth(() =>
    withoutGradient(() => [compute()].flat().map((x) => [x.shape, x.dataSync()]))
  );
  assertEquals(ours.map(([shape]) => shape), native.map(([shape]) => shape), name);
  ours.forEach(([, values], k) =>
    assert(values.every((x, i) => Math.abs(x - native[k][1][i]) < 1e-4), name)
  );
}

wasmTest("each op agrees with its plain equation", () => {
  const checks = applicableChecks();
  assert(checks.length > 20);
  for (const { name, error } of checks) assertAlmostEquals(error(), 0, 1e-5, name);
  assertEquals(usesBfloat16(), false);
});

wasmTest("products are right at every edge of a tile, and with a reshaped bias", () => {
  const reshaped = (x, W, b) => affine(x, W, tf.reshape(b, [-1]));
  for (const rows of [1, 4, 5, 6, 121]) {
    for (const columns of [1, 7, 8, 9, 17]) {
      const shapes = [[rows, 5], [5, columns], [1, columns]];
      const check = compare(`${rows} ${columns}`, shapes, reshaped, plain.affine);
      assertAlmostEquals(check.error(), 0, 1e-5, check.name);
    }
  }
  tf.tidy(() => assertEquals(affine(tf.ones([0, 2]), tf.ones([2, 3])).shape, [0, 3]));
});

Deno.test("a tile is right in each form of its arithmetic, and writes only its own rows", async () => {
  for (const form of MULTIPLY_ADDS) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const heap = new Float32Array(memory.buffer);
    const x = [[1, 2, 3], [4, 5, 6]];
    const W = range(3).map((k) => range(8).map((j) => k - j));
    const bias = range(8);
    heap.set(x.flat(), 0);
    heap.set(W.flat(), 100);
    heap.set(bias, 200);
    const tiles = await loadTiles(memory, [form]);
    tiles.multiply(0, 4 * 3, 1, 4 * 100, 4 * 200, 4 * 300, 4 * 8);
    const expected = [...plain.affine(x, W, [bias]).flat(), ...new Float32Array(8)];
    assertEquals([...heap.subarray(300, 324)], expected, form);
  }
});

wasmTest("a tabulated curve is right past its table, and keeps NaN", () => {
  tf.tidy(() => {
    const found = gelu(tf.tensor([-1e4, -16, 16, 1e4, NaN])).arraySync();
    assertEquals(found.map(Math.abs), [0, 0, 16, 1e4, NaN]);
  });
});

wasmTest("large ops give the native results", async () => {
  for (const [name, [, op]] of Object.entries(LARGE)) {
    await assertSameOnBoth(() => op(...inputsOf(name)), name);
  }
});

wasmTest("splits and stacks of products give the native results", async () => {
  const some = (...shape) => tf.randomUniform(shape, -1, 1, "float32", shape.length + shape[0]);
  const cases = [
    () => tf.split(some(6, 4), [1, 3, 2]),
    () => tf.split(some(3, 6, 2), [2, -1], 1),
    () => tf.split(some(3, 2, 6), 3, -1),
    () => tf.matMul(some(4, 5), some(5, 3)),
    () => tf.matMul(some(4, 5), some(3, 5), false, true),
    () => tf.matMul(some(2, 4, 5), some(2, 5, 3)),
    () => tf.matMul(some(2, 5, 4), some(2, 3, 5), true, true),
    () => tf.matMul(some(2, 4, 5), some(1, 5, 3)),
    () => tf.maxPool(some(2, 1, 1, 3), [1, 1], 1, "valid"),
  ];
  for (const compute of cases) await assertSameOnBoth(compute, `${compute}`);
});

wasmTest("a bad index or shape, a gradient and too much memory are refused", () => {
  tf.tidy(() => {
    const x = tf.ones([2, 2]);
    assertThrows(() => gather(x, indices([2])), Error, "out of range");
    assertThrows(() => affine(x, tf.ones([3, 2])), Error, "do not fit");
    assertThrows(() => valueAndGradients(() => tf.sum(x), [x]), ParselabError, "only parses");
    for (const rows of [2 ** 15 - 1, 2 ** 16]) {
      const huge = () => gather(tf.ones([1, 2 ** 15]), indices(new Int32Array(rows)));
      assertThrows(huge, ParselabError, "more memory than WebAssembly has");
    }
  });
  // Memory that is never touched costs nothing.
  const shape = [2 ** 29];
  const weights = new Map([["x", { shape, values: new Float32Array(shape[0]) }]]);
  const add = () => new Parameters({ weights }).add("x", shape, constant(0));
  assertThrows(add, ParselabError, "more memory than WebAssembly has");
});

const KINDS = [
  "span-characters",
  "span-bert",
  "span-elmo-own",
  "graph-tags",
  "graph-spanning-tree",
  "joint-qaa",
  "ensemble",
];
for (const name of KINDS) {
  wasmTest(`${name} gives its native trees, confidences and k best`, async () => {
    const { models, result, ...input } = released(`parse-${name}`);
    const folders = models.map((model) => stored(`models/${model}`));
    assertKept(await parse({ ...input, models: folders }), result);
  });
}

wasmTest("a word orderer gives its native orders and attention", async () => {
  assertKept(await order(stored("models/word-order")), released("program-order"));
});

const sentences = (await readTrees(sample("dev.mrg"))).map(wordsOf);

for (const model of ["en-constituency", "en-dependency"]) {
  wasmTest(`${model} gives the native trees`, async () => {
    const [ours, native] = await onBoth(async () => {
      using parser = await loadParser(model);
      return parser.parse(sentences);
    });
    assertEquals(ours, native);
  });

  wasmTest(`a sentence's scores from ${model} do not depend on its batch`, async () => {
    using parser = await loadParser(model);
    const some = sentences.slice(0, 5);
    const scores = (batch) => parser.kBest(batch, 2).flat().map(({ score }) => score);
    assertEquals(scores(some), some.flatMap((words) => scores([words])));
  });
}
