/** Carries out jobs on this machine, several at a time. */
import { availableParallelism } from "node:os";
import { cards } from "../setup/cards.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { Interrupted } from "../support/interrupt.ts";
import { streamItems } from "../support/lines.ts";
import type { Job, Launch } from "./jobs.ts";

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
