/** An experiment as data: the runs of a table, the claims that they test, and their records. */
import type { Scale } from "../models/presets.ts";
import type { EvaluationSpec, Measure } from "../runs/evaluation.ts";
import type { PartSpecs } from "../runs/parts.ts";
import type { Pretraining } from "../runs/pretraining.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import type { RunSpec } from "../runs/spec.ts";
import type { Claim } from "./claims.ts";

export type { Rivals } from "./claims.ts";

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
  /** The licensed corpora that it uses where they are linked. */
  readonly licensed?: readonly string[];
  /** The rows of each of the paper's tables, by a name that `only` takes, such as "table-1". */
  readonly tables?: Readonly<Record<string, readonly string[]>>;
  readonly standIns?: readonly StandIn[];
}

/** An experiment at every scale: parselab's own, a user's, or what a grid becomes. */
export interface Study {
  /** Names its table. */
  readonly name: string;
  at(scale: Scale): Experiment;
  /** Set by parselab on a user's, which trains what it lacks: the scale that it names, if any. */
  readonly own?: { readonly scale?: Scale };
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
}
