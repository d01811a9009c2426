/** The queue of stock ops, its functions, and what happens when the device is full. */
import { assert, assertAlmostEquals, assertEquals, assertThrows } from "#assert";
import { counted } from "../../bench/counting.ts";
import { asOnGpu } from "../../bench/dispatched.ts";
import { attend } from "../../lib/engine/attention.ts";
import { withStockOps } from "../../lib/engine/backend.ts";
import { CHECKS } from "../../lib/engine/checks.ts";
import { valueAndGradients } from "../../lib/engine/gradient.ts";
import { resetRoom } from "../../lib/engine/memory.ts";
import { addon } from "../../lib/engine/native/addon.ts";
import { RUNS_BEFORE_COMPILING } from "../../lib/engine/native/functions.ts";
import { paddedTogether } from "../../lib/engine/native/padded_attention.ts";
import { FLOAT } from "../../lib/engine/native/value.ts";
import { affine, gather, indices } from "../../lib/engine/ops.ts";
import { nativeTensorCount, tf } from "../../lib/engine/tf.ts";
import { loadCorpus, ParselabError, wordsOf } from "../../lib/mod.ts";
import { Network, Random, spanParser, specify } from "../../lib/parts.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { Stepper } from "../../lib/train/loop.ts";

const close = (found, expected, tolerance = 1e-4) =>
  expected.forEach((x, i) =>
    assertAlmostEquals(found[i], x, tolerance * (1 + Math.abs(x)), `${i}`)
  );

Deno.test("doctor's check of a function runs one", () => {
  const { error } = CHECKS.find(({ name }) => name === "ops as one function");
  assert(counted(() => withStockOps(error)).inner > 0);
});

Deno.test("a function serves any shapes, numbers and indices, as the ops one by one do", () => {
  const random = new Random("queue");
  const counts = range(RUNS_BEFORE_COMPILING + 12).map((seed) => {
    const [rows, width, factor] = [2 + random.below(9), 2 + random.below(9), 2 + random.uniform()];
    const picks = range(1 + random.below(12)).map(() => random.below(rows));
    const results = () =>
      tf.tidy(() => {
        const [x, W] = [[rows, width], [width, 4]].map((shape) =>
          tf.randomUniform(shape, -1, 1, "float32", seed + 1)
        );
        const loss = () => {
          const [a, b] = tf.split(affine(gather(x, indices(picks)), W), 2, 1);
          const joined = tf.concat([tf.clipByValue(a, -0.4, 0.4), tf.slice(tf.tanh(b), 0, 1)]);
          return tf.sum(
            tf.mul(tf.softmax(tf.transpose(joined)), tf.mul(tf.transpose(joined), factor)),
          );
        };
        const { value, gradients } = valueAndGradients(loss, [x, W]);
        return [value, ...gradients.flatMap((gradient) => [...gradient.dataSync()])];
      });
    const expected = results();
    return counted(() => close(withStockOps(results), expected));
  });
  // A shape of 1 may spare TensorFlow.js an op, and so make another list.
  assert(counts.filter(({ ops }) => ops === 1).length >= 6);
});

Deno.test("one long sentence among many short ones is padded apart, and changes no result", () => {
  const lengths = [...range(60).map((i) => 2 + i % 5), 200, 3];
  assertEquals(paddedTogether(lengths).map(({ length }) => length), [61, 1]);
  tf.tidy(() => {
    const x = tf.randomUniform([2 * sum(lengths), 12], -1, 1, "float32", 1);
    const results = () => {
      const loss = () => tf.sum(tf.sin(attend(x, { lengths, heads: 2, divisor: 2, reach: 9 })));
      const { value, gradients } = valueAndGradients(loss, [x]);
      return [value, ...gradients[0].dataSync()];
    };
    close(withStockOps(results), results());
  });
});

Deno.test("a tensor holds no JavaScript array, which a function's thread could not let go of", () => {
  const buffer = new ArrayBuffer(256);
  // TensorFlow would share the one of these that is aligned as it likes.
  for (const offset of range(16)) {
    const values = new Float32Array(buffer, 4 * offset, 16).fill(1);
    const id = addon.createTensor([16], FLOAT, values);
    values.fill(2);
    assertEquals(addon.tensorDataSync(id)[0], 1);
    addon.deleteTensor(id);
  }
});

