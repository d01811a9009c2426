import { assertAlmostEquals, assertEquals, assertRejects } from "#assert";
import { withoutGradient } from "../../lib/engine/gradient.ts";
import { nativeTensorCount } from "../../lib/engine/tf.ts";
import { runPlan } from "../../lib/experiments/carry_out.ts";
import { loadParser, ParselabError, train } from "../../lib/mod.ts";
import { openNetwork } from "../../lib/models/network.ts";
import { collapse } from "../../lib/models/span/chains.ts";
import { spanParser } from "../../lib/models/span/parser.ts";
import { readModel } from "../../lib/network/folder.ts";
import { folderOf } from "../../lib/runs/store.ts";
import { planExperiment } from "../../lib/experiments/plan.ts";
import { specify } from "../../lib/runs/specify.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { bracketings } from "../support/enumerate.ts";

const trained = async (words) =>
  (await train("constituency", {
    corpus: "sample",
    scale: "smoke",
    words,
    steps: 12,
    onProgress() {},
  })).folder;

Deno.test("an ensemble's tree is the enumeration's best under the members' mean scores", async () => {
  const folders = [
    await trained("characters"),
    await trained(`bert:${packagePath("tests", "fixtures", "tiny-bert")}`),
  ];
  using first = openNetwork(spanParser, (await readModel(folders[0])).networks.parser);
  using second = openNetwork(spanParser, (await readModel(folders[1])).networks.parser);
  using ensemble = await loadParser(folders);
  const sentences = ["Go", "The old dog saw us .", "We left early"].map((text) => text.split(" "));
  ensemble.parse(sentences).forEach((tree, s) =>
    withoutGradient(() => {
      const words = sentences[s];
      const n = words.length;
      const { chains } = first.description.inventory;
      const mean = ({ start, end }) => {
        const [a, b] = [first, second].map(({ model }) =>
          model.classifier.score(model.score([{ words }]).fenceposts, [start], [end]).dataSync()
        );
        return a.map((score, l) => (score + b[l]) / 2);
      };
      const best = (span) => Math.max(span.end - span.start === n ? -Infinity : 0, ...mean(span));
      assertAlmostEquals(
        sum(collapse(tree).map((span) => mean(span)[chains.indexOf(span.chain)])),
        Math.max(...bracketings(0, n).map((spans) => sum(spans.map(best)))),
        1e-4,
      );
    })
  );
});

Deno.test("an ensemble refuses members with other labels or another task, and frees the rest", async () => {
  const folder = await trained("characters");
  const held = nativeTensorCount();
  await assertRejects(
    () => loadParser([folder, "en-constituency-tiny"]),
    ParselabError,
    "en-constituency-tiny has other labels",
  );
  await assertRejects(
    () => loadParser([folder, "en-dependency-tiny"]),
    ParselabError,
    "en-dependency-tiny: only constituency",
  );
  await assertRejects(() => loadParser([]), ParselabError, "at least one");
  assertEquals(nativeTensorCount(), held);
});

Deno.test("a member that is trained again for an ensemble is scored again too", async () => {
  const corpus = "sample";
  const options = { scale: "smoke" };
  const runs = [["a", 71], ["b", 72]].map(([row, seed]) => (
    { row, spec: specify("constituency", { ...options, corpus, seed, steps: 2 }) }
  ));
  const evaluations = runs.map(({ row }) => ({ row, members: [row], corpus, sample: 2 }));
  const first = await planExperiment("again", { runs, evaluations }, options);
  await runPlan(first, "smoke", () => {});
  await Deno.remove(folderOf(first.runs[0].record.hash), { recursive: true });
  evaluations.push({ row: "both", members: ["a", "b"], corpus });
  const plan = await planExperiment("again", { runs, evaluations }, { ...options, only: "both" });
  assertEquals(
    [plan.runs, plan.evaluations].map((all) => all.filter(({ due }) => due).map(({ row }) => row)),
    [["a"], ["a", "both"]],
  );
});
