import { runExperiment } from "../api.ts";
import { experimentAt } from "../experiments/definitions.ts";
import { resultsCsv } from "../experiments/experiment.ts";
import { describeCost, planExperiment } from "../experiments/plan.ts";
import type { Scale } from "../experiments/scales.ts";
import { print, write } from "./output.ts";

export async function run(
  name: string,
  { scale, only, dryRun }: { scale: Scale; only?: string; dryRun?: boolean },
): Promise<void> {
  const options = { scale, only, train: "missing" } as const;
  if (!dryRun) return write(resultsCsv(await runExperiment(name, options)));
  const { runs, evaluations } = await planExperiment(name, experimentAt(name, scale), options);
  for (const item of runs) {
    const state = item.due ? "would train" : item.record ? "finished" : "missing";
    print(`${item.row}\t${item.run.hash}\t${state}\t${describeCost(item)}`);
  }
  for (const { row, run, due, record } of evaluations) {
    const state = due ? "would score" : record ? "finished" : "missing";
    print(`${row}\t${run.hash}\t${state}\ton ${run.spec.corpus}`);
  }
}
