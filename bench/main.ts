/** `deno task bench`: measures, prints tables, and leaves a record of each part in the store. */
import { join } from "node:path";
import { Command, Option } from "npm:commander@15.1.0";
import { circumstances } from "../lib/runs/record.ts";
import { writableStore } from "../lib/runs/store.ts";
import { processorFlags, threadCount } from "../lib/setup/kernels.ts";
import { exitOnError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { userPath } from "../lib/support/paths.ts";
import { validate, z } from "../lib/support/schema.ts";
import { benchAgreement } from "./agreement.ts";
import { benchDispatch } from "./dispatch.ts";
import { device, show } from "./job.ts";
import { benchOnnx } from "./onnx.ts";
import { race, suparTarget } from "./race.ts";
import { benchEarlier, compareRow, jobOf, type RowName, ROWS } from "./rows.ts";
import { benchSegmenting } from "./segmenting.ts";
import { benchSpacy } from "./spacy.ts";
import { benchSplitting } from "./splitting.ts";
import { udpipeScores } from "./udpipe.ts";
import { benchReproduce, benchWaits } from "./waits.ts";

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
  waits: benchWaits,
  reproduce: benchReproduce,
  earlier: (rounds) => benchEarlier(flags.earlier, rounds),
  agreement: benchAgreement,
  spacy: benchSpacy,
  onnx: benchOnnx,
  segmenting: benchSegmenting,
  splitting: benchSplitting,
  "udpipe-fr": () => benchUdpipe("ud-fr-sequoia"),
  "udpipe-hu": () => benchUdpipe("ud-hu-szeged"),
};

/** The other parts are of a CPU's kernels, or of WebAssembly. */
const ON_GPU = [...Object.keys(ROWS), "dispatch"];
const usual = device === "cuda"
  ? { parts: ON_GPU, into: "gpu" }
  : { parts: Object.keys(PARTS).filter((part) => part !== "earlier"), into: "" };

const flags = new Command("bench")
  .description("Time parselab beside its peers. Run nothing else meanwhile.")
  .addOption(new Option("--only <part...>", "run these parts alone").choices(Object.keys(PARTS)))
  .option("--rounds <n>", "how many rounds each median is taken over", Number, 3)
  .option("--into <folder>", "a folder for the records, to keep another processor's", usual.into)
  .option("--earlier <folder>", "another checkout, for the part of that name", userPath)
  .parse(Deno.args, { from: "user" })
  .opts<{ only?: string[]; rounds: number; into: string; earlier?: string }>();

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
