/** `deno task bench`: measures, prints tables, and leaves a record of each part in the store. */
import { join } from "node:path";
import { Command, Option } from "npm:commander@15.1.0";
import { SHIPPED } from "../lib/network/shipped.ts";
import { circumstances } from "../lib/runs/record.ts";
import { writableStore } from "../lib/runs/store.ts";
import { processorFlags, threadCount } from "../lib/setup/kernels.ts";
import { exitOnError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { validate, z } from "../lib/support/schema.ts";
import { benchAgreement, benchArithmetic } from "./arithmetic.ts";
import { timeCommand } from "./command.ts";
import { benchDispatch } from "./dispatch.ts";
import { device } from "./job.ts";
import { benchOnnx } from "./onnx.ts";
import { benchPlayground } from "./playground.ts";
import { race, suparTarget } from "./race.ts";
import { compareRow, jobOf, type RowName, ROWS } from "./rows.ts";
import { benchSegmenting } from "./segmenting.ts";
import { show } from "./show.ts";
import { benchSpacy } from "./spacy.ts";
import { benchSplitting } from "./splitting.ts";
import { udpipeScores } from "./udpipe.ts";

async function benchRow(name: RowName, rounds: number): Promise<object> {
  const job = await jobOf(name);
  const { peer: peerName } = ROWS[name];
  if (peerName === "supar") await suparTarget(job);
  const result = await compareRow(name, job, rounds);
  const { ours, peer, profiles, words, rate } = result;
  const works = ["train", "parse"] as const;
  const line = (what: string, key: keyof typeof ours): object => (
    {
      "": what,
      ours: Math.round(ours[key]),
      [peerName]: Math.round(peer[key]),
      ratio: ours[key] / peer[key],
    }
  );
  await show(`${name}, on ${device === "cuda" ? "the card" : `${threadCount()} threads`}`, [
    ...works.map((work) => line(`${work}, words/s`, work)),
    line("peak MB", "megabytes"),
  ]);
  if (!profiles || !rate) return result;
  await show(
    `Where our time goes, in %; a large product runs at ${Math.round(rate / 1e9)} GFLOP/s`,
    works.map((work) => ({
      "": work,
      ...profiles[work].shares,
      "our % of that rate": Math.round(
        100 * profiles[work].operations * ours[work] / words[work] / rate,
      ),
    })),
  );
  return result;
}

async function benchRace(): Promise<object> {
  const job = await jobOf("dependency");
  const result = await race(await suparTarget(job), job);
  const { target, reached } = result;
  const seconds = reached && reached.tagger + reached.parser;
  await show("Training time to SuPar's dev LAS on ud-en-ewt", [
    { "": "supar", LAS: target.las, seconds: target.seconds },
    {
      "": "ours, taggers included",
      LAS: reached?.las,
      seconds,
      sooner: seconds && target.seconds / seconds,
    },
  ]);
  return result;
}

async function benchCommand(rounds: number): Promise<object> {
  const job = await jobOf("dependency");
  const results: Record<string, object> = {};
  for (const model of SHIPPED) {
    const result = await timeCommand(model, job, rounds);
    results[model] = result;
    const { firstTreeSeconds, streaming, wordsPerSecond, longest, lengths } = result;
    await show(`parse ${model}: ${Math.round(wordsPerSecond)} words a second once it runs`, [
      { input: "first tree", seconds: firstTreeSeconds },
      { input: "a text", ...streaming },
      { input: "a sentence of 1000 words", ...longest },
    ]);
    await show(
      "One sentence",
      lengths.map(({ words, seconds }) => ({ words, ms: 1000 * seconds })),
    );
  }
  return { models: results };
}

async function benchUdpipe(corpus: string): Promise<object> {
  const result = await udpipeScores(corpus);
  await show(`UDPipe 1 on ${corpus}, after ${Math.round(result.seconds / 60)} minutes`, [
    { from: "raw text", ...result.fromText },
    { from: "gold tokens", ...result.fromTokens },
  ]);
  return result;
}

const PARTS: Record<string, (rounds: number) => Promise<object>> = {
  ...Object.fromEntries(
    Object.keys(ROWS).map((name) => [name, (n: number) => benchRow(name as RowName, n)]),
  ),
  dispatch: benchDispatch,
  race: benchRace,
  command: benchCommand,
  arithmetic: benchArithmetic,
  agreement: benchAgreement,
  spacy: benchSpacy,
  onnx: benchOnnx,
  playground: benchPlayground,
  segmenting: benchSegmenting,
  splitting: benchSplitting,
  "udpipe-fr": () => benchUdpipe("ud-fr-sequoia"),
  "udpipe-hu": () => benchUdpipe("ud-hu-szeged"),
};

/** The other parts are of a CPU's kernels, or of WebAssembly. */
const ON_GPU = [...Object.keys(ROWS), "dispatch"];
const usual = device === "cuda"
  ? { parts: ON_GPU, into: "gpu" }
  : { parts: Object.keys(PARTS), into: "" };

const flags = new Command("bench")
  .description("Time parselab beside its peers. Run nothing else meanwhile.")
  .addOption(new Option("--only <part...>", "run these parts alone").choices(Object.keys(PARTS)))
  .option("--rounds <n>", "how many rounds each median is taken over", Number, 3)
  .option("--into <folder>", "a folder for the records, to keep another processor's", usual.into)
  .parse(Deno.args, { from: "user" }).opts<{ only?: string[]; rounds: number; into: string }>();

/** Processors of one name differ in these, and their speeds by several times. */
const instructions = ["avx2", "avx512f", "avx512_vnni"]
  .filter((flag) => processorFlags().split(" ").includes(flag));

await exitOnError(async () => {
  const rounds = validate(z.int().min(3), flags.rounds, "--rounds");
  for (const part of flags.only ?? usual.parts) {
    const about = { format: 1, ...circumstances(device), instructions };
    const record = JSON.stringify(
      { ...about, ...await PARTS[part](rounds) },
      (_, x) => typeof x === "number" && !Number.isInteger(x) ? Number(x.toPrecision(5)) : x,
      1,
    );
    const path = join(writableStore(), "benchmarks", flags.into, `${part}.json`);
    await writeAtomically(path, `${record}\n`);
  }
});
