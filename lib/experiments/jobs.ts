/** An experiment's missing work as jobs for other processes: one for each run that lacks a record. */
import { join } from "node:path";
import { writableStore } from "../runs/store.ts";
import { childVariables, type Environment } from "../setup/environment.ts";
import { packagePath, userPath } from "../support/paths.ts";
import type { ExperimentOptions } from "./options.ts";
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
      packagePath("lib", "cli", "main.ts"),
      "run",
      file ?? name,
      ...flags,
    ],
    env: { ...childVariables(environment), PARSELAB_RESULTS: writableStore() },
  };
}
