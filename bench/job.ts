/** One measurement, as every worker reads it, and the running of a worker as its own process. */
import { dirname, join } from "node:path";
import { print } from "../lib/cli/output.ts";
import { table } from "../lib/mod.ts";
import type { RunSpec } from "../lib/runs/spec.ts";
import { createEnvironment, ensureEnvironment, requestedDevice } from "../lib/setup/environment.ts";
import { threadCount } from "../lib/setup/kernels.ts";
import { median } from "../lib/support/arrays.ts";
import { buildOnce } from "../lib/support/build_once.ts";
import { ParselabError } from "../lib/support/errors.ts";
import { sha256 } from "../lib/support/files.ts";
import { cachePath, packagePath, pinningFlags } from "../lib/support/paths.ts";

const environment = await ensureEnvironment();
export const device: "cpu" | "cuda" = requestedDevice();

export type Work = "train" | "parse";

export interface Job {
  readonly spec: RunSpec;
  /** A file of training trees, and batches as their positions in it. */
  readonly train: string;
  readonly batches: number[][];
  /** How many of the first batches are not timed. */
  readonly warmUp: number;
  /** The words of the other batches. */
  readonly trainWords: number;
  /** The sentences whose parsing is timed, and those that are parsed first. */
  readonly sentences: string[][];
  readonly firstSentences: string[][];
  /** Where a worker may keep files. */
  readonly folder: string;
  /** The peer's batch settings to try. */
  readonly settings?: Record<Work, number[]>;
  /** Has SuPar train for this long, in place of the timing. */
  readonly raceSeconds?: number;
  /** Has our worker count each op's time and arithmetic. */
  readonly profile?: boolean;
}

export interface Usage {
  readonly seconds: number;
  readonly megabytes: number;
}

export const DENO = [join(environment.prefix, "bin", "deno"), "run", "-A", ...pinningFlags()];

/** Ways to compute. `avx2` has the kernels compiled as for a processor with no VNNI or AVX-512. */
export const SETTINGS = {
  default: {},
  avx2: { PARSELAB_MARCH: "haswell" },
  single: { PARSELAB_PRODUCTS: "single" },
  wasm: { PARSELAB_BACKEND: "wasm" },
};

/** The lines that a command prints, and what it used. */
export async function measure(
  command: string[],
  env: Record<string, string> = {},
): Promise<Usage & { lines: string[] }> {
  const { stdout, stderr, success } = await new Deno.Command(
    join(environment.prefix, "bin", "python"),
    {
      args: [packagePath("bench", "peak.py"), ...command],
      env: { ...env, PYTHONDONTWRITEBYTECODE: "1" },
    },
  ).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new ParselabError(`${command.join(" ")} failed:\n${err.slice(-3000)}`);
  const lines = out.trimEnd().split("\n");
  return { ...JSON.parse(lines.pop()!), lines };
}

/** The Python of the environment that stands beside a script. */
async function pythonFor(script: string): Promise<string> {
  const listed = Deno.readTextFileSync(packagePath("bench", dirname(script), "environment.yml"));
  const text = device === "cuda" ? listed.replace("=cpu_mkl*", "=cuda*") : listed;
  const home = cachePath("environments", `peers-${sha256(text).slice(0, 12)}`);
  const prefix = await buildOnce(home, (prefix) => createEnvironment(prefix, text, "the peers"));
  return join(prefix, "bin", "python");
}

/** Runs a script of this folder on a job. Its last line is its result. */
export async function runWorker<T>(
  script: string,
  job: object,
  env: Record<string, string> = {},
): Promise<Usage & { result: T }> {
  const file = await Deno.makeTempFile();
  try {
    await Deno.writeTextFile(file, JSON.stringify({ ...job, device, threads: threadCount() }));
    const runner = script.endsWith(".py") ? [await pythonFor(script)] : DENO;
    const { lines, ...usage } = await measure([...runner, packagePath("bench", script), file], env);
    return { ...usage, result: JSON.parse(lines.at(-1)!) };
  } finally {
    await Deno.remove(file);
  }
}

/** Each side's median. The sides take turns, so that a slow spell of the machine falls on all. */
export async function inTurns<Side>(
  sides: readonly Side[],
  rounds: number,
  take: (side: Side) => number | Promise<number>,
): Promise<number[]> {
  const taken = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, side] of sides.entries()) taken[i].push(await take(side));
  }
  return taken.map(median);
}

export async function show(caption: string, rows: object[]): Promise<void> {
  print(`${(await table(rows, caption)).bundle["text/plain"]}\n`);
}
