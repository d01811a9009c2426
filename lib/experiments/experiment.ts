/** An experiment as data: the runs of a table, the claims that they test, and their records. */
import type { Scale } from "../models/presets.ts";
import type { EvaluationSpec, Measure } from "../runs/evaluation.ts";
import type { PartSpecs } from "../runs/parts.ts";
import type { Pretraining } from "../runs/pretraining.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import type { RunSpec } from "../runs/spec.ts";
import type { VerdictLine } from "./claims.ts";
import type { Grid } from "./grid.ts";

export interface Labelled {
  /** The row of the table that it belongs to. A row has a run for each of its seeds. */
  readonly row: string;
  /** Tells a row's later runs from its first, as in "none@2". It is the row's name by default. */
  readonly label?: string;
}

export interface DeclaredRun extends Labelled {
  readonly spec: RunSpec;
  /** Trained after it. Its record then has the scores of them all together. */
  readonly parts?: PartSpecs;
  /** Trained before it, unless the cache has it. The run's words name its folder there. */
  readonly pretraining?: Pretraining;
  /** See `identify`. */
  readonly digests?: Record<string, string>;
}

/** Its `members` are named by their labels. */
export type DeclaredEvaluation = EvaluationSpec & Labelled & { readonly measure?: Measure };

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

/** That a row's test score is above a level, in sentences of at most `longest` words. */
export interface Threshold extends Declaration {
  readonly row: string;
  readonly above: number;
  readonly longest: number;
}

/** A file or folder of words that rows read in place of the paper's, which we cannot ship. */
export interface StandIn {
  /** By which the real one is given. */
  readonly name: string;
  readonly file: string;
  /** What it is, and what it stands for. */
  readonly about: string;
  /** What to give in its place. */
  readonly real: string;
}

export interface Experiment {
  readonly runs: readonly DeclaredRun[];
  readonly evaluations?: readonly DeclaredEvaluation[];
  readonly claims?: readonly Claim[];
  readonly thresholds?: readonly Threshold[];
  /** The licensed corpora that it uses where they are linked. */
  readonly licensed?: readonly string[];
  /** The rows of each of the paper's tables, by a name that `only` takes, such as "table-1". */
  readonly tables?: Readonly<Record<string, readonly string[]>>;
  readonly standIns?: readonly StandIn[];
}

/** An experiment at every scale: one of parselab's own, or a user's grid. */
export interface Study {
  /** Names its table. */
  readonly name: string;
  at(scale: Scale): Experiment;
  /** Where its claims are about more than the test scores of two rows. */
  verdicts?(results: Results): VerdictLine[];
  /** The user's grid that it was made from. */
  readonly grid?: Grid;
}

export interface Recorded<Record> {
  /** The run's label: its row's name, and for a later seed that too, as in "none@2". */
  readonly row: string;
  /** Its row's name alone. */
  readonly name: string;
  readonly record: Record;
  /** That of a study's own measure, if it trains. */
  readonly seed?: number;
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
