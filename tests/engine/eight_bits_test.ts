import { assert, assertAlmostEquals, assertEquals, assertRejects } from "#assert";
import { join } from "node:path";
import { valueAndGradients } from "../../lib/engine/gradient.ts";
import { biRecurrence } from "../../lib/engine/lstm.ts";
import { affine, fixedAffine } from "../../lib/engine/ops.ts";
import { normal, Parameters } from "../../lib/engine/parameters.ts";
import * as plain from "../../lib/engine/plain.ts";
import { withEightBits } from "../../lib/engine/precision.ts";
import { gainsByEightBits, nativeTensorCount, rounding, tf } from "../../lib/engine/tf.ts";
import { formsOf, loadParser, readConll } from "../../lib/mod.ts";
import { readModelBytes, writeModelBytes } from "../../lib/network/folder.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { decodeCard, encodeCard } from "../../lib/network/stored.ts";
import { BertConfig, bertLayer } from "../../lib/nn/bert.ts";
import { Layout } from "../../lib/nn/layout.ts";
import { compilerCall, ensureEnvironment } from "../../lib/setup/environment.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { Random } from "../../lib/support/random.ts";
import { run, sample, scratch, withVariables } from "../support/harness.ts";

const random = new Random("eight bits");
const drawn = (rows, columns) => range(rows).map(() => range(columns).map(() => random.normal()));

function weights(input, output) {
  const parameters = new Parameters({ seed: 1 });
  const W = parameters.add("W", [input, output], normal(1));
  const b = parameters.add("b", [output], normal(1));
  return { W, b, parameters, [Symbol.dispose]: () => parameters.dispose() };
}

function relativeError(found, expected) {
  const errors = expected.map((x, i) => found[i] - x);
  return Math.sqrt(plain.dot(errors, errors) / plain.dot(expected, expected));
}

const product = (x, { W, b }) =>
  tf.tidy(() => withEightBits(() => affine(tf.tensor(x), W.value, b.value)).arraySync());

Deno.test("8 bits come within their rounding of the equation, at every edge", () => {
  for (const [rows, input, output] of [[1, 256, 256], [7, 257, 319], [13, 383, 321]]) {
    using layer = weights(input, output);
    const x = drawn(rows, input);
    const exact = plain.affine(x, layer.W.value.arraySync(), [[...layer.b.read()]]);
    const error = relativeError(product(x, layer).flat(), exact.flat());
    assert(0.002 < error && error < 0.025, `${[rows, input, output]}: ${error}`);
  }
});

Deno.test("a matrix that was rounded ahead gives the very same products", () => {
  using layer = weights(300, 260);
  const stored = layer.parameters.snapshot();
  const parameters = new Parameters({ weights: stored.set("W", rounding()(stored.get("W"))) });
  const W = parameters.add("W", [300, 260], normal(1));
  const x = drawn(7, 300);
  assert(W.read().length < 300 * 260 / 2);
  assertEquals(product(x, { W, b: layer.b }), product(x, layer));
  parameters.dispose();
});

Deno.test("the largest inputs and weights side by side do not overflow", () => {
  using layer = weights(256, 256);
  const W = range(256).map(() => range(256).map((j) => j % 2 ? 1 : -1));
  layer.W.assign(Float32Array.from(W.flat()));
  const x = [range(256).map((k) => k % 128 === 0 ? -1 : 1)];
  const exact = plain.affine(x, W, [[...layer.b.read()]]);
  assertAlmostEquals(relativeError(product(x, layer).flat(), exact.flat()), 0, 0.04);
});

Deno.test("a row's result does not depend on its batch, even beside huge values and NaN", () => {
  using layer = weights(300, 260);
  const x = drawn(900, 300);
  x[1][5] = 1e6;
  x[2][299] = NaN;
  x[3].fill(0);
  const together = product(x, layer);
  for (const i of [0, 1, 4, 5, 6, 899]) assertEquals(product([x[i]], layer), [together[i]]);
  assert(together[2].every(Number.isNaN));
  assertEquals(together[3], [...layer.b.read()]);
});

Deno.test("in training, only weights that do not learn are rounded, forward and back", () => {
  using layer = weights(260, 300);
  const x = drawn(5, 260);
  const dy = drawn(5, 300);
  const exact = dy.flatMap((row) => layer.W.value.arraySync().map((w) => plain.dot(row, w)));
  const [fixed, learning] = [fixedAffine, affine].map((op) => {
    const W = layer.W.value;
    return tf.tidy(() => {
      const input = tf.tensor(x);
      const loss = () => tf.sum(tf.mul(op(input, W), tf.tensor(dy)));
      const { gradients } = valueAndGradients(() => withEightBits(loss), [input]);
      return relativeError(gradients[0].dataSync(), exact);
    });
  });
  assert(0.002 < fixed && fixed < 0.012, `${fixed}`);
  assertAlmostEquals(learning, 0, 1e-5);
});

