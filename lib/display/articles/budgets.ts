/** The table of `02_joint_vs_monolingual` that gives both systems the same updates. */
import { catalogueEntry } from "../../corpora/catalogue.ts";
import { meanScore } from "../../evaluate/estimate.ts";
import type { Results } from "../../runs/experiment.ts";
import { BUDGETS } from "../../studies/equal_budgets.ts";
import { runsOn, type System, testCounts } from "../../studies/language_gains.ts";
import { treebanksAt } from "../../studies/languages.ts";
import { mean } from "../../support/arrays.ts";
import { type Table, table } from "../table.ts";

export { equalBudgetVerdicts as verdicts } from "../../studies/equal_budgets.ts";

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
