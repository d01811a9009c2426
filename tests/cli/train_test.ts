/** Mistakes around training, as users make them. */
import { cpSync } from "node:fs";
import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "#assert";
import { pretrain } from "../../lib/api.ts";
import { setting } from "../../lib/cli/train.ts";
import { loadParser, loadWordOrderer, ParselabError, runExperiment, train } from "../../lib/mod.ts";
import { specify } from "../../lib/runs/specify.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { CLI, output, parselab, run, sample, scratch } from "../support/harness.ts";

const quick = { corpus: "sample", scale: "smoke", steps: 1, onProgress() {} };
const recordIn = (folder) => JSON.parse(Deno.readTextFileSync(`${folder}/record.json`));
const BRIEF = ["--scale=smoke", "--steps=1"];

Deno.test("repeated --train reads every file", async () => {
  await using folder = scratch();
  const [a, b] = ["AAA", "BBB"].map((label) =>
    folder.file(`${label}.mrg`, `(${label} (N x) (N y))`)
  );
  const out = folder.path("model");
  await output([
    "train",
    "constituency",
    "--train",
    a,
    "--train",
    b,
    "--dev",
    a,
    "--out",
    out,
    ...BRIEF,
  ]);
  const { inventory } = JSON.parse(Deno.readTextFileSync(`${out}/model.json`)).networks.parser;
  assertEquals(inventory.chains, ["AAA", "BBB"]);
});

Deno.test("a flag that would be ignored is refused", async () => {
  await using folder = scratch();
  const training = `train constituency --corpus=sample --out=${folder.path("model")} ${
    BRIEF.join(" ")
  }`;
  const tiny = packagePath("results", "models", "en-constituency-tiny");
  cpSync(tiny, folder.path("copy"), { recursive: true });
  const refusals = [
    [`${training} --corpus=sample-qaa`, "--corpus takes one value, not sample and sample-qaa"],
    [`${training} --params=spmrl --set=scoring=collins`, "the setting scoring is given two values"],
    [`${training} --conventions=penn-historical`, "--conventions are for your own files"],
    [
      `distil ${tiny} ${sample("test.conllu")} --out=${folder.path("model")} --conventions=en-masc`,
      "--conventions does not apply to text that is read as conllu",
    ],
    [`${training} --no-annotate`, "--no-annotate does not apply to a constituency parser"],
    [`${training} --licence=Mine`, "for your own data; sample has its own"],
    [`calibrate ${folder.path("copy")} --corpus=sample --language=fr`, "is not joint"],
  ];
  for (const [line, cause] of refusals) {
    const { code, err } = await parselab(line.split(" "));
    assert(code === 1 && err.includes(cause), `${line}: ${err}`);
  }
});

Deno.test("trees, vectors and text may come through pipes", async () => {
  await using folder = scratch();
  const script = `
    "$@" train constituency --train <(cat "$TRAIN" "$TRAIN") --dev <(cat "$DEV") --out "$OUT/a" \\
      --words vectors:<(echo "the 1 2") ${BRIEF.join(" ")}
    "$@" pretrain language-model <(printf "a b\\nc d\\ne f\\n") --out "$OUT/b" ${BRIEF.join(" ")}`;
  const env = { TRAIN: sample("train.mrg"), DEV: sample("dev.mrg"), OUT: folder.path() };
  const { code, err } = await run("bash", ["-ec", script, "-", Deno.execPath(), ...CLI], { env });
  assertEquals(code, 0, err);
  assertMatch(err, /has vectors for \d+ of the \d+ training words/);
  assertEquals(recordIn(folder.path("a")).dev.counts.gold.length, 16);
});

Deno.test("a run over a folder is named by the files in it", async () => {
  await using folder = scratch();
  Deno.mkdirSync(folder.path("trees"));
  const corpus = { train: folder.path("trees"), dev: sample("dev.mrg") };
  const hashes = [];
  for (
    const [name, text] of [["a.mrg", "(S (N x))"], ["README", "Notes."], ["b.mrg", "(S (N y))"]]
  ) {
    folder.file(`trees/${name}`, text);
    hashes.push((await train("constituency", { ...quick, corpus })).record.hash);
  }
  assert(hashes[0] === hashes[1] && hashes[1] !== hashes[2]);
});

