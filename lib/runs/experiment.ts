/** An experiment as data: the runs of a table, the claims that they test, and their records. */
import type { Scale } from "../models/presets.ts";
import { z } from "../support/schema.ts";
import type { Companions } from "./companions.ts";
import type { Pretraining } from "./pretraining.ts";
import type { EvaluationRecord, EvaluationSpec, RunRecord } from "./record.ts";
import type { RunSpec } from "./spec.ts";

export interface Labelled {
  /** The row of the table that it belongs to. A row has a run for each of its seeds. */
  readonly row: string;
  /** Tells a row's later runs from its first, as in "none@2". It is the row's name by default. */
  readonly label?: string;
}

export interface DeclaredRun extends Labelled {
  readonly spec: RunSpec;
  /** Trained after it. Its record then has the scores of them all together. */
  readonly companions?: Companions;
  /** Trained before it, unless the cache has it. The run's words name its folder there. */
  readonly pretraining?: Pretraining;
  /** See `identify`. */
  readonly digests?: Record<string, string>;
}

export function labelOf({ row, label }: Labelled): string {
  return label ?? row;
}

/** A run for each seed. */
export function withSeeds(run: DeclaredRun, seeds: readonly number[]): DeclaredRun[] {
  return seeds.map((seed, i) => ({
    ...run,
    label: i === 0 ? run.row : `${run.row}@${seed}`,
    spec: { ...run.spec, seed },
  }));
}

/** What is said of a claim, whatever it compares. */
export interface Declaration {
  readonly claim: string;
  /** Whether the paper makes the claim, or we do. */
  readonly source?: "paper" | "ours";
  /** The effect that the paper reports, if it gives one. */
  readonly published?: number;
  /** Set if the claim was made once its results had been seen. Its verdict then says so. */
  readonly afterResults?: boolean;
}

export interface Rivals {
  readonly better: string;
  readonly worse: string;
}

/** That one row scores above another on the test set. */
export interface Claim extends Declaration, Rivals {
  /** The same two rows with more training, which show whether that changes the verdict. */
  readonly longer?: Rivals;
}

const ROW = "give a row's name";
const rivals = { better: z.string(ROW), worse: z.string(ROW) };

/** The lists and tables of a user's grid. A notebook checks no types, so each says what to pass. */
export const GridShape = z.looseObject({
  seeds: z.array(z.int().nonnegative(), "give a list of the seeds, as in [1, 2]").optional(),
  rows: z.record(
    z.string(),
    z.looseObject({}, "give what the row changes, or {}"),
    'give each row by its name, as in { baseline: {}, table: { words: "table" } }',
  ),
  claims: z.array(
    z.looseObject({
      claim: z.string("give the claim in words"),
      ...rivals,
      longer: z.object(rivals).optional(),
    }, "give { claim, better, worse }"),
    "give a list, even of one: [{ claim, better, worse }]",
  ).optional(),
});

/** That a row's test score is above a level, in sentences of at most `longest` words. */
export interface Threshold extends Declaration {
  readonly row: string;
  readonly above: number;
  readonly longest: number;
}

export interface Experiment {
  readonly runs: readonly DeclaredRun[];
  /** `members` are named by their labels. */
  readonly evaluations?: readonly (EvaluationSpec & Labelled)[];
  readonly claims?: readonly Claim[];
  readonly thresholds?: readonly Threshold[];
  /** The licensed corpora that it uses where they are linked. */
  readonly licensed?: readonly string[];
}

export interface Recorded<Record> {
  /** The run's label: its row's name, and for a later seed that too, as in "none@2". */
  readonly row: string;
  /** Its row's name alone. */
  readonly name?: string;
  readonly record: Record;
}

/** Results that a program saved or made for itself may have labels alone. */
export function rowName({ row, name }: Recorded<unknown>): string {
  return name ?? row.split("@")[0];
}

export interface Results {
  readonly name: string;
  readonly scale: Scale;
  /** The runs that have a record. */
  readonly rows: readonly Recorded<RunRecord>[];
  /** Their ensembles, and their scores on other corpora. */
  readonly evaluations: readonly Recorded<EvaluationRecord>[];
  /** The names of all its rows, in order, whether they have records or not. */
  readonly names?: readonly string[];
  /** The labels of all its training runs, in order. */
  readonly declared?: readonly string[];
  /** The labels that lack a record. */
  readonly missing: readonly string[];
  readonly claims: readonly Claim[];
  readonly thresholds?: readonly Threshold[];
}
