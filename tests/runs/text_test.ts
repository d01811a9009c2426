/** The text of `distil` and `pretrain`: how it is read, and what a teacher makes of it. */
import { assertEquals, assertNotEquals, assertRejects, assertStringIncludes } from "#assert";
import { pretrain } from "../../lib/api.ts";
import { prepareDataset } from "../../lib/runs/dataset.ts";
import { Interrupted, ParselabError, readTrees, wordsOf } from "../../lib/mod.ts";
import { readCard } from "../../lib/network/folder.ts";
import { identify } from "../../lib/runs/identify.ts";
import { specify } from "../../lib/runs/specify.ts";
import { range } from "../../lib/support/arrays.ts";
import { streamItems } from "../../lib/support/lines.ts";
import { CLI, sample, scratch, start, withVariables } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const WORDS = [["Owls", "do", "n't", "sing", ",", "sadly", "."], ["Rain", "fell", "."]];
const rows = (words) => words.map((word, i) => [i + 1, word, ..."________"].join("\t")).join("\n");
const TOKENS = WORDS.map((words) => `${words.join(" ")}\n`).join("");
const TREES = WORDS.map((words) => `(TOP (S ${words.map((w) => `(X ${w})`).join(" ")}))\n`).join(
  "",
);
const CONLLU = WORDS.map((words, i) => `# sent_id = ${i}\n${rows(words)}\n\n`).join("");
const FILES = {
  "tokens.txt": TOKENS,
  "copied-from-a-page.txt": TOKENS.replaceAll(" ", "\u00a0"),
  "prose.txt": "Owls don't sing, sadly. Rain fell.\n",
  "trees.mrg": TREES,
  "trees.txt": TREES,
  "trees.conllu": CONLLU,
  "conllu.txt": CONLLU,
  "table.csv": '\ufeffid;Text\r\n1;"Owls don\'t sing, sadly."\r\n2;Rain fell.\r\n',
  "records.jsonl": '{"text": "Owls don\'t sing, sadly."}\n{"text": ["Rain", "fell", "."]}\n',
};

const student = (text, more = {}, teacher = "en-constituency-tiny") =>
  identify(
    specify("constituency", {
      corpus: "sample",
      scale: "smoke",
      distil: { teacher, text: [text], ...more },
    }),
  );
const taught = async (run, watch = {}) =>
  (await prepareDataset(run, watch)).examples.train.slice(100);

Deno.test("a student learns the same sentences from a file of any format", async () => {
  await using folder = scratch();
  for (const [name, text] of Object.entries(FILES)) {
    const examples = await taught(await student(folder.file(name, text)));
    assertEquals(examples.map(({ words }) => words), WORDS, name);
  }
});

Deno.test("pre-training makes the same model of a file of any format", async () => {
  await using folder = scratch();
  const weights = new Set();
  for (const name of ["tokens.txt", "prose.txt", "trees.txt", "trees.conllu", "table.csv"]) {
    const options = { text: [folder.file(name, FILES[name])], scale: "smoke", steps: 1 };
    const trained = await pretrain("language-model", { ...options, onProgress() {} });
    weights.add((await readCard(trained.folder)).weights);
  }
  assertEquals(weights.size, 1);
});

Deno.test("the format and the field can be named, and a fault names its line", async () => {
  await using folder = scratch();
  const prose = folder.file("prose.txt", FILES["prose.txt"]);
  const [asProse, asTokens] = [await student(prose), await student(prose, { input: "tokens" })];
  assertEquals((await taught(asTokens))[0].words.slice(0, 3), ["Owls", "don't", "sing,"]);
  assertNotEquals(asProse.hash, asTokens.hash);
  const table = folder.file("table.csv", "id,body\n1,Rain fell.\n2,We left, sadly.\n");
  const refusals = [
    [table, {}, 'no field is called "text"'],
    [table, { field: "body" }, "table.csv:3: the row has 3 cell(s)"],
    [folder.file("trees.mrg", TREES), { field: "body" }, "--field does not apply"],
  ];
  for (const [path, more, cause] of refusals) {
    await assertRejects(async () => await taught(await student(path, more)), ParselabError, cause);
  }
});

Deno.test("historical trees give their words once their conventions are named", async () => {
  const path = sample("historical/dev/voyage.psd");
  await assertRejects(
    async () => await taught(await student(path)),
    ParselabError,
    "penn-historical",
  );
  const conventions = "penn-historical";
  assertEquals(
    (await taught(await student(path, { conventions }))).map(({ words }) => words),
    (await readTrees(path, { conventions })).map(wordsOf),
  );
});

const DOUBTFUL = "Saw men with saws on hills by roads in May and June or not".split(" ");
const doubtful = (count) =>
  range(count).map((i) => {
    const words = range(8).map((k) => DOUBTFUL[(i * (k + 1) + k * k + (i >> 3)) % DOUBTFUL.length]);
    return `${words.join(" ")} ${i} .\n`;
  }).join("");

Deno.test("a teacher gives the same trees whatever arithmetic the user parses in", async () => {
  await using folder = scratch();
  const run = await student(folder.file("text.txt", doubtful(60)), {}, "en-constituency");
  const trees = [];
  for (const products of ["single", "8-bit"]) {
    using _ = withVariables({ ...folder.emptyCache(products), PARSELAB_PRODUCTS: products });
    trees.push(await taught(run));
  }
  assertEquals(trees[1], trees[0]);
});

Deno.test("an interrupt is heard while text is read, before anything trains", async () => {
  await using folder = scratch();
  const text = folder.file("text.txt", doubtful(20));
  const signal = AbortSignal.abort();
  const options = { text: [text], scale: "smoke", signal };
  const said = await notices(async () => {
    await assertRejects(() => pretrain("word-order", options), Interrupted, "before training");
    await assertRejects(async () => await taught(await student(text), { signal }), Interrupted);
  });
  assertEquals(said.match(/Run \w+: training|teacher has parsed/), null);
});

Deno.test("Ctrl-C while a teacher parses gives one line, and exit code 130", async () => {
  await using folder = scratch();
  const text = folder.file("text.txt", doubtful(50_000));
  const flags = ["--corpus=sample", "--scale=smoke", `--out=${folder.path("student")}`];
  const args = [...CLI, "distil", "en-constituency-tiny", text, ...flags];
  const child = start(Deno.execPath(), args, { env: folder.emptyCache() });
  await Promise.all([child.stdin.close(), child.stdout.cancel()]);
  const lines = [];
  for await (
    const some of streamItems("-", (_, line) => ({
      line: (text) => line(text),
    }), child.stderr)
  ) {
    if (some.some((line) => line.includes("has parsed 2000 of"))) child.kill("SIGINT");
    lines.push(...some);
  }
  assertEquals((await child.status).code, 130);
  const after = lines.slice(lines.findLastIndex((line) => line.includes("has parsed")) + 1);
  assertEquals(after.length, 1);
  assertStringIncludes(after[0], "parselab: stopped before training began");
});