Deno.test("vectors that cover nothing are refused, as is one that cannot be stored", async () => {
  await using folder = scratch();
  const over = (text) =>
    train("constituency", { ...quick, words: `vectors:${folder.file("v.txt", text)}` });
  await assertRejects(
    () => over("zzz 1 2\n"),
    ParselabError,
    "v.txt: has a vector for no training word",
  );
  await assertRejects(
    () => over("zzz 1 2\nthe 70000 1\n"),
    ParselabError,
    'v.txt:2: "70000" is past',
  );
});

Deno.test("--set reads numbers as people write them, and takes optional settings", () => {
  const values = [".001", "1e-3", "+2", "5.", "true", "last", '"1"'].map((text) =>
    setting(`a=${text}`)[1]
  );
  assertEquals(values, [0.001, 0.001, 2, 5, true, "last", "1"]);
  const withSetting = (path) =>
    specify("constituency", { corpus: "sample", set: { [path]: true } });
  assertEquals(withSetting("training.keepLast").training.keepLast, true);
  for (
    const path of [
      "training.keep",
      "parser.encoder.depth",
      "words.0.size",
      "words.1",
      "seed.x",
      "__proto__",
      "nothing",
    ]
  ) {
    assertThrows(() => withSetting(path), ParselabError, `there is no setting ${path}`);
  }
});

Deno.test("an unknown option is refused, with the nearest real one", async () => {
  using parser = await loadParser("en-constituency");
  using orderer = await loadWordOrderer("en-word-order");
  const grid = {
    name: "typo",
    task: "constituency",
    corpus: "sample",
    scale: "smoke",
    steps: 1,
    seeds: [1],
  };
  const calls = [
    [() => train("constituency", { ...quick, step: 3 }), "step", "steps"],
    [
      () => train("constituency", { ...quick, learningRate: 1 }),
      "learningRate",
      "training.learningRate",
    ],
    [() => train("constituency", { ...quick, epochs: 3 }), "epochs", "steps"],
    [() => train("constituency", { ...quick, corpus: { train: "a", def: "b" } }), "def", "dev"],
    [() => train("constituency", { ...quick, distil: { texts: [] } }), "texts", "text"],
    [() => specify("constituency", { corpus: "sample", sead: 2 }), "sead", "seed"],
    [() => pretrain("word-order", { text: ["a"], epochs: 2 }), "epochs", "steps"],
    [() => parser.parse("Go.", { confidance: true }), "confidance", "confidence"],
    [() => parser.kBest("Go.", 1, { langauge: "en" }), "langauge", "language"],
    [() => orderer.order(["a"], { beams: 2 }), "beams", "beam"],
    [() => runExperiment("word_connections", { scales: "smoke" }), "scales", "scale"],
    [() => runExperiment({ ...grid, rows: { a: { word: "table" } } }), "word", "words"],
  ];
  for (const [call, given, nearest] of calls) {
    assertMatch(
      (await (async () => await call())().catch((error) => error)).message,
      new RegExp(`no option "${given}".*The nearest is [^;]*"${nearest}"`),
    );
  }
});

Deno.test("a parser that has been disposed of says so", async () => {
  const [parser, orderer] = [
    await loadParser("en-dependency"),
    await loadWordOrderer("en-word-order"),
  ];
  for (const model of [parser, parser, orderer]) model[Symbol.dispose]();
  for (
    const use of [
      () => parser.parse("Go."),
      () => parser.kBest([["Go"]], 2),
      () => orderer.order(["a"]),
    ]
  ) {
    assertThrows(use, ParselabError, "has been disposed of");
  }
});

Deno.test("a folder that has a shipped model's name is pointed out", async () => {
  await using folder = scratch();
  await train("constituency", { ...quick, out: folder.path("en-constituency") });
  const { err } = await parselab(["parse", "en-constituency"], {
    cwd: folder.path(),
    stdin: "Go.",
  });
  assertMatch(err, /both a shipped model and another one here; write \.\/en-constituency/);
});

Deno.test("--version is the one that CITATION.cff gives", async () => {
  const [, cited] = /^version: (.*)$/m.exec(Deno.readTextFileSync(packagePath("CITATION.cff")));
  assertEquals(await output(["--version"]), `${cited}\n`);
});
