/** An experiment's missing runs as jobs for other processes, and several at once on this machine. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { writableStore } from "../runs/store.ts";
import { cards } from "../setup/cards.ts";
import { childVariables, type Environment } from "../setup/environment.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { Interrupted } from "../support/interrupt.ts";
import { streamItems } from "../support/lines.ts";
import { packagePath, pinningFlags, userPath } from "../support/paths.ts";
import type { ExperimentOptions } from "./experiment.ts";
import type { Plan } from "./plan.ts";

export interface Job {
  /** The label of its run or evaluation, as `--only` takes it. */
  readonly label: string;
  /** The hash of its run, or else of its first evaluation, which other experiments may share. */
  readonly key: string;
  /** The jobs that train its members. They need none themselves. */
  readonly needs: readonly Job[];
}

/** The jobs that are due, each after those that it needs. */
export function jobsOf({ runs, evaluations }: Plan): Job[] {
  const jobs = new Map<string, Job>();
  const all = [...runs, ...evaluations];
  const keyOf = (label: string): string => all.find((item) => item.label === label)!.run.hash;
  for (const { label, due, record } of all) {
    // A member that has a record and no weights is trained by the evaluation that needs it.
    if (!due || record || jobs.has(keyOf(label))) continue;
    const members = evaluations.filter((item) => item.label === label).flatMap(({ members }) =>
      members
    );
    const needs = new Set(
      members.filter((member) => member.label !== label).flatMap(({ run }) =>
        jobs.get(run.hash) ?? []
      ),
    );
    jobs.set(keyOf(label), { label, key: keyOf(label), needs: [...needs] });
  }
  return [...jobs.values()];
}

export interface Launch {
  /** It carries out one job, given `--only=ROW` as well. */
  readonly command: readonly string[];
  readonly env: Record<string, string>;
}

/** @param file a user's, in place of the name of one of our studies */
export function launchOf(
  { name, file }: { name: string; file?: string },
  { scale, seeds, real = {} }: ExperimentOptions,
  environment: Environment,
): Launch {
  // A hash covers a user's functions as Deno compiled them, and another Deno may differ.
  const deno = file ? Deno.execPath() : join(environment.prefix, "bin", "deno");
  const flags = [
    `--scale=${scale}`,
    ...seeds === undefined ? [] : [`--seeds=${seeds}`],
    ...Object.entries(real).map(([standIn, path]) => `--real=${standIn}=${userPath(path)}`),
  ];
  return {
    command: [
      deno,
      "run",
      "-A",
      ...pinningFlags(),
      packagePath("lib", "cli", "main.ts"),
      "run",
      file ?? name,
      ...flags,
    ],
    env: { ...childVariables(environment), PARSELAB_RESULTS: writableStore() },
  };
}

async function succeeds(
  { label }: Job,
  { command, env }: Launch,
  signal: AbortSignal,
): Promise<boolean> {
  const child = new Deno.Command(command[0], {
    args: [...command.slice(1), `--only=${label}`],
    env,
    signal,
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  for await (
    const lines of streamItems<string>(label, (_, emit) => ({ line: emit }), child.stderr)
  ) {
    for (const line of lines) notify(`[${label}] ${line}`);
  }
  return (await child.status).success;
}

/** A failure stops only the jobs that need it. An abort has each child save a checkpoint. */
export async function runLocally(
  jobs: readonly Job[],
  { command, env }: Launch,
  atOnce: number,
  signal: AbortSignal,
  cardIds: readonly string[] = env.PARSELAB_DEVICE === "cuda" ? cards().map(({ id }) => id) : [],
): Promise<void> {
  const threads = Math.max(1, Math.floor(availableParallelism() / atOnce));
  const shared = { ...env, PARSELAB_THREADS: Deno.env.get("PARSELAB_THREADS") || `${threads}` };
  // Each place for a job keeps to one card, and the places go round the cards.
  const launchAt = (place: number): Launch => {
    const card = cardIds[place % cardIds.length];
    return { command, env: { ...shared, ...card && { CUDA_VISIBLE_DEVICES: card } } };
  };
  const outcomes = new Map<Job, Promise<boolean>>();
  const waiting = [...jobs];
  const failed: string[] = [];
  const attempt = async (job: Job, launch: Launch): Promise<boolean> =>
    (await Promise.all(job.needs.map((need) => outcomes.get(need)))).every(Boolean) &&
    !signal.aborted && await succeeds(job, launch, signal);
  await Promise.all(
    range(Math.min(atOnce, jobs.length)).map(async (place) => {
      while (waiting.length > 0) {
        const job = waiting.shift()!;
        outcomes.set(job, attempt(job, launchAt(place)));
        if (!await outcomes.get(job)) failed.push(job.label);
      }
    }),
  );
  if (signal.aborted) throw new Interrupted("stopped; run it again to go on");
  if (failed.length > 0) throw new ParselabError(`these rows did not finish: ${failed.join(", ")}`);
}
