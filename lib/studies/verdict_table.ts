/** `results/tables/verdicts.csv`: every claim of every study, as its records judge it. */
import type { Results } from "../runs/experiment.ts";
import { planExperiment } from "../runs/plan.ts";
import { resultsOf } from "../runs/results.ts";
import * as aq from "../support/arquero.ts";
import { toCsv } from "../support/csv.ts";
import type { VerdictLine } from "./claims.ts";
import { equalBudgetVerdicts } from "./equal_budgets.ts";
import { jointVerdicts } from "./joint_table.ts";
import { rowVerdicts } from "./judge.ts";
import { orderingVerdicts } from "./ordering_seeds.ts";
import { replicationVerdicts } from "./pair_replication.ts";
import { pairVerdicts } from "./pair_table.ts";
import { plantedVerdicts } from "./planted_attention.ts";
import { experimentAt, experimentNames } from "./registry.ts";

/** The studies whose claims are about more than the test scores of two rows. */
const OWN_VERDICTS: Record<string, (results: Results) => VerdictLine[]> = {
  joint_vs_monolingual: jointVerdicts,
  equal_budgets: equalBudgetVerdicts,
  pair_matrix: pairVerdicts,
  pair_replication: replicationVerdicts,
  ordering_seeds: orderingVerdicts,
  planted_attention: plantedVerdicts,
};

const COLUMNS = [
  "study",
  "claim",
  "source",
  "published",
  "ours",
  "low",
  "high",
  "verdict",
  "detectable",
  "seeds",
  "steps",
  "longer",
  "longer_steps",
  "longer_ours",
  "longer_low",
  "longer_high",
  "note",
];

function rounded(line: VerdictLine): VerdictLine {
  const cells = Object.entries(line)
    .map(([key, x]) => [key, typeof x === "number" ? Number(x.toFixed(3)) : x]);
  return Object.fromEntries(cells);
}

/** A study's records at the `compact` scale. Nothing is trained, and nothing written. */
export async function recordedResults(study: string): Promise<Results> {
  const experiment = experimentAt(study, "compact");
  const plan = await planExperiment(study, experiment, { scale: "compact" });
  return resultsOf(study, "compact", experiment, plan);
}

export async function verdictsCsv(): Promise<string> {
  const lines: VerdictLine[] = [];
  for (const study of experimentNames()) {
    const own = (OWN_VERDICTS[study] ?? rowVerdicts)(await recordedResults(study));
    lines.push(...own.map((line) => rounded({ study, longer: "not run", ...line })));
  }
  return toCsv(aq.from(lines, COLUMNS));
}
