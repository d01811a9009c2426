import { assert, assertAlmostEquals, assertEquals, assertRejects } from "#assert";
import { valueAndGradients, withoutGradient } from "../../lib/engine/gradient.ts";
import { tf } from "../../lib/engine/tf.ts";
import { formsOf, loadCorpus, loadWordOrderer, ParselabError } from "../../lib/mod.ts";
import { openNetwork } from "../../lib/models/network.ts";
import { wordOrderModel } from "../../lib/models/word_order/model.ts";
import { readModel } from "../../lib/network/folder.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { ArcAttention, linksOf, plant } from "../../lib/studies/word_connections/planting.ts";
import { connect } from "../../lib/studies/word_connections/study.ts";
import { sum } from "../../lib/support/arrays.ts";
import { sample, withVariables } from "../support/harness.ts";

Deno.test("the loss of arcs is that of each sentence's own attention, and has its gradient", async () => {
  const trees = (await loadCorpus("dependency", "ud-sample")).train.slice(0, 3);
  const sentences = trees.map((tree) => ({ words: formsOf(tree) }));
  const words = sum(trees.map((tree) => tree.words.length));
  using orderer = await loadWordOrderer("en-word-order");
  const nats = trees.flatMap((tree) =>
    orderer.attention(formsOf(tree)).map((shares, i) => {
      const isLinked = (_, j) => tree.words[i].head === j + 1 || tree.words[j].head === i + 1;
      return -Math.log(sum(shares.filter(isLinked)) + 1e-9);
    })
  );

  const { networks } = await readModel(shippedFolder("en-word-order"));
  using network = openNetwork(wordOrderModel, networks["word-order"]);
  const model = new ArcAttention(network.model.encoder);
  const loss = () => model.loss(model.score(sentences), trees.map(linksOf), { words });
  const value = () => withoutGradient(() => loss().dataSync()[0]);
  assertAlmostEquals(value(), sum(nats) / words, 1e-3);

  const [, v] = [...network.parameters.all].find(([name]) => name.includes("attention.v"));
  const gradient = tf.tidy(() => [...valueAndGradients(loss, [v.value]).gradients[0].dataSync()]);
  const start = v.read();
  const moved = (by) => {
    v.assign(start.map((x, i) => x + by * gradient[i]));
    return value();
  };
  const slope = sum(gradient.map((x) => x * x));
  const step = 1e-2 / slope;
  assertAlmostEquals((moved(step) - moved(-step)) / (2 * step) / slope, 1, 0.02);
});

Deno.test("fitting plants arcs, which stay as they are only while attention is held", async () => {
  const planted = (steps) => plant("ud-sample", { seed: 1, steps });
  const untouched = await planted({ fit: 0, held: 0, free: 0 });
  const connections = { by: "attention", distance: 1 };
  const shipped = await connect("ud-sample", connections);
  assertAlmostEquals(untouched.test.scores.overlap, shipped.scores.overlap, 1e-6);

  const { trace: [fitted, held, free] } = await planted({ fit: 20, held: 3, free: 4 });
  assertEquals([fitted.step, held.step, free.step], [0, 3, 7]);
  assert(fitted.overlap > untouched.trace[0].overlap + 10);
  assertEquals(held.overlap, fitted.overlap);
  assert(held.loss < fitted.loss);
  assert(free.overlap !== held.overlap);
});

Deno.test("a planting refuses a text that is not the declared one", async () => {
  using _ = withVariables({ PARSELAB_MIRROR: sample("") });
  const other = { path: "dev.mrg", sha256: "0".repeat(64) };
  const text = { train: [other], heldOut: other };
  await assertRejects(
    () => plant("ud-sample", { seed: 1, steps: { fit: 0, held: 0, free: 1 }, text }),
    ParselabError,
    "dev.mrg: not the text of this experiment",
  );
});
