/**
 * Submits jobs as Slurm arrays. It asks `squeue` alone for their state, since a cluster may keep
 * no accounts: a job that has no record, and has left the queue, failed.
 */
import { join } from "node:path";
import { notify, ParselabError } from "../support/errors.ts";
import { exists, remove, withLock, writeAtomically } from "../support/files.ts";
import { cachePath, packagePath } from "../support/paths.ts";
import { findProgram } from "../support/process.ts";
import { readVersioned, z } from "../support/schema.ts";
import type { Job, Launch } from "./jobs.ts";

/** A job's last submission. An array is known by a name of its own, as Slurm reuses numbers. */
const Ticket = z.object({
  format: z.literal(1),
  array: z.string(),
  index: z.int(),
  /** The clusters that were asked for, until sbatch says which one took the array. */
  asked: z.string().optional(),
  cluster: z.string().optional(),
});
type Ticket = z.infer<typeof Ticket>;

const ticketPath = ({ key }: Job): string => cachePath("slurm", "tasks", `${key}.json`);
const logFolder = (array: string): string => cachePath("slurm", "logs", array);

export interface JobState {
  /** "missing", "failed", or Slurm's own word, such as "pending" or "running". */
  readonly state: string;
  /** While it is in the queue: as in 12_3. */
  readonly id?: string;
  /** Where it is queued, if not on the default cluster. */
  readonly cluster?: string;
  readonly log?: string;
}

function slurmProgram(name: string): string {
  const path = findProgram(name);
  if (path) return path;
  throw new ParselabError(`${name} is not on the PATH; is this a Slurm login node?`);
}

async function ask(program: string, args: string[], more: Launch["env"] = {}): Promise<string> {
  // squeue obeys SQUEUE_STATES and the like even with --all, and would then hide a queued job.
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) =>
    !name.startsWith("SQUEUE_")
  );
  const env = { ...Object.fromEntries(inherited), ...more };
  const command = new Deno.Command(slurmProgram(program), { args, env, clearEnv: true });
  const { success, stdout, stderr } = await command.output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  if (success) return out;
  throw new ParselabError(`${program} failed: ${err}`);
}

/** The user's jobs in one cluster's queue, by array and index. */
async function queueOf(cluster?: string): Promise<Map<string, JobState>> {
  const listing = await ask("squeue", [
    ...(cluster ? [`--clusters=${cluster}`] : []),
    "--me",
    "--all",
    "--noheader",
    "--array",
    "--format=%K %i %T %j",
  ]);
  const queue = new Map<string, JobState>();
  let section = cluster;
  for (const line of listing.split("\n")) {
    const [index, id, state = "", array] = line.split(" ");
    if (index === "CLUSTER:") section = id;
    else queue.set(`${array} ${index}`, { id, state: state.toLowerCase(), cluster: section });
  }
  return queue;
}

/** Each job's ticket says which cluster to ask, so this needs none of sbatch's options. */
export async function statesOf(jobs: readonly Job[]): Promise<Map<Job, JobState>> {
  slurmProgram("squeue");
  const queues = new Map<string | undefined, Promise<Map<string, JobState>>>();
  const find = async (key: string, cluster?: string): Promise<JobState | undefined> => {
    if (!queues.has(cluster)) queues.set(cluster, queueOf(cluster));
    return (await queues.get(cluster)!).get(key);
  };
  const inQueue = async (ticket: Ticket): Promise<JobState | undefined> => {
    const key = `${ticket.array} ${ticket.index}`;
    if (!ticket.asked) return await find(key, ticket.cluster);
    // sbatch never answered, perhaps because there is no such cluster.
    for (const cluster of ticket.asked.split(",")) {
      const found = await find(key, cluster).catch(() => undefined);
      if (found) return found;
    }
    return undefined;
  };
  const stateOf = async (job: Job): Promise<JobState> => {
    if (!exists(ticketPath(job))) return { state: "missing" };
    const ticket = await readVersioned(ticketPath(job), Ticket, 1);
    const log = join(logFolder(ticket.array), `${ticket.index}.log`);
    const queued = await inQueue(ticket);
    if (queued) return { ...queued, log };
    // With no log it never started: it was cancelled, or a job that it needed failed.
    return exists(log) ? { state: "failed", log } : { state: "missing" };
  };
  const states = new Map<Job, JobState>();
  for (const job of jobs) states.set(job, await stateOf(job));
  return states;
}

/** The clusters that sbatch would choose from. The last value counts. */
function clustersOf(options: readonly string[]): string | undefined {
  let clusters = Deno.env.get("SBATCH_CLUSTERS") || Deno.env.get("SLURM_CLUSTERS") || undefined;
  for (const [i, option] of options.entries()) {
    const match = /^(?:-M(.*)|--clusters?(?:=(.*))?)$/.exec(option);
    if (match) clusters = match[1] || match[2] || options[i + 1];
  }
  return clusters;
}

