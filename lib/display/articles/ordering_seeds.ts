/** The table of `04_dependency_ablations` that pre-trains the ordering models anew for each seed. */
import { meanScore } from "../../evaluate/estimate.ts";
import type { Results } from "../../runs/experiment.ts";
import { heldOutCounts } from "../../studies/ordering_seeds.ts";
import { pool } from "../../studies/pool.ts";
import { type Table, table } from "../table.ts";
import { nameOf } from "./names.ts";

export { orderingVerdicts as verdicts } from "../../studies/ordering_seeds.ts";

export function scores(results: Results): Promise<Table> {
  const lines = Array.from(pool(results).values(), (pooled) => {
    const seeds = heldOutCounts(pooled);
    const cells = seeds.map((counts, k) => [`seed ${k + 1}`, meanScore([counts], "las")]);
    return {
      system: nameOf(pooled.row),
      ...Object.fromEntries(cells),
      mean: meanScore(seeds, "las"),
    };
  });
  return table(lines, "LAS on the test trees and the unused training trees together");
}