Deno.test("an op that fails in the queue says why, loses what follows, and leaks nothing", () => {
  const held = nativeTensorCount();
  withStockOps(() =>
    tf.tidy(() => {
      const after = tf.neg(gather(tf.ones([2, 2]), indices([2])));
      assertThrows(() => after.dataSync(), Error, "not in [0, 2)");
      assertThrows(() => tf.neg(after), Error, "lost");
      assertEquals(tf.neg(tf.ones([1])).arraySync(), [-1]);
    })
  );
  assertEquals(nativeTensorCount(), held);
});

const examples = (await loadCorpus("constituency", "sample")).train
  .map((gold) => ({ words: wordsOf(gold), gold }));
const rates = ["content", "attention", "relu", "residual"].map((at) =>
  `parser.encoder.${at}Dropout`
);
const spec = specify("constituency", {
  corpus: "sample",
  scale: "smoke",
  set: Object.fromEntries([...rates, "words.0.dropout"].map((name) => [name, 0])),
});

/** With no dropout, neither the ops nor the pieces of a batch may change these. */
async function lossesAndTrees(steps) {
  using network = await Network.create(spanParser, { ...spec, settings: spec.parser }, examples);
  using stepper = new Stepper({ network, examples, settings: spec.training, seed: 1 });
  const losses = range(steps).map((step) => stepper.take(step + 1, 1e-4).loss);
  resetRoom();
  return { losses, trees: network.predict(examples) };
}

/** A device that has no room for a longer pack of indices than this at once. */
function deviceOf(capacity) {
  const { createTensor } = addon;
  const device = { refusals: 0, [Symbol.dispose]: () => Object.assign(addon, { createTensor }) };
  addon.createTensor = (shape, type, data) => {
    if (type !== FLOAT || shape.length !== 1 || shape[0] <= capacity) {
      return createTensor(shape, type, data);
    }
    device.refusals++;
    throw new Error("Invalid TF_Status: 8\nMessage: OOM when allocating tensor");
  };
  return device;
}

Deno.test("training as on a GPU, in functions, follows the fused kernels", async () => {
  const expected = await lossesAndTrees(12);
  using _ = asOnGpu();
  close((await lossesAndTrees(12)).losses, expected.losses, 1e-3);
});

Deno.test("a batch that does not fit is split, and learns and parses the same", async () => {
  const expected = await lossesAndTrees(3);
  const held = nativeTensorCount();
  using _ = asOnGpu();
  using device = deviceOf(2000);
  const { losses, trees } = await lossesAndTrees(3);
  assert(device.refusals >= 2);
  close(losses, expected.losses);
  assertEquals(trees, expected.trees);
  assertEquals(nativeTensorCount(), held);
});

Deno.test("whichever function of a step runs out of memory, the step is taken once, and whole", async () => {
  const steps = RUNS_BEFORE_COMPILING + 4;
  using _ = asOnGpu();
  const expected = await lossesAndTrees(steps);
  const { startFunction, joinFunction } = addon;
  try {
    for (const failing of range(4)) {
      let [started, isUpdate] = [0, false];
      addon.startFunction = (name, inputs, outputs) => {
        isUpdate = outputs === 0;
        startFunction(name, inputs, outputs);
      };
      addon.joinFunction = (outputs) => {
        const ids = joinFunction(outputs);
        if (isUpdate || started++ !== failing) return ids;
        ids.forEach((id) => addon.deleteTensor(id));
        throw new Error("Invalid TF_Status: 8\nMessage: OOM when allocating tensor");
      };
      close((await lossesAndTrees(steps)).losses, expected.losses);
      assert(started > failing);
    }
  } finally {
    Object.assign(addon, { startFunction, joinFunction });
  }
});

Deno.test("a sentence that does not fit is one message, and the next is parsed", async () => {
  using network = await Network.create(spanParser, { ...spec, settings: spec.parser }, examples);
  using _ = asOnGpu();
  using _device = deviceOf(2000);
  const sentences = [3, 50].map((n) => ({ words: Array(n).fill("word") }));
  assertThrows(
    () => network.predict(sentences),
    ParselabError,
    "a sentence of 50 words does not fit",
  );
  assertEquals(network.predict([sentences[0]]).map(wordsOf), [sentences[0].words]);
});
