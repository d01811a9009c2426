/** A user's own experiment: a whole study, or a grid of rows that vary some shared choices. */
import { pathToFileURL } from "node:url";
import type { Task } from "../corpora/catalogue.ts";
import type { Scale } from "../models/presets.ts";
import { withModelsAtHand } from "../runs/base.ts";
import { CHOICES, type Choices, GUESSES, specify } from "../runs/specify.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import type { Claim } from "./claims.ts";
import { type Experiment, labelOf, type Study, withSeeds } from "./experiment.ts";

export interface Grid extends Omit<Choices, "seed"> {
  /** Names its table. */
  readonly name: string;
  readonly task: Task;
  /** What each row changes. Its `set` adds to the shared one. */
  readonly rows: Readonly<Record<string, Partial<Omit<Choices, "seed" | "scale">>>>;
  /** 1, 2 and 3 by default. */
  readonly seeds?: readonly number[];
  /** By default, that each later row beats the first. */
  readonly claims?: readonly Claim[];
}

/** The lists and tables of a user's grid. A notebook checks no types, so each says what to pass. */
const GridShape = z.looseObject({
  seeds: z.array(z.int().nonnegative(), "give a list of the seeds, as in [1, 2]").optional(),
  rows: z.record(
    z.string(),
    z.looseObject({}, "give what the row changes, or {}"),
    'give each row by its name, as in { baseline: {}, table: { words: "table" } }',
  ),
});

const GRID_OPTIONS = [
  "name",
  "task",
  "rows",
  "seeds",
  "claims",
  ...CHOICES.filter((choice) => choice !== "seed"),
];

function refuse(name: string, faults: (string | false)[]): void {
  const fault = faults.find(Boolean);
  if (fault) throw new ParselabError(`the experiment ${quote(`${name}`)}: ${fault}`);
}

function gridAt(grid: Grid, scale: Scale): Experiment {
  const { name, task, rows, seeds = [1, 2, 3], claims: declared, ...shared } = grid;
  const names = Object.keys(rows);
  const [first, ...others] = names;
  const claims = declared ??
    others.map((better) => ({ claim: `${better} beats ${first}`, better, worse: first }));
  refuse(name, [
    names.length === 0 && "it has no rows",
    names.some((row) => row.includes("@")) && "@ cannot stand in a row's name, as it marks a seed",
    new Set(seeds).size !== (seeds.length || 1) && "its seeds must be one or more, all different",
  ]);
  return {
    claims,
    runs: Object.entries(rows).flatMap(([row, own]) => {
      checkOptions(
        `the row ${quote(row)}`,
        own,
        CHOICES.filter((choice) => !["seed", "scale"].includes(choice)),
        GUESSES,
      );
      const spec = specify(task, { ...shared, ...own, set: { ...shared.set, ...own.set }, scale });
      return withSeeds({ row, spec }, seeds);
    }),
  };
}

async function gridStudy(given: Grid): Promise<Study> {
  validate(GridShape, given, "the experiment");
  checkOptions("an experiment", given, GRID_OPTIONS, GUESSES);
  const rows = await Array.fromAsync(
    Object.entries(given.rows),
    async ([row, own]) => [row, await withModelsAtHand(own)],
  );
  const grid = { ...await withModelsAtHand(given), rows: Object.fromEntries(rows) };
  return { name: grid.name, at: (scale) => gridAt(grid, scale), own: { scale: grid.scale } };
}

const row = z.string("give a row's name");
const ExperimentShape = z.looseObject({
  runs: z.array(z.looseObject({ row, spec: z.looseObject({}) }), "give a list of { row, spec }"),
  evaluations: z.array(z.looseObject({ row, members: z.array(row), corpus: z.string() }))
    .optional(),
  claims: z.array(
    z.looseObject({ claim: z.string("give the claim in words") }, "give { claim, better, worse }"),
    "give a list, even of one: [{ claim, better, worse }]",
  ).optional(),
});
const RivalsShape = z.looseObject({ better: row, worse: row });

function checked(name: string, experiment: Experiment): Experiment {
  validate(ExperimentShape, experiment, "the experiment");
  const { runs, evaluations = [], claims = [] } = experiment;
  const labels = runs.map(labelOf);
  const rows = [...runs, ...evaluations].map(({ row }) => row);
  const rivals = claims.flatMap((claim) => [claim, claim.longer ?? claim])
    .filter((contrast) => !("effect" in contrast))
    .map((contrast) => validate(RivalsShape, contrast, "a claim of the experiment"));
  refuse(name, [
    ...labels.map((label, i) =>
      labels.indexOf(label) < i && `two runs are called ${quote(label)}; give one a label`
    ),
    ...evaluations.flatMap(({ members }) => members)
      .map((label) =>
        !labels.includes(label) && `an evaluation names ${quote(label)}, which is no run`
      ),
    ...rivals.flatMap(({ better, worse }) => [better, worse])
      .map((row) => !rows.includes(row) && `a claim names ${quote(row)}, which is no row`),
  ]);
  return experiment;
}

export async function usersStudy(given: Grid | Study): Promise<Study> {
  const isStudy = typeof (given as Study)?.at === "function";
  const study = isStudy ? given as Study : await gridStudy(given as Grid);
  const { name, own = {} } = study;
  refuse(name, [
    !/^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u.test(name ?? "") && "its name must suit a file",
  ]);
  return { name, own, at: (scale) => checked(name, study.at(scale)) };
}

/** The default export of a user's file, which may also define words and losses. */
export async function experimentIn(file: string): Promise<Grid | Study> {
  if (!exists(file)) throw new ParselabError(`${file}: no such file`);
  const { default: given } = await import(pathToFileURL(file).href);
  if (typeof given === "object" && given !== null) return given;
  throw new ParselabError(`${file} must end with: export default { name, task, corpus, rows }`);
}