/** Whether sbatch would ask for a GPU, by its options or by its variables. */
export function asksForGpu(options: readonly string[]): boolean {
  const variables = Object.entries(Deno.env.toObject()).filter(([name]) =>
    name.startsWith("SBATCH_")
  );
  const given = variables.filter(([, value]) => value).map(([name, value]) =>
    `--${name.slice("SBATCH_".length).toLowerCase().replaceAll("_", "-")}=${value}`
  );
  const count =
    /(?:^| )(?:-G ?|--gpus(?:-per-\w+)?[ =])(\S+)|--(?:gres|tres-per-task)[ =]\S*?\b(gpu[^ ,]*)/g;
  const last = [...[...given, ...options].join(" ").matchAll(count)].at(-1);
  return last !== undefined && !/(^|[:=])0$/.test(last[1] ?? last[2]);
}

export interface Submission {
  /** The user's own options for sbatch. */
  readonly options: readonly string[];
  /** The most jobs of an array that run at once. */
  readonly atOnce?: number;
}

/** Where Slurm has put a job. */
type Place = Pick<JobState, "id" | "cluster">;

/** Returns each job's place. The tickets come first, so a kill cannot hide an array that was taken. */
async function submitArray(
  jobs: readonly Job[],
  after: readonly string[],
  { command, env }: Launch,
  { options, atOnce }: Submission,
): Promise<Place[]> {
  const array = `parselab-${crypto.randomUUID().slice(0, 8)}`;
  const logs = logFolder(array);
  const writeTickets = async (where: Pick<Ticket, "asked" | "cluster">): Promise<void> => {
    for (const [index, job] of jobs.entries()) {
      const ticket: Ticket = { format: 1, array, index, ...where };
      await writeAtomically(ticketPath(job), JSON.stringify(ticket));
    }
  };
  const asked = clustersOf(options);
  await writeTickets({ asked });
  await Deno.mkdir(logs, { recursive: true });
  const answer = await ask("sbatch", [
    "--requeue",
    "--export=ALL",
    ...options,
    "--parsable",
    `--job-name=${array}`,
    `--array=0-${jobs.length - 1}${atOnce ? `%${atOnce}` : ""}`,
    `--output=${logs.replaceAll("%", "%%")}/%a.log`,
    "--open-mode=append",
    ...after.length > 0
      ? [`--dependency=afterok:${after.join(":")}`, "--kill-on-invalid-dep=yes"]
      : [],
    packagePath("lib", "experiments", "slurm_job.sh"),
    `${jobs.length}`,
    ...jobs.map(({ label }) => label),
    ...command,
  ], env).catch(async (error) => {
    await remove(logs);
    throw error;
  });
  // A site's own notices may come before the answer, which is NUMBER or NUMBER;CLUSTER.
  const [number, cluster = asked] = answer.split("\n").at(-1)!.split(";");
  if (cluster) await writeTickets({ cluster });
  return jobs.map((_, index) => ({ id: `${number}_${index}`, cluster }));
}

/** Options that put an array on the cluster of the jobs that it waits for, if the user's allow that. */
function beside(
  awaited: readonly Place[],
  options: readonly string[],
): readonly string[] | undefined {
  if (awaited.length === 0) return options;
  const { cluster } = awaited[0];
  if (awaited.some((place) => place.cluster !== cluster)) return undefined;
  const allowed = clustersOf(options)?.split(",");
  if (!cluster) return allowed ? undefined : options;
  if (!allowed?.includes(cluster) && !allowed?.includes("all")) return undefined;
  return [...options, `--clusters=${cluster}`];
}

/**
 * Submits the jobs that are not in the queue: one array of those that wait for nothing, and one of
 * the rest. `plan` is called after the queue is read, so a job that ends meanwhile is not repeated.
 * Returns the states that the jobs had.
 */
export function submit(
  plan: () => Promise<Job[]>,
  launch: Launch,
  submission: Submission,
): Promise<Map<Job, JobState>> {
  return withLock(cachePath("slurm", "submit.lock"), "submitting jobs", async () => {
    const all = await statesOf(await plan());
    const due = new Set((await plan()).map(({ key }) => key));
    const states = new Map(all.entries().filter(([{ key }]) => due.has(key)));
    const places = new Map<Job, Place>(states.entries().filter(([, { id }]) => id));
    const stages = Map.groupBy(
      states.keys().filter((job) => !places.has(job)),
      ({ needs }) => needs.some((need) => states.has(need)),
    );
    for (const jobs of [stages.get(false), stages.get(true)]) {
      if (!jobs) continue;
      const needs = new Set(jobs.flatMap(({ needs }) => needs));
      const awaited = [...needs].flatMap((need) => places.get(need) ?? []);
      const options = beside(awaited, submission.options);
      if (!options) {
        notify(
          `Not submitted: ${
            jobs.map(({ label }) => label).join(", ")
          }. A job cannot wait for those ` +
            "of another cluster; give the command again when they have finished.",
        );
        continue;
      }
      const after = awaited.map(({ id }) => id!);
      const submitted = await submitArray(jobs, after, launch, { ...submission, options });
      for (const [i, job] of jobs.entries()) places.set(job, submitted[i]);
    }
    return states;
  });
}
