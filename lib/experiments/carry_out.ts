/** Carries out what a plan says is due, in this process. */
import type { Scale } from "../models/presets.ts";
import { evaluate } from "../runs/evaluation.ts";
import { runModel, runParser } from "../runs/parser.ts";
import { modelHash } from "../runs/parts.ts";
import { type Pretraining, runPretraining } from "../runs/pretraining.ts";
import type { RunRecord } from "../runs/record.ts";
import { isTrained, storeAt, storeEvaluation, storeRecord } from "../runs/store.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { fileDigest } from "../support/files.ts";
import { catchInterrupts } from "../support/interrupt.ts";
import type { Watch } from "../train/progress.ts";
import { describeCost } from "./needs.ts";
import type { Plan, PlannedRun } from "./plan.ts";

async function pretrain(declared: Pretraining, watch: Watch): Promise<void> {
  if (isTrained(declared.hash)) return;
  for (const [i, path] of declared.spec.text.entries()) {
    if (await fileDigest(path) === declared.data[`text.${i}`]) continue;
    throw new ParselabError(`${path}: not the text that this experiment pre-trains on`);
  }
  await runPretraining(declared, watch);
}

/** With added parts it takes the whole model's hash, since the parser alone may be another row. */
async function recordOf({ run, parts, pretraining }: PlannedRun, watch: Watch): Promise<RunRecord> {
  if (pretraining) await pretrain(pretraining, watch);
  if (!parts) return (await runParser(run, watch)).record;
  return { ...(await runModel(run, parts, watch)).record, hash: modelHash(run, parts) };
}

export async function runPlan(
  { runs, evaluations }: Plan,
  scale: Scale,
  onProgress: NonNullable<Watch["onProgress"]>,
): Promise<void> {
  const due = runs.filter((item) => item.due);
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
