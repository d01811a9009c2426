/** Which of an experiment's runs have a record, and which a call would carry out. */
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
import type { DeclaredRun, Experiment } from "./experiment.ts";
import { chosenLabels, type ExperimentOptions } from "./options.ts";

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
  /** The labels that were asked for. Others are due only if these need them. */
  readonly chosen: ReadonlySet<string>;
}

export async function planExperiment(
  name: string,
  experiment: Experiment,
  { scale, train = "nothing", only }: ExperimentOptions,
): Promise<Plan> {
  const { runs: declared, evaluations = [] } = experiment;
  const chosen = chosenLabels(name, experiment, only);
  const isDue = (label: string, record?: object): boolean =>
    chosen.has(label) &&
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
      // A member may have a record from another machine, and no weights in this cache. Training it
      // again takes its time and replaces that record, so the evaluation must be asked for by name.
      const retrains = members.some(({ record, run }) => record && !isTrained(run.hash));
      const due = isDue(label, record) && !(retrains && train === "missing" && only === undefined);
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
  return { runs, evaluations: scorings, chosen };
}
