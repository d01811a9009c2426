/** A user's own experiment: rows that vary some shared choices, each with every seed. */
import { pathToFileURL } from "node:url";
import type { Task } from "../corpora/catalogue.ts";
import type { Scale } from "../models/presets.ts";
import { withModelsAtHand } from "../runs/base.ts";
import { CHOICES, type Choices, GUESSES, specify } from "../runs/specify.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import type { Claim, Rivals } from "./claims.ts";
import { type Experiment, type Study, withSeeds } from "./experiment.ts";

export interface Grid extends Omit<Choices, "seed"> {
  /** Names its table. */
  readonly name: string;
  readonly task: Task;
  /** What each row changes. Its `set` adds to the shared one. */
  readonly rows: Readonly<Record<string, Partial<Omit<Choices, "seed" | "scale">>>>;
  /** 1, 2 and 3 by default. */
  readonly seeds?: readonly number[];
  /** By default, that each later row beats the first. */
  readonly claims?: readonly (Claim & Rivals)[];
}

const ROW = "give a row's name";
const rivals = { better: z.string(ROW), worse: z.string(ROW) };

/** The lists and tables of a user's grid. A notebook checks no types, so each says what to pass. */
const GridShape = z.looseObject({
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

const GRID_OPTIONS = [
  "name",
  "task",
  "rows",
  "seeds",
  "claims",
  ...CHOICES.filter((choice) => choice !== "seed"),
];

function gridAt(grid: Grid, scale: Scale): Experiment {
  const { name, task, rows, seeds = [1, 2, 3], claims: declared, ...shared } = grid;
  const names = Object.keys(rows);
  const [first, ...others] = names;
  const claims: readonly Claim[] = declared ??
    others.map((better) => ({ claim: `${better} beats ${first}`, better, worse: first }));
  const unknown = claims.flatMap((claim) => [claim, claim.longer ?? claim])
    .flatMap(({ better, worse }) => [better, worse])
    .find((row) => !names.includes(row!));
  const fault = [
    names.length === 0 && "it has no rows",
    names.some((row) => row.includes("@")) && "@ cannot stand in a row's name, as it marks a seed",
    new Set(seeds).size !== (seeds.length || 1) && "its seeds must be one or more, all different",
    unknown !== undefined && `a claim names ${quote(unknown)}, which is no row`,
  ].find(Boolean);
  if (fault) throw new ParselabError(`the experiment ${quote(`${name}`)}: ${fault}`);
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

export async function gridStudy(given: Grid): Promise<Study> {
  validate(GridShape, given, "the experiment");
  checkOptions("an experiment", given, GRID_OPTIONS, GUESSES);
  const rows = await Array.fromAsync(
    Object.entries(given.rows),
    async ([row, own]) => [row, await withModelsAtHand(own)],
  );
  const grid = { ...await withModelsAtHand(given), rows: Object.fromEntries(rows) };
  return { name: grid.name, at: (scale) => gridAt(grid, scale), own: { scale: grid.scale } };
}

/** The default export of a user's file, which may also define words and losses. */
export async function experimentIn(file: string): Promise<Grid | Study> {
  if (!exists(file)) throw new ParselabError(`${file}: no such file`);
  const { default: given } = await import(pathToFileURL(file).href);
  if (typeof given === "object" && given !== null) return given;
  throw new ParselabError(`${file} must end with: export default { name, task, corpus, rows }`);
}
