import { assert, assertAlmostEquals } from "#assert";
import { prepareDataset } from "../../lib/runs/dataset.ts";
import { newTraining } from "../../lib/runs/parser.ts";
import { identify } from "../../lib/runs/identify.ts";
import { specify } from "../../lib/runs/specify.ts";
import { range, sum } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";
import { Stepper } from "../../lib/train/loop.ts";
import { DRAWS, drawTrees } from "../../lib/train/soft_targets.ts";

Deno.test("trees are drawn by their probabilities at the temperature", () => {
  const chances = [0.6, 0.3, 0.08, 0.02];
  const ranked = chances.map((chance, tree) => ({ tree, score: 500 + 2 * Math.log(chance) }));
  const random = new Random("draws");
  const lots = range(4000).map(() => drawTrees(ranked, 2, random));
  for (const [tree, chance] of chances.entries()) {
    const counts = lots.map((lot) => lot.filter((drawn) => drawn === tree).length);
    assertAlmostEquals(sum(counts) / lots.length / DRAWS, chance, 0.01);
    assert(counts.every((count) => Math.abs(count - chance * DRAWS) < 1));
  }
});

Deno.test("a soft target's loss is the mean of its trees' losses, even with a new label", async () => {
  const choices = { corpus: "ud-sample", scale: "smoke", architecture: "biaffine", tags: false };
  const run = await identify(specify("dependency", choices));
  const dataset = await prepareDataset(run, {});
  const [plain, other] = dataset.examples.train;
  const chain = plain.gold.map((_, head) => ({ head, label: "unheard-of" }));
  const soft = { ...plain, draws: [plain.gold, chain, chain, chain] };
  const training = await newTraining(run, { ...dataset, examples: { train: [soft, other] } });
  using _ = training.network;
  using stepper = new Stepper(training);
  const size = { sentences: 2, words: 1 };
  const lossOf = (example) => stepper.learn({ examples: [example, other], size }, 1, 0).loss;
  const expected = (lossOf(plain) + 3 * lossOf({ ...plain, gold: chain })) / 4;
  assertAlmostEquals(lossOf(soft), expected, 1e-4);
  assert(Math.abs(lossOf(plain) - expected) > 1e-3);
});
