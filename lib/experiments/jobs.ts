/** An experiment's missing work as jobs for other processes: one for each run that lacks a record. */
import { join } from "node:path";
import type { Scale } from "../models/presets.ts";
import { writableStore } from "../runs/store.ts";
import { childVariables, type Environment } from "../setup/environment.ts";
import { packagePath } from "../support/paths.ts";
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

export function launchOf(experiment: string, scale: Scale, environment: Environment): Launch {
  const deno = join(environment.prefix, "bin", "deno");
  const main = packagePath("lib", "cli", "main.ts");
  return {
    command: [deno, "run", "-A", main, "run", experiment, `--scale=${scale}`],
    env: { ...childVariables(environment), PARSELAB_RESULTS: writableStore() },
  };
}
