/** Which of an experiment's runs have a record, and which a call would carry out. */
import type { Scale } from "../models/presets.ts";
import { ParselabError } from "../support/errors.ts";
import { cachedRecord, folderOf, isTrained } from "./cache.ts";
import { modelHash } from "./companions.ts";
import { describeDuration, estimateSeconds } from "./estimate.ts";
import { type EvaluationRun, identifyEvaluation } from "./evaluation.ts";
import { type DeclaredRun, type Experiment, labelOf } from "./experiment.ts";
import { identify, type Run } from "./identify.ts";
import type { EvaluationRecord, RunRecord } from "./record.ts";
import { findEvaluation, findRecord, storeAt } from "./store.ts";

export interface ExperimentOptions {
  /** By default PARSELAB_SCALE, which `reproduce --scale` sets, or else `compact`. */
  readonly scale?: Scale;
  /**
   * What may be trained: `nothing` (the default), the `missing` runs, or `all` whose weights this
   * cache lacks. Smoke runs take seconds, and are always trained if missing.
   */
  readonly train?: "nothing" | "missing" | "all";
  /** Train the run of this label alone, such as "none" or "none@2". */
  readonly only?: string;
}

interface Planned<Run, Record> {
  readonly row: string;
  readonly label: string;
  readonly run: Run;
  record?: Record;
  due: boolean;
}
export type PlannedRun = Planned<Run, RunRecord> & Pick<DeclaredRun, "companions" | "pretraining">;

export interface Plan {
  readonly runs: PlannedRun[];
  readonly evaluations: (Planned<EvaluationRun, EvaluationRecord> & { members: PlannedRun[] })[];
}

export async function planExperiment(
  name: string,
  { runs: declared, evaluations = [] }: Experiment,
  { scale, train = "nothing", only }: ExperimentOptions,
): Promise<Plan> {
  const names = [...new Set([...declared, ...evaluations].map(labelOf))];
  if (only !== undefined && !names.includes(only)) {
    throw new ParselabError(`${name} has no row "${only}"; its rows are ${names.join(", ")}`);
  }
  const isDue = (label: string, record?: object): boolean =>
    (only ?? label) === label &&
    (train === "all" || (!record && (train === "missing" || scale === "smoke")));
  const byPath = new Map<string, Promise<string>>();
  const runs = await Promise.all(declared.map(async (one) => {
    const { row, label = row, spec, digests, companions, pretraining } = one;
    // Weights that may not exist yet are known by the run that makes them.
    if (pretraining) byPath.set(folderOf(pretraining.hash), Promise.resolve(pretraining.hash));
    const run = await identify(spec, digests, byPath);
    const hash = companions ? modelHash(run, companions) : run.hash;
    const found = await (scale === "smoke" ? cachedRecord : findRecord)(hash);
    // The cache's record of a whole model has its parser's hash.
    const record = found && { ...found, hash };
    return { row, label, run, companions, pretraining, record, due: isDue(label, record) };
  }));
  const scorings = await Promise.all(evaluations.map(async ({ row, label = row, ...spec }) => {
    const members = spec.members.map((member) => runs.find(({ label }) => label === member)!);
    const run = await identifyEvaluation({ ...spec, members: members.map(({ run }) => run.hash) });
    const record = await findEvaluation(run.hash, storeAt(scale ?? "compact"));
    const due = isDue(label, record);
    // Having a record is not having weights.
    for (const member of due ? members : []) {
      member.due ||= !member.record || !isTrained(member.run.hash);
    }
    return { row, label, run, record, due, members };
  }));
  // Another processor trains other weights, and the old scores are not theirs.
  for (const scoring of scorings) {
    const { record, members } = scoring;
    scoring.due ||= !!record && members.length > 0 && members.every(({ due }) => due);
  }
  return { runs, evaluations: scorings };
}

export function describeCost({ run, record, pretraining }: PlannedRun): string {
  const own = record
    ? `${describeDuration(record.seconds)} on ${record.hardware.threads} thread(s), as recorded`
    : `${describeDuration(estimateSeconds(run.spec))} on two cores, estimated`;
  return pretraining && !isTrained(pretraining.hash) ? `${own}, after pre-training` : own;
}

/** How many missing runs are named. */
const LISTED = 20;

/** A line for each of these labels, with its cost. */
export function describeMissing({ runs }: Plan, labels: readonly string[]): string {
  const lines = labels.slice(0, LISTED).map((label) => {
    const run = runs.find((item) => item.label === label);
    return `  ${label}: ${run ? describeCost(run) : "an evaluation"}`;
  });
  if (labels.length > LISTED) lines.push(`  and ${labels.length - LISTED} more`);
  return lines.join("\n");
}
