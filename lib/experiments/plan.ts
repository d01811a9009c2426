/** Which of an experiment's runs have a record, and which a call would carry out. */
import type { Scale } from "../models/presets.ts";
import { type EvaluationRun, identifyEvaluation, type Measure } from "../runs/evaluation.ts";
import { identify, type Run } from "../runs/identify.ts";
import { modelHash } from "../runs/parts.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import {
  cachedRecord,
  findEvaluation,
  findRecord,
  folderOf,
  isTrained,
  storeAt,
} from "../runs/store.ts";
import { ParselabError } from "../support/errors.ts";
import { type DeclaredRun, type Experiment, labelOf } from "./experiment.ts";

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
export type PlannedRun = Planned<Run, RunRecord> & Pick<DeclaredRun, "parts" | "pretraining">;

export interface Plan {
  readonly runs: PlannedRun[];
  readonly evaluations:
    (Planned<EvaluationRun, EvaluationRecord> & { members: PlannedRun[]; measure?: Measure })[];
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
    const { row, label = row, spec, digests, parts, pretraining } = one;
    // Weights that may not exist yet are known by the run that makes them.
    if (pretraining) byPath.set(folderOf(pretraining.hash), Promise.resolve(pretraining.hash));
    const run = await identify(spec, digests, byPath);
    const hash = parts ? modelHash(run, parts) : run.hash;
    const found = await (scale === "smoke" ? cachedRecord : findRecord)(hash);
    // The cache's record of a whole model has its parser's hash.
    const record = found && { ...found, hash };
    return { row, label, run, parts, pretraining, record, due: isDue(label, record) };
  }));
  const scorings = await Promise.all(
    evaluations.map(async ({ row, label = row, measure, ...spec }) => {
      const members = spec.members.map((member) => runs.find(({ label }) => label === member)!);
      const run = await identifyEvaluation({
        ...spec,
        members: members.map(({ run }) => run.hash),
      }, measure);
      const record = await findEvaluation(run.hash, storeAt(scale ?? "compact"));
      const due = isDue(label, record);
      // A member may have a record from another machine, and no weights in this cache.
      for (const member of due ? members : []) {
        member.due ||= !member.record || !isTrained(member.run.hash);
      }
      return { row, label, run, record, due, members, measure };
    }),
  );
  // Another processor trains other weights, and the old scores are not theirs.
  for (const scoring of scorings) {
    const { record, members } = scoring;
    scoring.due ||= !!record && members.length > 0 && members.every(({ due }) => due);
  }
  return { runs, evaluations: scorings };
}