Deno.test("the rounded weights follow a change, and are freed with the others", () => {
  const held = nativeTensorCount();
  {
    using layer = weights(256, 256);
    const x = drawn(1, 256);
    product(x, layer);
    layer.W.assign(new Float32Array(256 * 256));
    assertEquals(product(x, layer), [[...layer.b.read()]]);
  }
  assertEquals(nativeTensorCount(), held);
});

Deno.test("every form of the kernel that this processor runs gives the plain sums", async () => {
  await using folder = scratch();
  const { prefix } = await ensureEnvironment();
  const flags = Deno.build.os === "linux" ? Deno.readTextFileSync("/proc/cpuinfo") : "";
  const forms = {
    portable: [],
    avx2: ["-mavx2"],
    avx_vnni: ["-mavx2", "-mavxvnni"],
    avx512bw: ["-mavx512bw"],
    avx512_vnni: ["-mavx512bw", "-mavx512vnni"],
  };
  const [compiler] = compilerCall(prefix, []);
  const source = packagePath("tests", "engine", "byte_sums.cc");
  for (const [form, switches] of Object.entries(forms)) {
    if (form !== "portable" && !flags.includes(` ${form} `)) continue;
    const program = folder.path(form);
    const args = [
      "-std=c++17",
      "-pthread",
      `-Wl,-rpath,${join(prefix, "lib")}`,
      source,
      "-o",
      program,
    ];
    const built = await run(compiler, [...switches, ...args]);
    assertEquals(built.code, 0, built.err);
    assertEquals((await run(program, [])).out, "0 wrong\n", form);
  }
});

Deno.test("a wide LSTM's recurrence in 8 bits is near single precision, whatever its batch", () => {
  using recurrent = weights(256, 512);
  recurrent.W.assign(recurrent.W.read().map((x) => x / 10));
  const lengths = [3, 20, 1, 9, 9, 14, 2, 30];
  const given = drawn(sum(lengths), 1024);
  const states = (given, lengths) =>
    tf.tidy(() => biRecurrence(tf.tensor(given), lengths, recurrent.W.value).arraySync());
  const together = withEightBits(() => states(given, lengths));
  const error = relativeError(together.flat(), states(given, lengths).flat());
  assert(1e-4 < error && error < 0.01, `${error}`);
  assertEquals(withEightBits(() => states(given.slice(3, 23), [20])), together.slice(3, 23));
});

Deno.test("a whole layer in 8 bits is near its ops in single precision, whatever its batch", () => {
  const sizes = { hidden_size: 256, intermediate_size: 300, num_attention_heads: 4 };
  const parameters = new Parameters({ seed: 1 });
  const config = BertConfig.parse({
    ...sizes,
    vocab_size: 1,
    num_hidden_layers: 1,
    max_position_embeddings: 512,
  });
  const layer = bertLayer(parameters, config);
  for (const [name, weight] of parameters.all) {
    const spread = name.endsWith("weight") ? 0.08 : 0.5;
    weight.assign(weight.read().map(() => spread * random.normal()));
  }
  const lengths = range(60).map((i) => 1 + i * 7 % 31).concat(150);
  const x = drawn(sum(lengths), 256);
  const states = (x, lengths) =>
    tf.tidy(() => layer(tf.tensor(x), new Layout(lengths)).arraySync());
  const together = withEightBits(() => states(x, lengths));
  const error = relativeError(together.flat(), states(x, lengths).flat());
  assert(0.002 < error && error < 0.05, `${error}`);
  assertEquals(withEightBits(() => states(x.slice(1, 9), [8])), together.slice(1, 9));
  assertEquals(withEightBits(() => states(x.slice(-150), [150])), together.slice(-150));
  parameters.dispose();
});

Deno.test("a model's card chooses its products, unless PARSELAB_PRODUCTS does", async () => {
  await using folder = scratch();
  const sentences = (await readConll(sample("dev.conllu"))).map(formsOf);
  const { card, weights } = await readModelBytes(shippedFolder("en-dependency-tiny"));
  const confidences = async (products, asked) => {
    using _ = withVariables({ PARSELAB_PRODUCTS: asked });
    const chosen = encodeCard({ ...decodeCard(card, "card"), products });
    await writeModelBytes(folder.path(), { card: chosen, weights });
    using parser = await loadParser(folder.path());
    const trees = parser.parse(sentences, { confidence: true });
    return trees.flatMap(({ words }) => words.map(({ confidence }) => confidence));
  };
  const single = await confidences(undefined, "");
  const rounded = await confidences(undefined, "8-bit");
  assertEquals(await confidences("8-bit", "single"), single);
  assertEquals(await confidences("8-bit", ""), gainsByEightBits() ? rounded : single);
  const error = relativeError(rounded, single);
  assert(0 < error && error < 0.05, `${error}`);
  await assertRejects(() => confidences(undefined, "8"), Error, 'must be "single" or "8-bit"');
});
