/** A notebook's forced stop skips every `finally`. Nothing that it leaves may reach a later cell. */
import { assertEquals, assertMatch, assertThrows } from "#assert";
import { tf } from "../../lib/engine/tf.ts";
import { loadCorpus, ParselabError, wordsOf } from "../../lib/mod.ts";
import { Network, spanParser, specify } from "../../lib/parts.ts";
import { ensureJupyter } from "../../lib/setup/jupyter.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { Stepper } from "../../lib/train/loop.ts";
import { run } from "../support/harness.ts";

const OPENING = `
  import { loadCorpus, loadParser, scoreBrackets, train, wordsOf } from "./lib/mod.ts";
  import { affine, Network, spanParser, specify, tf, withBfloat16 } from "./lib/parts.ts";
  import { withEightBits } from "./lib/engine/precision.ts";
  import { Stepper } from "./lib/train/loop.ts";
  const parser = await loadParser("en-constituency-tiny");
  const { train: trees } = await loadCorpus("constituency", "sample");
  const examples = trees.map((gold) => ({ words: wordsOf(gold), gold }));
  const spec = specify("constituency", { corpus: "sample", scale: "smoke" });
  const network = await Network.create(spanParser, { ...spec, settings: spec.parser }, examples);
  const stepper = (loss) => new Stepper({ network, examples, settings: spec.training, seed: 1, loss });`;

/** A user's own gradient, with no `await` before it, and then a training. */
const PROBE = `
  var x = 1 + 3 / 512;
  var own = tf.valueAndGrad((x) => tf.sum(affine(x, x)))(tf.tensor([[x]]));
  var { record } = await train("constituency", { corpus: "sample", scale: "smoke", steps: 6, again: true, onProgress() {} });
  [own.value.dataSync()[0], own.grad.dataSync()[0], record.curve.at(-1).loss, record.dev.scores.f1].join()`;

const ENDLESS = [
  "for (;;) scoreBrackets(trees, parser.parse(examples.map(({ words }) => words)));",
  "for (let step = 1, own = stepper();; step++) own.take(step, 1e-3);",
  // The worst moment, for certain: with the tape on, and coarser products allowed.
  "stepper(() => withEightBits(() => withBfloat16(() => { for (;;); }))).take(1, 1e-3);",
];

Deno.test("after a forced stop in parsing, scoring or training, the kernel trains as a clean one", async () => {
  const { program, env } = await ensureJupyter();
  const stops = ENDLESS.flatMap((code) => [
    { run: `console.log("go"); ${code}`, interruptAt: "go" },
    { run: PROBE },
  ]);
  const { code, out, err } = await run(program("python"), [
    packagePath("tests", "support", "kernel.py"),
  ], {
    env,
    cwd: packagePath(),
    stdin: JSON.stringify([{ run: OPENING }, { run: PROBE }, ...stops]),
  });
  assertEquals(code, 0, err);
  const [opened, clean, ...rest] = JSON.parse(out);
  assertEquals([opened.traceback, clean.traceback], [null, null]);
  assertMatch(clean.value, /(\d+\.\d+,){3}/);
  ENDLESS.forEach((cell, k) => {
    assertMatch(rest[2 * k].traceback[0], /^Interrupted/);
    assertEquals(rest[2 * k + 1].value, clean.value, `${cell} ${rest[2 * k + 1].traceback}`);
  });
});

Deno.test("a step in which no weight has a gradient is an error", async () => {
  const examples = (await loadCorpus("constituency", "sample")).train
    .map((gold) => ({ words: wordsOf(gold), gold }));
  const spec = specify("constituency", { corpus: "sample", scale: "smoke" });
  using network = await Network.create(spanParser, { ...spec, settings: spec.parser }, examples);
  const loss = () => tf.scalar(1);
  using stepper = new Stepper({ network, examples, settings: spec.training, seed: 1, loss });
  assertThrows(() => stepper.take(1, 1e-3), ParselabError, "no weight has a gradient at step 1");
});
