/** An experiment's records and its table, which is a function of them; and the papers' tables. */
import { join } from "node:path";
import type { Scale } from "../models/presets.ts";
import type { EvaluationSpec, Measure } from "../runs/evaluation.ts";
import { byTreebank } from "../runs/joint.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import { corpusName, type RunSpec } from "../runs/spec.ts";
import { storeAt } from "../runs/store.ts";
import * as aq from "../support/arquero.ts";
import { toCsv } from "../support/csv.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { validate, z } from "../support/schema.ts";
import { type Experiment, labelOf, type Recorded, type Results } from "./experiment.ts";
import type { Plan } from "./plan.ts";

function recorded<T>(
  items: { row: string; label: string; record?: T; measure?: Measure }[],
): Recorded<T>[] {
  return items.flatMap(({ row, label, record, measure }) =>
    record ? [{ row: label, name: row, record, ...measure && { seed: measure.seed } }] : []
  );
}

export function resultsOf(name: string, scale: Scale, experiment: Experiment, plan: Plan): Results {
  const all = [...plan.runs, ...plan.evaluations];
  return {
    name,
    scale,
    rows: recorded(plan.runs),
    evaluations: recorded(plan.evaluations),
    names: [...new Set(all.map(({ row }) => row))],
    declared: experiment.runs.map(labelOf),
    missing: [...new Set(all.filter(({ record }) => !record).map(labelOf))],
    claims: experiment.claims ?? [],
  };
}

function scoreColumns(record: RunRecord | EvaluationRecord): object {
  const { dev, test } = record;
  const fromText = "fromText" in record ? record.fromText : undefined;
  const splits = "unused" in record.spec
    ? { unused: test }
    : { dev, test, text_dev: fromText?.dev, text_test: fromText?.test };
  const columns = Object.entries(splits).flatMap(([split, scored]) =>
    Object.entries(scored?.scores ?? {}).map(([m, x]) => [`${split}_${m}`, Number(x.toFixed(2))])
  );
  return { rule: (dev ?? test)!.rule, ...Object.fromEntries(columns) };
}

/** An older record does not say. If its run asked for bfloat16, the processor may have declined. */
function productsOf({ products, spec }: RunRecord): string {
  return products ?? (spec.training.bfloat16 ? "unknown" : "single");
}

/** One line for each run and evaluated corpus: what varies, the seed and the scores. */
export function resultsCsv({ rows, evaluations, scale }: Results): string {
  const seedOf = (spec: RunSpec | EvaluationSpec): number | undefined => {
    if ("seed" in spec) return spec.seed;
    if (spec.members.length !== 1) return;
    return rows.find(({ record }) => record.hash === spec.members[0])?.record.spec.seed;
  };
  const parts = rows.flatMap((run) => byTreebank(run.record).map((record) => ({ ...run, record })));
  const lines = [...parts, ...evaluations].map(({ row, record, seed }) => {
    const { spec, parameters } = record;
    const hash = "model" in record && record.model || record.hash;
    const { corpus } = spec;
    return {
      hash,
      row,
      scale,
      corpus: corpusName(corpus),
      seed: seed ?? seedOf(spec),
      parameters,
      ...("steps" in record && { steps: record.steps, seconds: Math.round(record.seconds) }),
      ...scoreColumns(record),
      ...("steps" in record && { products: productsOf(record) }),
    };
  });
  // The scores stand together, though some first appear in a later line.
  const columns = new Set(lines.flatMap(Object.keys));
  if (columns.delete("products")) columns.add("products");
  return toCsv(aq.from(lines, [...columns]));
}

export async function writeTable(results: Results): Promise<void> {
  const { name, scale } = results;
  const text = resultsCsv(results);
  const tables = join(storeAt(scale), "tables");
  const path = join(tables, scale === "compact" ? "" : scale, `${name}.csv`);
  if (!exists(path) || await Deno.readTextFile(path) !== text) await writeAtomically(path, text);
}

const Tables = z.record(
  z.string(),
  z.object({
    caption: z.string(),
    rows: z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null()]))),
  }),
);

export type PublishedTable = z.infer<typeof Tables>[string];

/**
 * A table of one of the papers, with a caption that marks it as published.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { published } from "./lib/mod.ts";
 *
 * const { caption, rows } = published("kitaev-1");
 * assert.match(caption, /^Published: Kitaev/);
 * assert.equal(rows.find(({ row }) => row === "elmo")?.F1, 95.21);
 * ```
 */
export function published(
  name: `kitaev-${1 | 2 | 3 | 4 | 5 | 6}` | `wang-${1 | 2}`,
): PublishedTable {
  const path = packagePath("data", "published.json");
  const { caption, rows } = validate(Tables, JSON.parse(Deno.readTextFileSync(path)), path)[name];
  return { caption: `Published: ${caption}`, rows };
}
