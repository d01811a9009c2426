/** Kitaev et al., Table 3: every pair of treebanks, against each alone. */
import type { Scale } from "../models/presets.ts";
import type { DeclaredRun, Experiment } from "../runs/experiment.ts";
import { modelOf, monolingualRows, pairsOf, treebanksAt } from "./languages.ts";

/**
 * With equal shares of a batch twice the size, each language has the updates and the very sentences
 * that it has alone. The matrix needs no test scores.
 */
const PAIR = { exponent: 0, testSentences: 0 };

export function pairMatrix(scale: Scale): Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const pairs = pairsOf(treebanks);
  // One pair at three times the budget shows whether the matrix measures the start of training.
  const pilot = scale === "smoke" ? pairs[0] : ["es-ancora", "fr-sequoia"];
  const thrice = (ids: string[]): DeclaredRun =>
    modelOf(`thrice-${ids.join("+")}`, scale, ids, { joint: PAIR, budget: 3 });
  return {
    runs: [
      ...scale === "paper" ? [] : [[pilot[0]], [pilot[1]], pilot].map(thrice),
      ...monolingualRows(scale, treebanks),
      ...pairs.map((ids) => modelOf(ids.join("+"), scale, ids, { joint: PAIR })),
    ],
    licensed,
  };
}
