import { gzipSync } from "node:zlib";
import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertMatch,
  assertStringIncludes,
} from "#assert";
import { parseBrackets, wordsOf } from "../../lib/mod.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import {
  CLI,
  output,
  parselab,
  run,
  sample,
  scratch,
  shared,
  start,
  testWith,
} from "../support/harness.ts";

Deno.test("every command has help", async () => {
  for (
    const command of [
      "score",
      "parse",
      "train",
      "pretrain",
      "data",
      "run",
      "doctor",
      "reproduce",
      "lab",
    ]
  ) {
    assertStringIncludes(await output([command, "--help"]), `Usage: parselab ${command}`);
  }
});

Deno.test("a user's mistake gets one line, and no stack trace", async () => {
  const mistakes = [
    [["score", "absent", "absent"], "absent: no such file"],
    [["score", sample("dev.mrg"), sample("dev.mrg"), "--punct=tag"], "--punct does not apply"],
    [["score", sample("dev.mrg"), sample("dev.conllu")], "dev.conllu:3:"],
    [["parse", "nowhere"], "neither a model folder nor one of"],
    [["data", "get", "wsj"], 'no corpus is called "wsj"'],
    [["data", "get", "ptb"], "ptb is licensed"],
    [["train", "dependency", "--corpus=sample", "--out=x"], "sample is a constituency treebank"],
    [["train", "dependency", "--out=x"], "give --corpus ID"],
    [["train", "dependency", "--steps=1.5", "--out=x"], "must be a whole number"],
    [["train", "constituency", "--corpus=sample", "--words=runes", "--out=x"], '--words: "runes"'],
    [["run", "baselines", "--only=x"], 'baselines has no row "x"'],
    [["reproduce", "99"], 'no notebook is called "99"'],
  ];
  for (const [args, message] of mistakes) {
    const { code, out, err } = await parselab(args);
    assertEquals([code, out, err.trim().split("\n").length], [1, "", 1], err);
    assertStringIncludes(err, message);
  }
});

Deno.test("score needs no TensorFlow, no set-up and no right but to read", async () => {
  const args = [
    "run",
    "--allow-read",
    "--allow-env",
    CLI.at(-1),
    "score",
    sample("dev.conllu"),
    "-",
    "--json",
  ];
  const { out, err } = await run(Deno.execPath(), args, {
    stdin: Deno.readTextFileSync(sample("dev.conllu")),
  });
  assertEquals([JSON.parse(out).las, err], [100, ""]);
});

for (
  const [task, ending, metric] of [["constituency", "mrg", "f1"], ["dependency", "conllu", "las"]]
) {
  Deno.test(`train, parse and score agree on a user's own ${task} files, from another folder`, async () => {
    await using folder = scratch();
    for (const split of ["train", "dev", "test"]) {
      folder.file(
        `${split}.${ending}.gz`,
        gzipSync(Deno.readTextFileSync(sample(`${split}.${ending}`)).replaceAll("\n", "\r\n")),
      );
    }
    const files = ["train", "dev", "test"].map((split) => `--${split}=${split}.${ending}.gz`);
    const cwd = folder.path();
    const viaTask = ["task", "-q", "--config", packagePath("deno.json"), "parselab"];
    const { out, err } = await run(Deno.execPath(), [
      ...viaTask,
      "train",
      task,
      ...files,
      "--scale=smoke",
      "--minutes=0.02",
      "--out=model",
      "--json",
    ], { cwd });
    assertMatch(err, /allows \d+ steps on this machine[^]*on the CPU/);
    assert(exists(folder.path("model", "record.json")));
    const stdin = await output(["parse", "model", `test.${ending}.gz`], { cwd });
    const scored = await output(["score", `test.${ending}.gz`, "-", "--json"], { cwd, stdin });
    // An annotator may change a relation to agree with a tag, so the whole model has its own score.
    const { test, fromTokens } = JSON.parse(out);
    assertEquals(
      JSON.parse(scored)[metric].toFixed(9),
      (fromTokens?.test ?? test)[metric].toFixed(9),
    );
  });
}

Deno.test("parse splits text, with no blank token", async () => {
  const stdin = "\ufeffCats  nap \r\n\r\nDr. Lee didn't go. Why?";
  assertEquals(
    parseBrackets(await output(["parse", "en-constituency-tiny"], { stdin })).map(wordsOf),
    [
      ["Cats", "nap"],
      ["Dr.", "Lee", "did", "n't", "go", "."],
      ["Why", "?"],
    ],
  );
});

Deno.test("parse refuses an overlong sentence by number and length, after those before it", async () => {
  const { code, out, err } = await parselab(["parse", "en-constituency-tiny", "--input=tokens"], {
    stdin: `Go .\n\n${"a ".repeat(1001)}\n`,
  });
  assertEquals([code, parseBrackets(out).length], [1, 1]);
  assertStringIncludes(err, "standard input:3: sentence 2 has 1001 words; the limit is 1000");
});

