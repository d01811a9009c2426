/**
 * Kitaev et al.'s Table 2 at equal budgets. In `joint_vs_monolingual` the joint model has twice the
 * updates of a monolingual one. Here each side also has the other's number.
 */
import type { Scale } from "../models/presets.ts";
import { type Experiment, type Results, withSeeds } from "../runs/experiment.ts";
import { ParselabError } from "../support/errors.ts";
import { type VerdictLine, verdictLines } from "./claims.ts";
import { meanGainIn, type System } from "./language_gains.ts";
import { modelOf, monolingualRows, treebanksAt } from "./languages.ts";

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
export const BUDGETS = {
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
