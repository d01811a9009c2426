/** Each paper's baseline at its published size and schedule, beside the same row at `compact`. */
import type { Experiment } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { specify } from "../../runs/specify.ts";
import { ParselabError } from "../../support/errors.ts";
import { dependencyAblations } from "../dependency_ablations/study.ts";
import { pretrainingComparison } from "../pretraining_comparison/study.ts";
import { gloveExtract, ours } from "../rows.ts";

export function paperScale(scale: Scale): Experiment {
  if (scale !== "compact") {
    throw new ParselabError("paper_scale takes no --scale: its rows are of both compact and paper");
  }
  // The vectors of the compact row, so that only the sizes and the schedule differ.
  const { words: glove, digests } = gloveExtract();
  const wang = { corpus: "ud-en-ewt", scale: "paper", words: `${glove}+characters` } as const;
  return {
    runs: [
      ...pretrainingComparison(scale).runs.filter(({ row }) => row === "none"),
      { row: "paper-none", spec: specify("constituency", { corpus: "en-masc", scale: "paper" }) },
      ...dependencyAblations(scale).runs.filter(({ row }) => row === "full-baseline"),
      { row: "paper-baseline", digests, spec: specify("dependency", wang) },
    ],
    claims: [
      ours("Kitaev et al.'s size and schedule beat compact's", "paper-none", "none"),
      ours("Wang et al.'s size and schedule beat compact's", "paper-baseline", "full-baseline"),
    ],
  };
}