Deno.test("parse reads piped trees as trees, and with --keep-going fails only at the end", async () => {
  const stdin = `(S (X ${"-".repeat(6000)}))\n( (S (VB Go)) (ID last))\n`;
  const args = [
    "parse",
    "en-constituency-tiny",
    "--keep-going",
    "--pretty",
    "--given=tags,brackets",
  ];
  const { code, out, err } = await parselab(args, { stdin });
  assertEquals(code, 1);
  assertMatch(out, /^\(TOP\n {2}\(REFUSED [^]*\n\n\( \(S[^]*\(VB Go\)[^]*\(ID last\)\)\n\n$/);
  assertMatch(err, /^Refused: standard input:1: .*\nparselab: 1 of 2 sentence\(s\) refused\n$/);
});

Deno.test({ name: "a full disk gets one message", ignore: !exists("/dev/full") }, async () => {
  const gold = sample("dev.mrg");
  for (
    const args of [["parse", "en-constituency-tiny", gold, "--keep-going"], ["score", gold, gold]]
  ) {
    const shell = ["-c", '"$@" > /dev/full', "sh", Deno.execPath(), ...CLI, ...args];
    const { code, err } = await run("sh", shell);
    assertEquals([code, err], [1, "parselab: standard output: No space left on device\n"]);
  }
});

Deno.test("parse answers each line before its input ends", async () => {
  const child = start(Deno.execPath(), [...CLI, "parse", "en-constituency-tiny"]);
  const writer = child.stdin.getWriter();
  const reader = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  for (const word of ["Go", "Stop"]) {
    await writer.write(new TextEncoder().encode(`${word}.\n`));
    assertStringIncludes((await reader.read()).value, ` ${word})`);
  }
  await Promise.all([writer.close(), reader.cancel(), child.stderr.cancel(), child.status]);
});

Deno.test("run trains nothing on a dry run, and each smoke row once", async () => {
  const args = ["run", "pretraining_comparison", "--scale=smoke"];
  await using folder = scratch();
  const env = folder.emptyCache();
  assertMatch(await output([...args, "--dry-run"], { env }), /^none\t\w{16}\twould train/);
  assert(!exists(folder.path("cache", "runs")));
  const table = await output(args, { env });
  assertMatch(table, /^hash,row,scale,corpus,seed,.*dev_f1.*\n\w{16},none,smoke,sample,1,/);
  assertMatch(table, /\n\w{16},ensemble,smoke,sample,,/);
  assertEquals(await output(args, { env }), table);
});

Deno.test("doctor names the kernel, library and device, and checks the ops", async () => {
  assertMatch(
    await output(["doctor"]),
    /deno 2\.8\.0[^]*libtensorflow 2\.19\.1[^]*device +cpu[^]*ok +BiLSTM/,
  );
});

async function assertValid(path) {
  const { code, out, err } = await run("udvalidate", ["--lang=en", "--level=2", path]);
  assertEquals(code, 0, out + err);
}

testWith(["udvalidate"], "parsed text and tokens pass UD's validator at level 2", async () => {
  await using folder = scratch();
  const stdin = "She didn't go (again). Why?\n_ # 10\u00a0000 cafe\u0301\n";
  for (const input of ["text", "tokens"]) {
    await assertValid(
      folder.file(
        "out.conllu",
        await output(["parse", "en-dependency-tiny", `--input=${input}`], { stdin }),
      ),
    );
  }
  for (const flag of ["--confidence", "--k-best=3"]) {
    await assertValid(
      folder.file("out.conllu", await output(["parse", "en-dependency-tiny", flag], { stdin })),
    );
  }
});

testWith(
  ["../shared", "udeval"],
  "on ud-en-ewt our output is valid, and our scores are UD's",
  async () => {
    await using folder = scratch();
    const env = { PARSELAB_MIRROR: shared("data") };
    const gold = folder.file(
      "gold.conllu",
      await output(["data", "export", "ud-en-ewt", "dev"], { env }),
    );
    const predicted = folder.file(
      "predicted.conllu",
      await output(["parse", "en-dependency-tiny", gold]),
    );
    await assertValid(predicted);
    const ours = JSON.parse(await output(["score", gold, predicted, "--json"]));
    const { out } = await run("udeval", ["--counts", gold, predicted]);
    const counts = (metric) =>
      out.match(`\n${metric} +\\| +(\\d+) +\\| +(\\d+)`).slice(1).map(Number);
    assertEquals([counts("UAS"), counts("LAS")], [[ours.attached, ours.words], [
      ours.labelled,
      ours.words,
    ]]);
    assertAlmostEquals(ours.las, 100 * ours.labelled / ours.words);
  },
);
