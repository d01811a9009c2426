import { type Job, jobsOf, launchOf } from "../experiments/jobs.ts";
import type { Plan } from "../experiments/plan.ts";
import { asksForGpu, type JobState, statesOf, submit } from "../experiments/slurm.ts";
import type { Scale } from "../models/presets.ts";
import { ensureEnvironment, requestedDevice } from "../setup/environment.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { catchInterrupts } from "../support/interrupt.ts";
import { packagePath } from "../support/paths.ts";
import { runProgram } from "../support/process.ts";
import { print, write } from "./output.ts";

interface Flags {
  readonly scale: Scale;
  readonly only?: string;
  readonly on: "local" | "slurm";
  readonly jobs?: number;
  readonly dryRun?: boolean;
}

async function showPlan({ runs, evaluations }: Plan): Promise<void> {
  const { describeCost } = await import("../experiments/needs.ts");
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

export async function run(name: string, sbatch: string[], flags: Flags): Promise<void> {
  const { scale, only, on, jobs: atOnce, dryRun } = flags;
  const options = { scale, only, train: "missing" } as const;
  if (on === "local" && sbatch.length > 0) {
    throw new ParselabError(`"${sbatch[0]}" would go to sbatch, which needs --on slurm`);
  }
  if (asksForGpu(sbatch) && on === "slurm" && !Deno.env.get("PARSELAB_DEVICE")) {
    Deno.env.set("PARSELAB_DEVICE", "cuda");
  }
  const environment = await ensureEnvironment();
  const launch = launchOf(name, scale, environment);
  launch.env.PARSELAB_DEVICE = requestedDevice();
  // A login node has no GPU.
  if (on === "slurm") Deno.env.set("PARSELAB_DEVICE", "cpu");
  const { runExperiment } = await import("../mod.ts");
  const { planExperiment } = await import("../experiments/plan.ts");
  const { fetchInputs, missingInputs } = await import("../experiments/needs.ts");
  const experiment = (await import("../studies/registry.ts")).experimentAt(name, scale);
  const planned = (): Promise<Plan> => planExperiment(name, experiment, options);
  const plan = await planned();
  missingInputs(experiment, plan).forEach(notify);

  if (on === "slurm") {
    if (!dryRun && jobsOf(plan).length > 0) {
      await statesOf([]); // With no Slurm, this fails before anything is downloaded.
      await fetchInputs(plan);
      await runProgram("Fetching the libraries", launch.command[0], [
        "cache",
        "--quiet",
        packagePath("lib", "cli", "main.ts"),
      ]);
      const before = await submit(async () => jobsOf(await planned()), launch, {
        options: sbatch,
        atOnce,
      });
      for (const [{ label }, { state, log }] of before) {
        if (state === "failed") notify(`${label} had failed, and is submitted again; see ${log}`);
      }
    }
    // The queue is read first, so that a job that ends meanwhile is not taken for a failure.
    const states = await statesOf(jobsOf(plan));
    const now = await planned();
    const due = new Set(jobsOf(now).map(({ key }) => key));
    return showStates(now, new Map(states.entries().filter(([{ key }]) => due.has(key))));
  }
  if (dryRun) return await showPlan(plan);
  if (atOnce !== undefined && atOnce > 1) {
    using interrupts = catchInterrupts();
    const { runLocally } = await import("../experiments/local.ts");
    await runLocally(jobsOf(plan), launch, atOnce, interrupts.signal);
  }
  const { resultsCsv } = await import("../experiments/results.ts");
  write(resultsCsv(await runExperiment(name, options)));
}
