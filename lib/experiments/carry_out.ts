/** Carries out what a plan says is due, in this process. */
import type { Scale } from "../models/presets.ts";
import { evaluate } from "../runs/evaluation.ts";
import { usersCode } from "../runs/identify.ts";
import { runModel, runParser, tryOneBatch } from "../runs/parser.ts";
import { type Pretraining, runPretraining } from "../runs/pretraining.ts";
import type { RunRecord } from "../runs/record.ts";
import { isTrained, storeAt, storeEvaluation, storeRecord } from "../runs/store.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { fileDigest } from "../support/files.ts";
import { catchInterrupts } from "../support/interrupt.ts";
import type { Watch } from "../train/progress.ts";
import { describeCost, type Plan, type PlannedRun } from "./plan.ts";

async function pretrain(declared: Pretraining, watch: Watch): Promise<void> {
  if (isTrained(declared.hash)) return;
  for (const [i, path] of declared.spec.text.entries()) {
    if (await fileDigest(path) === declared.data[`text.${i}`]) continue;
    throw new ParselabError(`${path}: not the text that this experiment pre-trains on`);
  }
  await runPretraining(declared, watch);
}

async function recordOf({ run, parts, pretraining }: PlannedRun, watch: Watch): Promise<RunRecord> {
  if (pretraining) await pretrain(pretraining, watch);
  return (await (parts ? runModel(run, parts, watch) : runParser(run, watch))).record;
}

/** Tries each row that is due and has a user's words or loss, before any other spends its time. */
export async function tryDefinitions({ runs }: Plan): Promise<void> {
  const own = runs.filter(({ due, run }) => due && usersCode(run.spec).length > 0);
  for (const [row, [{ run }]] of Map.groupBy(own, ({ row }) => row)) {
    notify(`Trying ${row} on one batch.`);
    await tryOneBatch(run);
  }
}

export async function runPlan(
  plan: Plan,
  scale: Scale,
  onProgress: NonNullable<Watch["onProgress"]>,
): Promise<void> {
  const { runs, evaluations } = plan;
  const due = runs.filter((item) => item.due);
  if (due.length > 1) await tryDefinitions(plan);
  for (const item of due) notify(`To train: ${item.label} (${describeCost(item)})`);
  const train = async (item: PlannedRun): Promise<void> => {
    using interrupts = catchInterrupts();
    const place = { label: item.label, index: due.indexOf(item) + 1, total: due.length };
    const watch: Watch = {
      signal: interrupts.signal,
      onProgress: (progress) => onProgress({ ...progress, run: place }),
    };
    const record = await recordOf(item, watch);
    item.record = record;
    if (scale !== "smoke") await storeRecord(record);
  };
  // Each evaluation follows its last member, since weights may not outlast the machine.
  const scoreAfter = async (last?: PlannedRun): Promise<void> => {
    for (const { label, run, members, due, measure } of evaluations) {
      if (!due || runs.findLast((other) => members.includes(other)) !== last) continue;
      notify(`Scoring ${label} on ${run.spec.corpus}`);
      const record = await evaluate(run, members.map(({ record }) => record!), measure);
      await storeEvaluation(record, storeAt(scale));
    }
  };
  await scoreAfter();
  for (const item of runs) {
    if (item.due) await train(item);
    await scoreAfter(item);
  }
}
