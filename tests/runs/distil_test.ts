import {
  assert,
  assertEquals,
  assertNotEquals,
  assertRejects,
  assertStringIncludes,
} from "#assert";
import { prepareDataset } from "../../lib/runs/dataset.ts";
import { formsOf, loadCorpus, loadParser, ParselabError, train, wordsOf } from "../../lib/mod.ts";
import { readCard } from "../../lib/network/folder.ts";
import { identify } from "../../lib/runs/identify.ts";
import { provenance } from "../../lib/runs/provenance.ts";
import { specify } from "../../lib/runs/specify.ts";
import { parselab, scratch, shared, testWith, withVariables } from "../support/harness.ts";

const TEXT = [["Owls", "hunt", "mice", "."], ["Rain", "fell", "on", "the", "old", "roof", "."]];
const linesOf = (sentences) => sentences.map((words) => `${words.join(" ")}\n`).join("");
const CASES = [
  ["constituency", "sample", wordsOf, (tree) => tree],
  [
    "dependency",
    "ud-sample",
    formsOf,
    (tree) => tree.words.map((w) => ({ head: w.head, label: w.deprel })),
  ],
];

for (const [task, corpus, wordsIn, goldOf] of CASES) {
  Deno.test(`a ${task} student gets its teacher's trees and the gold ones, and no held-out sentence`, async () => {
    await using folder = scratch();
    using _ = withVariables(folder.emptyCache());
    const { train: gold, dev, test } = await loadCorpus(task, corpus);
    const shouted = wordsIn(test[0]).map((word) => word.toUpperCase());
    const text = folder.file(
      "text.txt",
      linesOf([wordsIn(dev[0]), TEXT[0], shouted, TEXT[1], ["Unused"]]),
    );
    const distil = { teacher: `en-${task}-tiny`, text: [text], sentences: 2, goldRepeats: 3 };
    const run = await identify(specify(task, { corpus, scale: "smoke", distil }));
    using teacher = await loadParser(`en-${task}-tiny`);
    const expected = JSON.parse(JSON.stringify(teacher.parse(TEXT).map(goldOf)));
    for (const _ of ["parsed", "from the cache"]) {
      const { examples } = await prepareDataset(run, {});
      const taught = examples.train.slice(3 * gold.length);
      assertEquals(taught.map(({ words }) => words), TEXT);
      assertEquals(taught.map(({ gold }) => gold), expected);
      assertEquals(examples.dev.length, dev.length);
      if (task === "dependency") assertEquals(taught.map(({ tags }) => tags.length), [4, 7]);
    }
  });
}

testWith(
  ["../shared"],
  "another corpus's short held-out sentences can be left out too",
  async () => {
    await using folder = scratch();
    using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
    const { test } = await loadCorpus("constituency", "en-masc");
    const short = test.map(wordsOf).find((words) => words.length === 4);
    const tree = folder.file("own.mrg", "(TOP (S (NP (NNS Bells)) (VP (VBP ring))))\n");
    const text = [folder.file("text.txt", linesOf([short, TEXT[0]]))];
    const taught = async (without) => {
      const distil = { teacher: "en-constituency-tiny", text, without };
      const spec = specify("constituency", { corpus: { train: tree, dev: tree }, distil });
      const { examples } = await prepareDataset(await identify(spec), {});
      return examples.train.slice(1).map(({ words }) => words);
    };
    assertEquals(await taught([]), [short, TEXT[0]]);
    assertEquals(await taught(["en-masc"]), [TEXT[0]]);
  },
);

Deno.test("a corpus lends its words, but none that run on as in a held-out sentence", async () => {
  await using folder = scratch();
  const lent = (await loadCorpus("dependency", "ud-sample")).train.map(formsOf);
  const long = lent.find((words) => words.filter((word) => /^\w+$/.test(word)).length >= 8);
  const flat = (words) => `(TOP (S ${words.map((word) => `(X ${word})`).join(" ")}))\n`;
  const corpus = {
    train: folder.file("train.mrg", flat(["Bells", "ring"])),
    dev: folder.file("dev.mrg", flat(["Well", ...long])),
  };
  const text = [folder.file("text.txt", linesOf(TEXT))];
  const distil = { teacher: "en-constituency-tiny", text, corpora: ["ud-sample"] };
  const run = await identify(specify("constituency", { corpus, distil }));
  const { examples } = await prepareDataset(run, {});
  const taught = examples.train.slice(1).map(({ words }) => words);
  assertEquals(taught, [...TEXT, ...lent.filter((words) => words !== long)]);
  assertEquals(provenance(run).sources.at(-1).corpus, "ud-sample");
});

for (const [task, corpus, , goldOf] of CASES) {
  Deno.test(`a ${task} student's soft targets are among its teacher's best trees`, async () => {
    await using folder = scratch();
    const doubtful = "Saw men with saws on hills by roads in May and June or not".split(" ");
    const text = [folder.file("text.txt", linesOf([doubtful]))];
    const distil = { teacher: `en-${task}-tiny`, text, soft: true };
    const run = await identify(specify(task, { corpus, scale: "smoke", distil }));
    const { draws, gold } = (await prepareDataset(run, {})).examples.train.at(-1);
    using teacher = await loadParser(distil.teacher);
    const best = teacher.kBest([doubtful], 16)[0].map(({ tree }) => JSON.stringify(goldOf(tree)));
    const ranks = draws.map((tree) => best.indexOf(JSON.stringify(tree)));
    assertEquals(gold, draws[0]);
    assert(ranks.every((rank) => rank >= 0));
    assert(new Set(ranks).size > 1);
  });
}

Deno.test("distil takes its teacher's task and corpus, and the student credits both", async () => {
  await using folder = scratch();
  const options = { corpus: "sample", scale: "smoke", steps: 2, onProgress() {} };
  const teacher = await train("constituency", { ...options, out: folder.path("teacher") });
  const env = folder.emptyCache();
  const student = async (sentences) => {
    const text = folder.file("text.txt", linesOf(sentences));
    const flags = [
      "--scale=smoke",
      "--steps=2",
      "--json",
      "--licence=Mine",
      `--out=${folder.path("student")}`,
    ];
    const { code, out, err } = await parselab(["distil", teacher.folder, text, ...flags], {
      env,
    });
    assertEquals(code, 0, err);
    assertStringIncludes(err, `The teacher has parsed ${sentences.length} of ${sentences.length}`);
    return JSON.parse(out).hash;
  };
  assertNotEquals(await student(TEXT), await student(TEXT.slice(1)));
  const { training } = await readCard(folder.path("student"));
  assertEquals(training.sources.map(({ corpus, licence }) => [corpus, licence === "Mine"]), [
    ["sample", false],
    ["text.txt", true],
  ]);
  assertStringIncludes(training.licence, "Mine");
  assert(!Deno.readTextFileSync(folder.path("student/record.json")).includes(folder.path()));
});

Deno.test("a teacher that does not suit its student is refused", async () => {
  await using folder = scratch();
  const text = [folder.file("text.txt", linesOf(TEXT))];
  const refused = (teacher, more, message) =>
    assertRejects(
      () =>
        train("constituency", {
          corpus: "sample",
          scale: "smoke",
          distil: { teacher, text },
          ...more,
        }),
      ParselabError,
      message,
    );
  await refused("en-dependency-tiny", {}, "is not a constituency parser");
  await refused("en-constituency-tiny", { functionTags: true }, "must both keep function tags");
  await refused("en-constituency-tiny", { joint: {} }, "takes one treebank");
});
