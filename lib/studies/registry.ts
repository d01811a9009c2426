/** How the rooms below find our studies by name, and the table of all their verdicts. */
import { type VerdictLine, verdictLines } from "../experiments/claims.ts";
import type { Experiment, Results, Study } from "../experiments/experiment.ts";
import { type Grid, usersStudy } from "../experiments/grid.ts";
import { planExperiment } from "../experiments/plan.ts";
import { resultsOf } from "../experiments/results.ts";
import type { Scale } from "../models/presets.ts";
import * as aq from "../support/arquero.ts";
import { toCsv } from "../support/csv.ts";
import { ParselabError } from "../support/errors.ts";
import { studies as across } from "./across_papers/study.ts";
import { studies as baselines } from "./baselines/study.ts";
import { studies as ablations } from "./dependency_ablations/study.ts";
import { studies as english } from "./shipped/study.ts";
import { studies as joint } from "./joint_vs_monolingual/study.ts";
import { studies as pairs } from "./pair_matrix/study.ts";
import { studies as pretraining } from "./pretraining_comparison/study.ts";
import { studies as connections } from "./word_connections/study.ts";

const STUDIES = [pretraining, joint, pairs, ablations, connections, across, english, baselines]
  .flat();

export function isExperiment(name: string): boolean {
  return STUDIES.some((study) => study.name === name);
}

function studyCalled(name: string): Study {
  const study = STUDIES.find((one) => one.name === name);
  if (study) return study;
  const known = STUDIES.map((study) => study.name).join(", ");
  throw new ParselabError(`no experiment is called "${name}"; there are ${known}`);
}

/** One of ours by its name, or a user's grid or study, whose table must not replace one of ours. */
export async function studyOf(which: string | Grid | Study): Promise<Study> {
  if (typeof which === "string") return studyCalled(which);
  const study = await usersStudy(which);
  if (!isExperiment(study.name)) return study;
  throw new ParselabError(
    `the experiment "${study.name}": that is the name of one of parselab's own`,
  );
}

export function experimentAt(name: string, scale: Scale): Experiment {
  return studyCalled(name).at(scale);
}

/** A study's records at the `compact` scale. Nothing is trained, and nothing written. */
export async function recordedResults(study: string): Promise<Results> {
  const experiment = experimentAt(study, "compact");
  const plan = await planExperiment(study, experiment, { scale: "compact" });
  return resultsOf(study, "compact", experiment, plan);
}

const COLUMNS = `study id claim paper source score corpus first_round_of published ours low high
  verdict detectable seeds steps longer longer_steps longer_ours longer_low longer_high note`;

/** Far past what is ever shown, and short of the digits in which machines differ. */
function steady(line: VerdictLine): VerdictLine {
  const cells = Object.entries(line)
    .map(([key, x]) => [key, typeof x === "number" ? Number(x.toFixed(8)) : x]);
  return Object.fromEntries(cells);
}

/** `results/tables/verdicts.csv`: every claim of every study, as its records judge it. */
export async function verdictsCsv(): Promise<string> {
  const lines: VerdictLine[] = [];
  for (const { name: study } of STUDIES) {
    const own = verdictLines(await recordedResults(study));
    lines.push(...own.map((line) => steady({ study, ...line })));
  }
  return toCsv(aq.from(lines, COLUMNS.split(/\s+/)));
}
