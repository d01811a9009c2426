/** The models, checkpoints and records that a release stored open whole, and mean what they meant. */
import { assertEquals } from "#assert";
import { runExperiment, train } from "../../lib/mod.ts";
import { readRecord } from "../../lib/runs/record.ts";
import { GRIDS, INTERRUPTED, stored } from "./programs/choices.ts";
import { annotate, parse } from "./programs/parse.ts";
import { recordsOf } from "./programs/results.ts";
import { resume } from "./programs/training.ts";
import { assertKept, copy, readJson, released, workplace } from "./support.ts";

const PARSERS = [
  "span-characters",
  "span-bert",
  "span-elmo-own",
  "graph-tags",
  "graph-spanning-tree",
  "joint-en",
  "joint-qaa",
  "ensemble",
  "span-adapters",
  "span-eight-bits",
  "graph-companions",
];

for (const name of PARSERS) {
  Deno.test(`the released ${name} gives the same trees, confidences and k best`, async () => {
    await using _ = workplace();
    const { models, result, ...input } = released(`parse-${name}`);
    const folders = models.map((model) => stored(`models/${model}`));
    assertKept(await parse({ ...input, models: folders }), result);
  });
}

Deno.test("a released segmenter and annotator give the same words, tags and lemmas", async () => {
  const { text, result } = released("annotate");
  assertEquals(await annotate(stored("models/graph-companions"), text), result);
});

Deno.test("the record beside each released model opens", async () => {
  for (const { name } of Deno.readDirSync(stored("models"))) {
    const path = stored(`models/${name}/record.json`);
    assertKept(await readRecord(path), readJson(path), name);
  }
});

for (const task of ["constituency", "dependency"]) {
  Deno.test(`a released ${task} checkpoint resumes to the release's result`, async () => {
    await using folder = workplace();
    copy(stored(`interrupted/${task}`), folder.path("cache"));
    const { report, sentences, parsed } = released(`resume-${task}`);
    const resumed = await resume(task);
    // The release had no annotator, whose training follows the parser's.
    const taken = resumed.report.taken.filter((step) => !step.startsWith("annotator "));
    assertKept({ ...resumed.report, taken }, report);
    // The annotator's tags take the place of the tagger's, so the release's are those without it.
    const plain = await train(task, { ...INTERRUPTED[task], annotate: false });
    assertKept(await parse({ models: [plain.folder], sentences }), parsed);
  });
}

for (const [name, grid] of Object.entries(GRIDS)) {
  Deno.test(
    `a user's grid (${name}) keeps its hashes, and finds its records`,
    async () => {
      await using folder = workplace();
      copy(stored("store"), folder.path("store"));
      const expected = released(`grid-${name}`);
      const rows = expected.rows
        .map(({ row, hash }) => ({ row, record: readJson(stored(`store/runs/${hash}.json`)) }));
      assertKept(await recordsOf(grid), { ...expected, rows });
    },
  );
}

Deno.test("released evaluation records are found, and not made again", async () => {
  await using folder = workplace();
  copy(stored("store"), folder.path("cache", "results"));
  const { evaluations } = await runExperiment("word_connections", { scale: "smoke" });
  for (const { row, hash } of released("connections")) {
    const found = evaluations.find((evaluation) => evaluation.row === row);
    assertKept(found?.record, readJson(stored(`store/evaluations/${hash}.json`)), row);
  }
});
