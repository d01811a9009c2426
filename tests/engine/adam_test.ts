import { assertAlmostEquals, assertEquals, assertNotEquals } from "#assert";
import { Adam } from "../../lib/engine/adam.ts";
import { withStockOps } from "../../lib/engine/backend.ts";
import { normal, Parameters } from "../../lib/engine/parameters.ts";
import { tf } from "../../lib/engine/tf.ts";

/** Trains a matrix that the kernel splits into blocks, the last of them ragged. */
function trained(beforehand = (_x) => {}) {
  const parameters = new Parameters({ seed: 1 });
  const x = parameters.add("x", [331, 301], normal(1));
  const adam = new Adam(parameters, { beta1: 0.9, beta2: 0.98, epsilon: 1e-3 });
  beforehand(x);
  for (const step of [1, 2, 3]) {
    adam.accumulate(() => tf.sum(tf.sin(x.value)));
    adam.update(step, 0.1);
  }
  const values = x.read();
  adam.dispose();
  parameters.dispose();
  return values;
}

Deno.test("Adam, large, is the same fused and as TensorFlow's own op", () => {
  const stock = withStockOps(trained);
  trained().forEach((value, i) => assertAlmostEquals(value, stock[i], 1e-5, `weight ${i}`));
});

Deno.test("an update leaves alone a tensor that shares the weights' memory", () => {
  let view;
  let before;
  const after = trained((x) => {
    view = tf.reshape(x.value, [-1]);
    before = x.read().slice();
  });
  assertEquals(view.dataSync(), before);
  assertNotEquals(after[0], before[0]);
  assertEquals(after, trained());
  view.dispose();
});
