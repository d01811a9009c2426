/** `parselab run FILE.ts`: a user's grid, with words and losses of their own. */
import { assert, assertEquals, assertMatch, assertRejects, assertStringIncludes } from "#assert";
import { kit, ParselabError, runExperiment } from "../../lib/mod.ts";
import { parselab, sample, scratch } from "../support/harness.ts";

/** A study in a folder of its own, whose treebank is named by relative paths. */
function studyIn(folder, loss = "model.loss(...rest).add(1)") {
  for (const name of ["train.conllu", "dev.conllu"]) {
    Deno.copyFileSync(sample(name), folder.path(name));
  }
  folder.file(
    "mine.ts",
    `
    import * as parts from "${import.meta.resolve("../../lib/parts.ts")}";
    parts.defineWords("lengths", {
      build(parameters) {
        const E = parameters.add("E", [parts.SPECIAL_SYMBOLS + 9, 4], parts.normal(1));
        const row = (word: string) => parts.SPECIAL_SYMBOLS + Math.min(word.length, 8);
        return { width: 4, embed: (sentences) => parts.lookUp(E.value, sentences, row) };
      },
    });
    parts.defineLoss("mine", (model, ...rest) => ${loss});
    export default {
      name: "mine", task: "dependency", scale: "smoke", steps: 2, tags: false,
      corpus: { train: "train.conllu", dev: "dev.conllu" },
      rows: { baseline: {}, own: { words: "table+lengths", loss: "mine" } },
    };`,
  );
  const env = folder.emptyCache();
  return (flags, more = {}) =>
    parselab(["run", "mine.ts", ...flags], { env: { ...env, ...more }, cwd: folder.path() });
}

Deno.test("a file's rows train in several processes, whose records its table finds", async () => {
  await using folder = scratch();
  const { code, out, err } = await studyIn(folder)(["--jobs=2", "--seeds=1"]);
  assertEquals(code, 0, err);
  assertEquals(out.match(/(?<=^\w{16},)\w+,\w+/gm), ["baseline,smoke", "own,smoke"]);
  assertEquals(err.match(/^.*(?=Run \w+: training)/gm).sort(), ["[baseline] ", "[own] "]);
});

Deno.test("a file's job on Slurm leaves the record that the login node looks for", async () => {
  await using folder = scratch();
  // This sbatch runs an array's first job at once.
  const sbatch = `#!/bin/sh
    while [ "\${1#--}" != "$1" ]; do shift; done
    SLURM_ARRAY_TASK_ID=0 sh "$@" >&2 && echo 1`;
  Deno.chmodSync(folder.file("sbatch", sbatch), 0o755);
  Deno.chmodSync(folder.file("squeue", "#!/bin/sh"), 0o755);
  const PATH = `${folder.path()}:${Deno.env.get("PATH")}`;
  const { out, err } = await studyIn(folder)(["--on=slurm", "--only=own@4", "--seeds=4"], { PATH });
  assertMatch(out, /^own@4\t\w{16}\tfinished\n$/, err);
});

Deno.test("a faulty definition is found before the baseline trains", async () => {
  await using folder = scratch();
  const { code, err } = await studyIn(folder, "model.lost(...rest)")([]);
  assertMatch(err, /Trying own on one batch[^]*model.lost is not a function/);
  assert(code !== 0 && !err.includes("training a"), err);
});

Deno.test("a file with no grid is refused, with what to write", async () => {
  await using folder = scratch();
  const { err } = await parselab(["run", folder.file("empty.ts", ""), "--dry-run"]);
  assertStringIncludes(err, "export default { name, task, corpus, rows }");
});

Deno.test("a copy of one of our studies runs as a user's file, and finds its records", async () => {
  await using folder = scratch();
  const ours = (path) => import.meta.resolve(`../../lib/${path}`);
  const code = Deno.readTextFileSync(new URL(ours("studies/word_connections/study.ts")))
    .replace("../../mod.ts", ours("mod.ts")).replace("../rows.ts", ours("studies/rows.ts"));
  const file = folder.file("mine.ts", `${code}\nexport default { ...studies[0], name: "mine" };`);
  const env = { PARSELAB_RESULTS: folder.path("results") };
  const { out, err } = await parselab(["run", file], { env });
  const table = new URL(ours("../results/tables/word_connections.csv"));
  assertEquals(out, Deno.readTextFileSync(table), err);
});

Deno.test("a study that is ill made is refused, with what is wrong", async () => {
  const run = { row: "a", spec: kit.specify("constituency", { corpus: "sample", scale: "smoke" }) };
  const faults = {
    "give a list of { row, spec }": { rows: [] },
    'two runs are called "a"': { runs: [run, run] },
    'names "b", which is no run': {
      runs: [run],
      evaluations: [{ row: "e", members: ["b"], corpus: "sample" }],
    },
    'names "b", which is no row': {
      runs: [run],
      claims: [{ claim: "c", better: "a", worse: "b" }],
    },
  };
  for (const [message, experiment] of Object.entries(faults)) {
    const planned = () =>
      runExperiment({ name: "mine", at: () => experiment }, { train: "nothing" });
    await assertRejects(planned, ParselabError, message);
  }
});
