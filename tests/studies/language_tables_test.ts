/** Tables 2 and 3 from made-up records, whose true effects are known. */
import { assert, assertAlmostEquals, assertEquals } from "#assert";
import { catalogueEntry } from "../../lib/corpora/catalogue.ts";
import { jointTable, judge, pairTable } from "../../lib/mod.ts";
import { bracketEvaluation } from "../../lib/runs/joint.ts";
import { equalBudgets } from "../../lib/studies/joint_vs_monolingual/figures.ts";
import { meanOf, residuals } from "../../lib/studies/pair_matrix/study.ts";
import { bestOfRow } from "../../lib/studies/pair_matrix/table.ts";
import { experimentAt } from "../../lib/studies/registry.ts";
import { mean, range } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";

const N = 25;

/** `f1(row, tested, all)` is what each run is to score, give or take the rounding of its counts. */
function resultsOf(name, f1, without = /^$/) {
  const { runs, claims } = experimentAt(name, "compact");
  const rows = runs.map((run) => ({
    ...run,
    name: run.row,
    row: run.label ?? run.row,
  }));
  const recorded = rows.filter(({ row }) => !without.test(row)).map(({ row, name, spec }) => {
    const ids = spec.corpus.split("+");
    const random = new Random(row);
    const matched = ids.flatMap((id) =>
      range(N).map(() => Math.round(100 * f1(row, id, ids) + 50 * random.normal()))
    );
    const whole = matched.map(() => 10_000);
    const scored = bracketEvaluation("spmrl", { matched, gold: whole, predicted: whole });
    const treebanks = ids.map((corpus) => (
      {
        corpus,
        rule: "spmrl",
        sentences: { train: catalogueEntry(corpus).sentences.train, dev: N, test: N },
      }
    ));
    const curve = [1, 2].map((step) => ({ step, dev: 80 }));
    return {
      row,
      name,
      record: { spec, treebanks, dev: scored, test: scored, curve, steps: 2, parameters: 7 },
    };
  });
  return {
    scale: "compact",
    rows: recorded,
    evaluations: [],
    claims,
    declared: rows.map(({ row }) => row),
  };
}

Deno.test("Table 2 gives the change in error over the monolingual error, and judges each claim", () => {
  const f1 = (row, id) =>
    row === "joint" ? id === "fr-sequoia" ? 60 : 78 : row.startsWith("none") ? 70 : 80;
  const { languages, average, parameters, verdicts } = jointTable(
    resultsOf("joint_vs_monolingual", f1),
  );
  assertAlmostEquals(languages[0].change, 10, 2);
  assertAlmostEquals(languages[9].change, 100, 2);
  assertAlmostEquals(average.joint, 76.2, 0.1);
  assert(languages.every(({ p }) => p < 0.05));
  assertEquals(parameters, { none: 70, monolingual: 70, joint: 7 });
  assertEquals(verdicts.map(({ verdict }) => verdict), [
    ...Array(11).fill("holds"),
    "fails",
    "cannot be told",
  ]);

  const partial = jointTable(resultsOf("joint_vs_monolingual", f1, /^none-de/));
  assertEquals([partial.average.none, partial.verdicts[0].verdict], [undefined, "not run"]);
  assertEquals(partial.average.joint, average.joint);
});

Deno.test("a claim of Table 2 fails at its budget, though its runs were still rising", () => {
  const results = resultsOf("joint_vs_monolingual", (row) => row.startsWith("none") ? 80 : 70);
  for (const { record } of results.rows) record.curve[1].dev += 1;
  const [overall, , ...languages] = jointTable(results).verdicts.map(({ verdict }) => verdict);
  assertEquals([overall, ...languages.slice(0, 10)], Array(11).fill("fails"));
});

