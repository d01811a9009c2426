/** `parselab run`: one of our studies or a user's file, here, in several processes or on Slurm. */
import { runStudy } from "../api.ts";
import { experimentIn } from "../experiments/grid.ts";
import { type Job, jobsOf, type Launch, launchOf, runLocally } from "../experiments/jobs.ts";
import {
  describeCost,
  describeStandIns,
  fetchInputs,
  missingInputs,
  type Plan,
  planExperiment,
} from "../experiments/plan.ts";
import { experimentOf, type Recorded } from "../experiments/experiment.ts";
import { resultsCsv } from "../experiments/results.ts";
import {
  asksForGpu,
  type JobState,
  statesOf,
  type Submission,
  submit,
} from "../experiments/slurm.ts";
import type { Scale } from "../models/presets.ts";
import { usersCode } from "../runs/identify.ts";
import { scaleOf } from "../runs/specify.ts";
import { ensureEnvironment, requestedDevice } from "../setup/environment.ts";
import { studyOf } from "../studies/registry.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { catchInterrupts } from "../support/interrupt.ts";
import { packagePath, userPath } from "../support/paths.ts";
import { findProgram, runProgram } from "../support/process.ts";
import { print, write } from "./output.ts";

interface Flags {
  readonly scale?: Scale;
  readonly only?: string[];
  readonly seeds?: number;
  readonly real?: string[];
  readonly on: "local" | "slurm";
  readonly jobs?: number;
  readonly dryRun?: boolean;
}

function realFiles(texts: readonly string[] = []): Record<string, string> {
  const files = new Map<string, string>();
  for (const text of texts) {
    const [name, path] = text.split(/=(.*)/s);
    if (!path) throw new ParselabError(`--real ${text}: expected NAME=PATH`);
    if (files.has(name)) throw new ParselabError(`--real gives ${name} twice`);
    files.set(name, path);
  }
  return Object.fromEntries(files);
}

/** What was asked for, and what that needs. */
function wanted(plan: Plan): Plan {
  const isWanted = ({ label, due }: { label: string; due: boolean }): boolean =>
    due || plan.chosen.has(label);
  return {
    ...plan,
    runs: plan.runs.filter(isWanted),
    evaluations: plan.evaluations.filter(isWanted),
  };
}

function showPlan({ runs, evaluations }: Plan): void {
  for (const item of runs) {
    const state = item.due ? "would train" : item.record ? "finished" : "missing";
    print(`${item.label}\t${item.run.hash}\t${state}\t${describeCost(item)}`);
  }
  for (const { label, run, due, record } of evaluations) {
    const state = due ? "would score" : record ? "finished" : "missing";
    print(`${label}\t${run.hash}\t${state}\ton ${run.spec.corpus}`);
  }
}

function showStates({ runs, evaluations }: Plan, states: Map<Job, JobState>): void {
  for (const [label, items] of Map.groupBy([...runs, ...evaluations], ({ label }) => label)) {
    const { hash } = items[0].run;
    const found = states.entries().find(([{ key }]) => key === hash)?.[1];
    const state = found?.state ?? (items.every(({ record }) => record) ? "finished" : "missing");
    print([label, hash, state, found?.id ?? "", found?.log ?? ""].join("\t").trimEnd());
  }
}

/** A job of its own would show a fault only once its turn came. */
async function tryBeforeJobs(plan: Plan): Promise<void> {
  if (!plan.runs.some(({ due, run }) => due && usersCode(run.spec).length > 0)) return;
  await (await import("../experiments/carry_out.ts")).tryDefinitions(plan);
}

async function submitJobs(
  planned: () => Promise<Plan>,
  launch: Launch,
  submission: Submission,
  file?: string,
): Promise<void> {
  const plan = await planned();
  await statesOf([]); // With no Slurm, this fails before anything is downloaded.
  await fetchInputs(plan);
  await tryBeforeJobs(plan);
  for (const entry of [packagePath("lib", "cli", "main.ts"), file ?? []].flat()) {
    await runProgram("Fetching the libraries", launch.command[0], ["cache", "--quiet", entry]);
  }
  const before = await submit(async () => jobsOf(await planned()), launch, submission);
  for (const [{ label }, { state, log }] of before) {
    if (state === "failed") notify(`${label} had failed, and is submitted again; see ${log}`);
  }
}

export async function run(which: string, sbatch: string[], flags: Flags): Promise<void> {
  const { only, seeds, on, jobs: atOnce, dryRun } = flags;
  if (on === "local" && sbatch.length > 0) {
    throw new ParselabError(`"${sbatch[0]}" would go to sbatch, which needs --on slurm`);
  }
  if (asksForGpu(sbatch) && on === "slurm" && !Deno.env.get("PARSELAB_DEVICE")) {
    Deno.env.set("PARSELAB_DEVICE", "cuda");
  }
  const device = requestedDevice();
  const environment = dryRun ? undefined : await ensureEnvironment();
  // A login node has no GPU.
  if (on === "slurm") Deno.env.set("PARSELAB_DEVICE", "cpu");

  const file = /\.m?[jt]s$/.test(which) ? userPath(which) : undefined;
  const study = await studyOf(file ? await experimentIn(file) : which);
  const scale = scaleOf(flags.scale ?? study.own?.scale);
  const options = { scale, only, seeds, real: realFiles(flags.real), train: "missing" } as const;
  const experiment = experimentOf(study, scale, options);
  const planned = async (): Promise<Plan> =>
    wanted(await planExperiment(study.name, experiment, options));
  const plan = await planned();
  const noted = plan.runs.filter(({ due }) => due || dryRun).map(({ label }) => label);
  [...missingInputs(experiment, plan), ...describeStandIns(experiment, noted)].forEach(notify);
  if (dryRun && (on === "local" || !findProgram("squeue"))) return showPlan(plan);

  const launch = environment && launchOf({ name: study.name, file }, options, environment);
  if (launch) launch.env.PARSELAB_DEVICE = device;
  if (on === "slurm") {
    if (launch && jobsOf(plan).length > 0) {
      await submitJobs(planned, launch, { options: sbatch, atOnce }, file);
    }
    // The queue is read first, so that a job that ends meanwhile is not taken for a failure.
    const states = await statesOf(jobsOf(plan));
    const now = await planned();
    const due = new Set(jobsOf(now).map(({ key }) => key));
    return showStates(now, new Map(states.entries().filter(([{ key }]) => due.has(key))));
  }
  if (launch && atOnce !== undefined && atOnce > 1) {
    await tryBeforeJobs(plan);
    using interrupts = catchInterrupts();
    await runLocally(jobsOf(plan), launch, atOnce, interrupts.signal);
  }
  const { rows, evaluations, ...results } = await runStudy(study, options);
  const isChosen = ({ row }: Recorded<unknown>): boolean => plan.chosen.has(row);
  write(
    resultsCsv({
      ...results,
      rows: rows.filter(isChosen),
      evaluations: evaluations.filter(isChosen),
    }),
  );
}
