/** Running a part of an experiment, with other seeds or with the real words. */
import { assert, assertEquals, assertMatch, assertNotEquals, assertThrows } from "#assert";
import { describeMissing, describeStandIns, planExperiment } from "../../lib/experiments/plan.ts";
import { chosenLabels, experimentOf, labelOf } from "../../lib/experiments/experiment.ts";
import { ParselabError, runExperiment } from "../../lib/mod.ts";
import { experimentAt, studyOf } from "../../lib/studies/registry.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { parselab, scratch, withVariables } from "../support/harness.ts";

const NAME = "pretraining_comparison";
const study = await studyOf(NAME);
const at = (options, scale = "compact") => experimentOf(study, scale, options);

Deno.test("only takes labels, patterns and tables, and a label means itself alone", () => {
  const chosen = (...only) => [...chosenLabels(NAME, at({}), only)];
  assertEquals(chosen("none"), ["none"]);
  assertEquals(chosen("none*", "elmo@?"), ["none", "none@2", "none@3", "elmo@2", "elmo@3"]);
  assertEquals(chosen("table-5"), ["bert-base-uncased", "bert-base-cased", "ensemble"]);
  assertThrows(() => chosen("none", "n.ne"), ParselabError, "its tables are table-1, table-5");
  const odd = { runs: [{ row: "a*" }, { row: "ab" }, { row: "a+b" }] };
  assertEquals([...chosenLabels("odd", odd, ["a*", "?+b"])], ["a*", "a+b"]);
});

Deno.test("the manual's command for each table trains as many runs as it says", () => {
  const page = Deno.readTextFileSync(packagePath("docs", "runs.md"));
  const commands = [...page.matchAll(/`run (\w+) --only (table-\d)` *\| *(\d+) \|/g)];
  assertEquals(commands.length, 8);
  for (const [, name, table, trainings] of commands) {
    const experiment = experimentAt(name, "compact");
    const chosen = chosenLabels(name, experiment, table);
    const runs = experiment.runs.filter((run) => chosen.has(labelOf(run)));
    assertEquals(runs.length, Number(trainings), `${name} ${table}`);
  }
});

Deno.test("seeds cuts or lengthens every row, and its scorings follow", async () => {
  const seeds = ({ runs }, name) => runs.filter(({ row }) => row === name).map((r) => r.spec.seed);
  const [one, four] = [at({ seeds: 1 }), at({ seeds: 4 })];
  assertEquals([seeds(one, "none"), seeds(four, "none")], [[1], [1, 2, 3, 4]]);
  assertEquals(seeds(four, "bert-base-cased"), [1, 2, 3, 4]);
  const scored = ({ evaluations }) =>
    evaluations.filter(({ row }) => row === "none").map((one) => [labelOf(one), ...one.members]);
  assertEquals(scored(one), [["none", "none"]]);
  assertEquals(scored(four).at(-1), ["none@4", "none@4"]);
  assertThrows(() => at({ seeds: [1, 2] }), ParselabError, "give how many");
  const ordering = await studyOf("ordering_seeds");
  assertThrows(
    () => experimentOf(ordering, "compact", { seeds: 4 }),
    ParselabError,
    "pre-training",
  );

  await using folder = scratch();
  using _ = withVariables({ PARSELAB_RESULTS: folder.path() });
  const { rows } = await runExperiment("graph_parsers", { scale: "compact", seeds: 1 });
  assertEquals(rows.map(({ row }) => row), ["wang", "biaffine"]);
  assert(!exists(folder.path("tables")));
});

Deno.test("the real vectors take the place of their stand-in, in its rows alone", async () => {
  await using folder = scratch();
  const real = at({ real: { fasttext: folder.file("cc.vec", "1 2\nthe 0 1\n") } });
  const hashes = async (experiment) => {
    const { runs } = await planExperiment(NAME, experiment, { scale: "compact" });
    return Object.fromEntries(runs.map(({ label, run }) => [label, run.hash]));
  };
  const [before, after] = [await hashes(at({})), await hashes(real)];
  assertNotEquals(after.fasttext, before.fasttext);
  assertEquals([after.none, after.elmo], [before.none, before.elmo]);
  const notes = describeStandIns(real, ["fasttext", "elmo"]);
  assertEquals(notes.length, 1);
  assertMatch(notes[0], /^Stand-in, in elmo: .* --real elmo=FOLDER/);
  assertThrows(() => at({ real: { elmo: folder.path("no") } }), ParselabError, "no such file");
  assertThrows(() => at({ real: { bert: folder.path() } }), ParselabError, "has elmo, fasttext");
});

Deno.test("an ensemble trains its recorded members again only if it is named", async () => {
  await using folder = scratch();
  using _ = withVariables({ PARSELAB_CACHE: folder.path() });
  const planned = (only) =>
    planExperiment("bert_large", experimentAt("bert_large", "compact"), { train: "missing", only });
  const due = (plan) => [...plan.runs, ...plan.evaluations].filter(({ due }) => due).length;
  const [all, named] = [await planned(), await planned("ensemble")];
  assertEquals([due(all), due(named)], [0, 5]);
  assertMatch(
    describeMissing(all, ["ensemble"]),
    /--only ensemble first trains 4 run\(s\) \(about/,
  );
});

Deno.test("a dry run lists what was chosen, with no Slurm and no environment", async () => {
  await using folder = scratch();
  const env = { PARSELAB_CACHE: folder.path("cache"), PATH: "" };
  const flags = ["--scale=paper", "--only", "fast*", "--seeds=2", "--on=slurm", "--dry-run"];
  const { code, out, err } = await parselab(["run", NAME, ...flags], { env });
  assertEquals(code, 0, err);
  assertEquals([...new Set(out.match(/^\S+/gm))], ["fasttext", "fasttext@2"]);
  assertMatch(err, /Stand-in, in fasttext: .* --real fasttext=FILE/);
  assert(!err.includes("ELMo") && !exists(folder.path("cache", "environments")));
});
