import { runExperiment } from "../api.ts";
import { describeCost, planExperiment, resultsCsv } from "../experiments/experiment.ts";
import type { Scale } from "../experiments/scales.ts";
import { print, write } from "./output.ts";

export async function run(
  name: string,
  { scale, only, dryRun }: { scale: Scale; only?: string; dryRun?: boolean },
): Promise<void> {
  const options = { scale, only, train: "missing" } as const;
  if (!dryRun) return write(resultsCsv(await runExperiment(name, options)));
  for (const item of await planExperiment(name, options)) {
    const state = item.trains ? "would train" : item.record ? "finished" : "missing";
    print(`${item.row}\t${item.run.hash}\t${state}\t${describeCost(item)}`);
  }
}
