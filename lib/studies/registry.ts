/** The experiments: each is a list of named runs at a given scale, and the claims that they test. */
import type { Scale } from "../models/presets.ts";
import type { Experiment } from "../runs/experiment.ts";
import { ParselabError } from "../support/errors.ts";
import { acrossPapers } from "./across_papers.ts";
import { baselines } from "./baselines.ts";
import { bertLarge } from "./bert_large.ts";
import { dependencyAblations } from "./dependency_ablations.ts";
import { english } from "./english.ts";
import { englishSteps } from "./english_steps.ts";
import { equalBudgets } from "./equal_budgets.ts";
import { fineTuning } from "./fine_tuning.ts";
import { graphParsers } from "./graph_parsers.ts";
import { jointVsMonolingual } from "./joint_vs_monolingual.ts";
import { multilingualTuning } from "./multilingual_tuning.ts";
import { orderingSeeds } from "./ordering_seeds.ts";
import { pairMatrix } from "./pair_matrix.ts";
import { pairReplication } from "./pair_replication.ts";
import { paperScale } from "./paper_scale.ts";
import { plantedAttention } from "./planted_attention.ts";
import { pretrainingComparison } from "./pretraining_comparison.ts";
import { rawText } from "./raw_text.ts";
import { wordConnections } from "./word_connections.ts";

const EXPERIMENTS = new Map([
  ["pretraining_comparison", pretrainingComparison],
  ["bert_large", bertLarge],
  ["joint_vs_monolingual", jointVsMonolingual],
  ["equal_budgets", equalBudgets],
  ["pair_matrix", pairMatrix],
  ["pair_replication", pairReplication],
  ["dependency_ablations", dependencyAblations],
  ["ordering_seeds", orderingSeeds],
  ["word_connections", wordConnections],
  ["planted_attention", plantedAttention],
  ["across_papers", acrossPapers],
  ["graph_parsers", graphParsers],
  ["paper_scale", paperScale],
  ["english", english],
  ["english_steps", englishSteps],
  ["raw_text", rawText],
  ["baselines", baselines],
  ["fine_tuning", fineTuning],
  ["multilingual_tuning", multilingualTuning],
]);

export function experimentNames(): string[] {
  return [...EXPERIMENTS.keys()];
}

export function isExperiment(name: string): boolean {
  return EXPERIMENTS.has(name);
}

export function experimentAt(name: string, scale: Scale): Experiment {
  const experiment = EXPERIMENTS.get(name)?.(scale);
  if (experiment) return experiment;
  const known = experimentNames().join(", ");
  throw new ParselabError(`no experiment is called "${name}"; there are ${known}`);
}