Deno.test("at equal budgets, each side meets the other's rows of the same updates", () => {
  const { runs } = experimentAt("equal_budgets", "compact");
  const stepsOf = (row) => runs.find((run) => run.row === row).spec.training.schedule.length;
  assertEquals(["en-masc", "short-joint", "long-en-masc", "joint"].map(stepsOf), [
    1000,
    1000,
    2000,
    2000,
  ]);
  const f1 = (row) =>
    /^short/.test(row) ? 78 : /^joint/.test(row) ? 85 : /^long/.test(row) ? 84 : 80;
  const [line] = judge(resultsOf("equal_budgets", f1));
  assertEquals([line.verdict, line.longer], ["holds", "fails"]);
  assertAlmostEquals(line.ours, 2, 0.1);
  assertAlmostEquals(line.longer_ours, -1, 0.1);

  const [partial] = judge(resultsOf("equal_budgets", f1, /^long-en/));
  assertEquals([partial.ours, partial.longer], [line.ours, "not run"]);
});

Deno.test("the table of budgets has no average for a system that lacks a language", async () => {
  const f1 = (row) => /^short/.test(row) ? 78 : /^joint/.test(row) ? 85 : 80;
  const { data } = await equalBudgets(resultsOf("equal_budgets", f1, /^long-en/));
  const average = data.objects().at(-1);
  assertAlmostEquals(average["monolingual, short"], 80, 0.1);
  assertAlmostEquals(average["joint, short"], 78, 0.1);
  assertAlmostEquals(average["joint, long"], 85, 0.1);
  assertEquals(average["monolingual, long"], undefined);
});

Deno.test("the fresh matrix finds kinship, and takes no score from the earlier runs", () => {
  const familyOf = (id) => catalogueEntry(id).family ?? id;
  const f1 = (row, _, [first, second]) => {
    if (row.startsWith("earlier")) return 50;
    return second && familyOf(first) === familyOf(second) ? 82 : 80;
  };
  const [gain, large, kin] = judge(resultsOf("pair_replication", f1));
  assert(gain.ours > 0.2 && gain.ours < 1, `${gain.ours}`);
  assertEquals([gain.verdict, kin.verdict, kin.note], ["holds", "holds", undefined]);
  assert(kin.ours > 1 && Math.abs(large.ours) < 0.5);
});

Deno.test("Table 3 finds a planted effect in the right cells, and no other", () => {
  const large = ["de-ipchg", "ja-keyaki", "yi-ppchy"];
  const f1 = (_, id, ids) =>
    80 + ids.filter((other) => other !== id && large.includes(other)).length;
  const { languages, verdicts, pilot } = pairTable(resultsOf("pair_matrix", f1));
  languages.forEach(({ cells, noise, best, gives }, t) => {
    cells.forEach((x, a) => assertAlmostEquals(x, Number(a < 3 && a !== t), 0.45));
    assertAlmostEquals(gives, Number(t < 3), 0.15);
    assert(noise > 0.1 && noise < 0.6, `${noise}`);
    assert(large.includes(best.auxiliary) && best.corrected < 0.05);
  });
  assertEquals(verdicts.map(({ verdict }) => verdict === "holds"), [true, false, false, true]);
  assertAlmostEquals(verdicts[0].ours, 1, 0.1);
  assertEquals(pilot.map(({ corpus }) => corpus), [
    "es-ancora",
    "es-ancora",
    "fr-sequoia",
    "fr-sequoia",
  ]);

  const partial = pairTable(resultsOf("pair_matrix", f1, /^de-ipchg\+ja/));
  assertEquals([partial.languages[1].cells[0], partial.verdicts[0].verdict], [
    undefined,
    "not run",
  ]);
  assertEquals(partial.languages[1].cells[2], languages[1].cells[2]);
});

Deno.test("where nothing helps, the best of nine earns a plain star often, and a corrected one rarely", () => {
  const random = new Random("null");
  const noise = () => range(10).map(() => random.normal());
  const found = range(300).map(() => {
    const row = noise();
    return bestOfRow(row, 0, range(200).map(() => noise().map((x, a) => x + row[a])));
  });
  assertAlmostEquals(mean(found.map(({ p }) => Number(p < 0.05))), 1 - 0.95 ** 9, 0.08);
  assertAlmostEquals(mean(found.map(({ corrected }) => Number(corrected < 0.05))), 0.05, 0.04);
});

Deno.test("the languages' own effects leave no residual", () => {
  const cells = range(10).map((t) => range(10).map((a) => a === t ? 0 : t * t - 3 * a));
  assertAlmostEquals(meanOf(residuals(cells).map((row) => row.map(Math.abs)), () => true), 0, 1e-3);
});
