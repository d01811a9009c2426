/** Joins training to the display of its progress. TensorFlow loads only when a run is due. */
import type { Task } from "./corpora/catalogue.ts";
import { progressDisplay } from "./display/progress.ts";
import { describeMissing, planExperiment } from "./experiments/plan.ts";
import {
  experimentOf,
  type ExperimentOptions,
  type Results,
  type Study,
} from "./experiments/experiment.ts";
import { resultsOf, writeTable } from "./experiments/results.ts";
import { PRETRAINING_CHOICES, type PretrainingSpec } from "./runs/pretraining.ts";
import { checkChoices, GUESSES, RUN_OPTIONS, scaleOf } from "./runs/specify.ts";
import type { Trained } from "./runs/store.ts";
import type { PretrainOptions, TrainOptions } from "./runs/train.ts";
import { notify } from "./support/errors.ts";
import { checkOptions } from "./support/options.ts";

export async function train(task: Task, options: TrainOptions): Promise<Trained> {
  checkChoices("train", options);
  const { trainParser } = await import("./runs/train.ts");
  await using display = progressDisplay();
  return await trainParser(task, { ...options, onProgress: options.onProgress ?? display.update });
}

export async function pretrain(
  task: PretrainingSpec["task"],
  options: PretrainOptions,
): Promise<Trained<PretrainingSpec>> {
  checkOptions("pretrain", options, [...PRETRAINING_CHOICES, ...RUN_OPTIONS], GUESSES);
  const { pretrainModel } = await import("./runs/train.ts");
  await using display = progressDisplay();
  return await pretrainModel(task, {
    ...options,
    onProgress: options.onProgress ?? display.update,
  });
}

export async function runStudy(
  study: Study,
  given: ExperimentOptions,
): Promise<Results> {
  checkOptions("runExperiment", given, ["scale", "train", "only", "seeds", "real"]);
  const { name, own } = study;
  const wanted = given.scale ?? own?.scale ?? (Deno.env.get("PARSELAB_SCALE") || "compact");
  const scale = scaleOf(wanted);
  const experiment = experimentOf(study, scale, given);
  const options = { ...given, scale, train: given.train ?? (own && "missing") };

  let plan = await planExperiment(name, experiment, options);
  if ([...plan.runs, ...plan.evaluations].some(({ due }) => due)) {
    const { runPlan } = await import("./experiments/carry_out.ts");
    // One display for all the runs, so that a notebook keeps one live curve.
    await using display = progressDisplay();
    await runPlan(plan, scale, display.update);
    // Other processes may have added records meanwhile, and the table must not lose them.
    plan = await planExperiment(name, experiment, options);
  }
  const results = resultsOf(name, scale, experiment, plan);
  if (results.missing.length > 0 && options.only === undefined) {
    const command = own
      ? 'give { train: "missing" }'
      : `deno task parselab run ${name} --scale ${scale} [--only ROW]`;
    notify(
      `These rows have no record. To train them: ${command}\n${
        describeMissing(plan, results.missing)
      }`,
    );
  }
  // The stored table is that of the experiment as it is declared.
  const isDeclared = given.seeds === undefined && Object.keys(given.real ?? {}).length === 0;
  if (isDeclared && results.rows.length + results.evaluations.length > 0) await writeTable(results);
  return results;
}
