/**
 * Kitaev et al.'s Table 2 at equal budgets. In `joint_vs_monolingual` the joint model has twice the
 * updates of a monolingual one. Here each side also has the other's number.
 */
import { catalogueEntry } from "../../corpora/catalogue.ts";
import { type Table, table } from "../../display/table.ts";
import { meanScore } from "../../evaluate/estimate.ts";
import { type VerdictLine, verdictLines } from "../../experiments/claims.ts";
import { type Experiment, type Results, withSeeds } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { mean } from "../../support/arrays.ts";
import { ParselabError } from "../../support/errors.ts";
import { modelOf, monolingualRows, treebanksAt } from "../languages.ts";
import { meanGainIn, runsOn, type System, testCounts } from "./table.ts";

export function equalBudgets(scale: Scale): Experiment {
  if (scale === "paper") {
    throw new ParselabError("at the paper scale there are no budgets: runs stop by the dev score");
  }
  const { treebanks } = treebanksAt(scale);
  const others = [
    modelOf("short-joint", scale, treebanks),
    modelOf("joint", scale, treebanks, { budget: 2 }),
    ...treebanks.map((id) => modelOf(`long-${id}`, scale, [id], { budget: 2 })),
  ];
  const seeds = scale === "smoke" ? [1] : [1, 2];
  return {
    runs: [...monolingualRows(scale, treebanks), ...others.flatMap((run) => withSeeds(run, seeds))],
  };
}

/** Each system at the usual number of updates, and at twice that. */
const BUDGETS = {
  short: { monolingual: (id) => id, joint: () => "short-joint" },
  long: { monolingual: (id) => `long-${id}`, joint: () => "joint" },
} satisfies Record<string, Record<string, System>>;

export function equalBudgetVerdicts(results: Results): VerdictLine[] {
  const { treebanks } = treebanksAt(results.scale);
  const meanGain = meanGainIn(results);
  const { short, long } = BUDGETS;
  return verdictLines([{
    claim: "At equal updates, one model per language beats the joint model",
    source: "paper",
    published: 0.28,
    evidence: meanGain(short.monolingual, short.joint, treebanks),
    again: { evidence: meanGain(long.monolingual, long.joint, treebanks) },
  }]);
}

const COLUMNS = Object.entries(BUDGETS).flatMap(([budget, systems]) =>
  Object.entries(systems).map(([name, system]) => ({ heading: `${name}, ${budget}`, system }))
);

export function scores(results: Results): Promise<Table> {
  const meanF1 = (system: System, corpora: readonly string[]): number | undefined => {
    const seeds = corpora.map((corpus) => testCounts(runsOn(results, system, corpus)));
    if (seeds.some(({ length }) => length === 0)) return;
    return mean(seeds.map((counts) => meanScore(counts, "f1")));
  };
  const lineOf = (language: string, corpora: readonly string[]) => {
    const cells = COLUMNS.map(({ heading, system }) => [heading, meanF1(system, corpora)]);
    return { language, ...Object.fromEntries(cells) };
  };
  const { treebanks } = treebanksAt(results.scale);
  const languages = treebanks.map((id) => lineOf(catalogueEntry(id).language, [id]));
  return table(
    [...languages, lineOf("Average", treebanks)],
    "Test F1, as a mean over seeds; a dash is a run that has no record",
  );
}

export { equalBudgetVerdicts as verdicts };
