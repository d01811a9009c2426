/** An experiment as data, what a caller may choose of it, and its records. */
import type { Scale } from "../models/presets.ts";
import type { EvaluationSpec, Measure } from "../runs/evaluation.ts";
import type { PartSpecs } from "../runs/parts.ts";
import type { Pretraining } from "../runs/pretraining.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import type { RunSpec } from "../runs/spec.ts";
import { range } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { userPath } from "../support/paths.ts";
import { validate, z } from "../support/schema.ts";
import type { Claim } from "./claims.ts";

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

export interface ExperimentOptions {
  /** By default PARSELAB_SCALE, which `reproduce --scale` sets, or else `compact`. */
  readonly scale?: Scale;
  /**
   * What may be trained: `nothing` (the default), the `missing` runs, or `all` whose weights this
   * cache lacks. Smoke runs take seconds, and are always trained if missing.
   */
  readonly train?: "nothing" | "missing" | "all";
  /** Train these alone: labels such as "none" or "none@2", patterns with * and ?, or "table-1". */
  readonly only?: string | readonly string[];
  /** Give every row so many seeds. */
  readonly seeds?: number;
  /** The real files for the experiment's stand-ins, as in `{ elmo: FOLDER }`. */
  readonly real?: Readonly<Record<string, string>>;
}

const OptionsShape = z.object({
  train: z.enum(["nothing", "missing", "all"]).optional(),
  only: z.union([z.string(), z.array(z.string())], "give a label, or a list of them").optional(),
  seeds: z.int("give how many, as in 3").min(1).max(1000).optional(),
  real: z.record(z.string(), z.string()).optional(),
});

function matcher(pattern: string): RegExp {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replaceAll("*", ".*").replaceAll("?", ".")}$`, "su");
}

/** A label always means itself alone, since that is how a job is told its run. */
export function chosenLabels(
  name: string,
  { runs, evaluations = [], tables = {} }: Experiment,
  only: ExperimentOptions["only"],
): Set<string> {
  const all = [...runs, ...evaluations];
  const labels = new Set(all.map(labelOf));
  const meantBy = (pattern: string): string[] => {
    if (labels.has(pattern)) return [pattern];
    const found = Object.hasOwn(tables, pattern)
      ? all.filter(({ row }) => tables[pattern].includes(row)).map(labelOf)
      : [...labels].filter((label) => matcher(pattern).test(label));
    if (found.length > 0) return found;
    const named = Object.keys(tables).join(", ");
    throw new ParselabError(
      `${name} has no row "${pattern}"; its rows are ${[...labels].join(", ")}` +
        (named && `; its tables are ${named}`),
    );
  };
  return only === undefined ? labels : new Set([only].flat().flatMap(meantBy));
}

/** A row's first runs, and then those of the seeds that follow its last. */
function seedsOfRow(runs: readonly DeclaredRun[], count: number): DeclaredRun[] {
  if (count <= runs.length) return runs.slice(0, count);
  const [first] = runs;
  if (runs.some(({ pretraining }) => pretraining)) {
    throw new ParselabError(
      `each seed of "${first.row}" has its own pre-training, and there are only ${runs.length}`,
    );
  }
  const last = Math.max(...runs.map(({ spec }) => spec.seed));
  const added = range(count - runs.length).map((i) => last + 1 + i);
  return [...runs, ...withSeeds(first, [last, ...added]).slice(1)];
}

function withSeedCount(experiment: Experiment, count: number): Experiment {
  const { runs: declared, evaluations = [] } = experiment;
  if (declared.length === 0) throw new ParselabError("this experiment trains no parser to seed");
  const rows = Map.groupBy(declared, ({ row }) => row);
  const runs = [...rows.values()].flatMap((row) => seedsOfRow(row, count));
  const labels = new Set(runs.map(labelOf));
  const kept = evaluations.filter(({ members }) => members.every((label) => labels.has(label)));
  // An added run is scored wherever its row's first is.
  const added = runs.filter((run) => !declared.includes(run)).flatMap(({ row, label }) =>
    evaluations.filter(({ members }) => members.length === 1 && members[0] === row)
      .map((scoring) => ({ ...scoring, label, members: [label!] }))
  );
  return { ...experiment, runs, evaluations: [...kept, ...added] };
}

export function reads({ spec }: DeclaredRun, { file }: StandIn): boolean {
  return spec.words.some((words) => words.file === file);
}

function withReal(experiment: Experiment, [name, path]: [string, string]): Experiment {
  const { runs, standIns = [] } = experiment;
  const used = standIns.filter((one) => runs.some((run) => reads(run, one)));
  const standIn = used.find((one) => one.name === name);
  if (!standIn) {
    const known = used.map((one) => one.name).join(", ") || "none";
    throw new ParselabError(`no stand-in is called "${name}"; this experiment has ${known}`);
  }
  const file = userPath(path);
  // An absent file would be known by the stand-in's digest.
  if (!exists(file)) throw new ParselabError(`${file}: no such file or folder`);
  const replaced = (run: DeclaredRun): DeclaredRun => {
    const words = run.spec.words.map((one) => one.file === standIn.file ? { ...one, file } : one);
    return { ...run, spec: { ...run.spec, words } };
  };
  return {
    ...experiment,
    runs: runs.map(replaced),
    standIns: used.filter((one) => one !== standIn),
  };
}

/** A study at a scale, with the seeds and the real words that are asked for. */
export function experimentOf(study: Study, scale: Scale, options: ExperimentOptions): Experiment {
  const { seeds, real = {} } = validate(OptionsShape, options, "the experiment's options");
  const experiment = Object.entries(real).reduce(withReal, study.at(scale));
  return seeds === undefined ? experiment : withSeedCount(experiment, seeds);
}
