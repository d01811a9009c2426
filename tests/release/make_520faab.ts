/** Writes 520faab's files into an empty `stored/`. It runs under `generate.ts`, which makes `lib` the release's. */
import { join } from "node:path";
import { formsOf, readConll, runExperiment, train } from "../../lib/mod.ts";
import * as parts from "../../lib/parts.ts";
import { output, sample } from "../support/harness.ts";
import { COMMANDS, setFlags } from "./commands.ts";
import { checkout, clearSentences, keep, keepParses, model, write } from "./making.ts";
import {
  ARCS,
  CHARACTERS,
  GRAPH,
  GRIDS,
  PHRASES,
  SPAN,
  stored,
  TAGGER,
} from "./programs/choices.ts";
import { parse } from "./programs/parse.ts";
import { recordsOf } from "./programs/results.ts";
import { interrupt, resume } from "./programs/training.ts";
import { copy, PROGRAMS, workplace } from "./support.ts";

async function makeInputs() {
  copy(sample(""), stored("inputs"));
  const sentences = (await readConll(ARCS.train)).map(formsOf);
  write("inputs/text.txt", sentences.map((words) => `${words.join(" ")}\n`).join(""));
  const random = new parts.Random(1);
  const vector = () => Array.from({ length: 4 }, () => random.normal().toFixed(3)).join(" ");
  const words = new Set([...sentences.flat().map((word) => word.toLowerCase()), "zebra"]);
  write("inputs/vectors.txt", Array.from(words, (word) => `${word} ${vector()}\n`).join(""));
}

async function makeModels() {
  const pretrain = (task, set) =>
    output([
      "pretrain",
      task,
      stored("inputs/text.txt"),
      "--scale=smoke",
      "--steps=60",
      `--out=${model(task)}`,
      ...setFlags({ ...set, "training.schedule.checks": 2 }),
    ]);
  await pretrain("language-model", {
    "model.elmo.lstm.dim": 8,
    "model.elmo.lstm.projection_dim": 4,
  });
  await pretrain("word-order", { "model.encoder.hidden": 4, "model.encoder.attentionHidden": 4 });

  const common = { scale: "smoke", steps: 250, onProgress() {} };
  const span = (name, words, set, rest = {}) =>
    train("constituency", {
      ...common,
      corpus: PHRASES,
      words,
      set: {
        ...SPAN,
        "parser.encoder.width": 32,
        "parser.labelHidden": 32,
        "training.learningRate": 0.01,
        ...set,
      },
      out: model(name),
      ...rest,
    });
  const graph = (name, words, set, tags = false) =>
    train("dependency", {
      ...common,
      corpus: ARCS,
      words,
      tags,
      set: {
        ...GRAPH,
        "parser.hidden": 16,
        "parser.arcHidden": 16,
        "parser.labelHidden": 16,
        "parser.softmaxSteps": 200,
        "training.learningRate": 0.02,
        ...set,
      },
      out: model(name),
    });
  const vectors = `vectors:${stored("inputs/vectors.txt")}`;
  const bert = `bert:${join(checkout, "tests", "fixtures", "tiny-bert")}`;
  const elmo = `elmo:${model("language-model")}`;
  const wordOrder = `word-order:${model("word-order")}`;
  await span("span-characters", "characters", { "words.0.hidden": 8 }, {
    licence: "CC0",
    credit: "Us",
  });
  await span("span-bert", bert, { "words.0.rateShare": 1 });
  await span("span-elmo-own", `${elmo}+release-suffixes`, { precision: "F32" });
  await span("joint", "characters", { "words.0.hidden": 8 }, { corpus: "sample+sample-qaa" });
  await output(["calibrate", model("joint"), "--corpus", "sample"]);
  await graph("graph-tags", "characters+table", { ...TAGGER, ...CHARACTERS }, true);
  await graph("graph-spanning-tree", `${vectors}+${wordOrder}+characters`, {
    "parser.decoder": "spanning-tree",
    "parser.pairWidth": null,
  });
}

async function makeCheckpoint(task) {
  await using folder = workplace();
  await interrupt(task);
  for (const kind of task === "dependency" ? ["runs", "taggers"] : ["runs"]) {
    for (const { name, isDirectory } of Deno.readDirSync(folder.path("cache", kind))) {
      if (!isDirectory) continue;
      copy(folder.path("cache", kind, name), stored(`interrupted/${task}/${kind}/${name}`));
    }
  }
  const resumed = await resume(task);
  const sentences = await clearSentences([resumed.folder]);
  const { trees, kBest } = await parse({ models: [resumed.folder], sentences });
  keep(`resume-${task}`, { report: resumed.report, sentences, parsed: { trees, kBest } });
}

async function makeRecords() {
  await using folder = workplace();
  for (const [name, grid] of Object.entries(GRIDS)) {
    await runExperiment(grid);
    const found = await recordsOf(grid);
    const rows = found.rows.map(({ row, record }) => ({ row, hash: record.hash }));
    keep(`grid-${name}`, { ...found, rows });
  }
  copy(folder.path("store", "runs"), stored("store/runs"));

  const connections = await runExperiment("word_connections", { scale: "smoke" });
  copy(folder.path("cache", "results", "evaluations"), stored("store/evaluations"));
  // The other rows are named by a shipped model's weights, which may improve.
  const baselines = connections.evaluations.filter(({ row }) => !row.includes("attention"));
  keep("connections", baselines.map(({ row, record }) => ({ row, hash: record.hash })));
}

await using _ = workplace();
await makeInputs();
await makeModels();
for (const { name } of Deno.readDirSync(stored("models"))) {
  if (/^(span|graph)-/.test(name)) await keepParses(name, [name]);
}
await keepParses("ensemble", ["span-characters", "span-bert"]);
await keepParses("joint-en", ["joint"], "en");
await keepParses("joint-qaa", ["joint"], "qaa");
await makeCheckpoint("constituency");
await makeCheckpoint("dependency");
await makeRecords();
for (const [name, program] of Object.entries(PROGRAMS)) keep(`program-${name}`, await program());
for (const [name, command] of Object.entries(COMMANDS)) {
  await using folder = workplace();
  keep(`command-${name}`, await command(folder));
}
