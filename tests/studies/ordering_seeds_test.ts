import { assert, assertAlmostEquals, assertEquals, assertRejects } from "#assert";
import { join } from "node:path";
import { runPlan } from "../../lib/experiments/carry_out.ts";
import { formsOf, judge, loadCorpus, loadParser, runExperiment } from "../../lib/mod.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { folderOf, isTrained } from "../../lib/runs/store.ts";
import { planExperiment } from "../../lib/experiments/plan.ts";
import { identifyPretraining, specifyPretraining } from "../../lib/runs/pretraining.ts";
import { resultsCsv } from "../../lib/experiments/results.ts";
import { orderingPretraining } from "../../lib/studies/dependency_ablations/study.ts";
import { wangRow } from "../../lib/studies/rows.ts";
import * as aq from "../../lib/support/arquero.ts";
import { sum } from "../../lib/support/arrays.ts";
import { scratch } from "../support/harness.ts";

Deno.test("the other ordering models differ from the shipped ones in their seed alone", () => {
  const models = { "en-word-order": true, "en-word-order-no-attention": false };
  for (const [name, attention] of Object.entries(models)) {
    const { training } = JSON.parse(Deno.readTextFileSync(join(shippedFolder(name), "model.json")));
    assertEquals(orderingPretraining(1, attention).hash, training.run);
  }
});

Deno.test("a run waits for its pre-training, which reads only the declared text", async () => {
  await using folder = scratch();
  const { train } = await loadCorpus("dependency", "ud-sample");
  const text = train.map((tree) => formsOf(tree).join(" ")).join("\n");
  const path = folder.file("text.txt", text);
  const spec = specifyPretraining("word-order", { text: [path], scale: "smoke", steps: 2 });
  const pretraining = await identifyPretraining(spec);
  const add = `word-order:${folderOf(pretraining.hash)}`;
  const runs = [{ ...wangRow("wo", "smoke", { add, steps: 2 }), pretraining }];
  const plan = () => planExperiment("own", { runs }, { scale: "smoke" });

  folder.file("text.txt", `${text}\nOne more .`);
  const tampered = await plan();
  await assertRejects(() => runPlan(tampered, "smoke", () => {}), Error, "text.txt: not the text");

  folder.file("text.txt", text);
  await runPlan(await plan(), "smoke", () => {});
  assert(isTrained(pretraining.hash));
  assertEquals((await plan()).runs[0].record.data["words.2"], pretraining.hash);
});

Deno.test("the claims are judged on the test trees and on the unused ones together", async () => {
  const results = await runExperiment("ordering_seeds", { scale: "smoke" });
  const recordOf = (among, name) => among.find(({ row }) => row === name).record;
  const { train } = await loadCorpus("dependency", "ud-sample");
  const unused = recordOf(results.evaluations, "lm").test.counts;
  assertEquals(unused.words.length, train.length - 20);

  const lines = aq.fromCSV(resultsCsv(results)).objects().filter(({ row }) => row === "lm");
  const filled = lines.map((line) => ["test_las", "unused_las"].filter((c) => line[c] !== null));
  assertEquals(filled, [["test_las"], ["unused_las"]]);

  using parser = await loadParser(folderOf(recordOf(results.rows, "lm").hash));
  const rightHeads = train.map((tree) => {
    const [parsed] = parser.parse([formsOf(tree)]);
    return parsed.words.filter(({ head }, i) => head === tree.words[i].head).length;
  });
  // The unused trees keep their order, so their counts are a subsequence of all the trees'.
  const left = [...unused.attached];
  for (const right of rightHeads) if (right === left[0]) left.shift();
  assertEquals(left, []);

  const las = (row) => {
    const both = [results.rows, results.evaluations].map((all) => recordOf(all, row).test.counts);
    return 100 * sum(both.flatMap((c) => c.labelled)) / sum(both.flatMap((c) => c.words));
  };
  const [attention, ordering] = judge(results);
  const gains = las("wo") - las("wo-no-attention") + las("lm-wo") - las("lm-wo-no-attention");
  assertAlmostEquals(attention.ours, gains / 2);
  assertAlmostEquals(ordering.ours, las("lm-wo") - las("lm"));
});
