/** What a GPU would wait for in each model's step, counted on any device, and the time that predicts. */
import { notify } from "../lib/support/errors.ts";
import type { Counts } from "./counting.ts";
import type { Sources } from "./dispatched.ts";
import { device, runWorker, type Work } from "./job.ts";
import { show } from "./show.ts";

export interface DispatchJob {
  readonly model: string;
  readonly sources: Sources;
  /** Steps before the counting, in which lists of ops become functions. */
  readonly warmUp: number;
  readonly steps: number;
  /** The sentences whose parsing is counted. */
  readonly parsed: number;
}

/** Milliseconds on an H100 with a Xeon. docs/gpu.md sets the predictions beside the measurements. */
const COSTS = { ops: 0.025, inner: 0.008, copies: 0.3 };

export function predicted({ ops, inner, copies, javascript }: Counts): number {
  return COSTS.ops * ops + COSTS.inner * inner + COSTS.copies * copies + javascript;
}

const SOURCES: Sources = {
  phrases: "en-masc",
  arcs: "ud-en-ewt",
  bert: "google-bert/bert-base-cased",
  modernBert: "answerdotai/ModernBERT-base",
};

export async function benchDispatch(): Promise<object> {
  const { DISPATCHED } = await import("./dispatched.ts");
  const amounts = device === "cuda"
    ? { warmUp: 24, steps: 16, parsed: 2000 }
    : { warmUp: 10, steps: 4, parsed: 200 };
  const models: Record<string, Record<Work, Counts & { words: number }>> = {};
  for (const model of Object.keys(DISPATCHED)) {
    notify(`dispatch: ${model}`);
    const job: DispatchJob = { model, sources: SOURCES, ...amounts };
    const env = { PARSELAB_KERNELS: "stock" };
    models[model] = (await runWorker<typeof models[string]>("dispatch_worker.ts", job, env)).result;
  }
  const line = (counts: Counts, per: number): object => ({
    ops: counts.ops / per,
    "ops in functions": Math.round(counts.inner / per),
    copies: counts.copies / per,
    "JavaScript, ms": counts.javascript / per,
    "predicted, ms": predicted(counts) / per,
    ...device === "cuda" && { "measured, ms": counts.milliseconds / per },
  });
  const all = Object.entries(models);
  await show(
    "A training step",
    all.map(([model, { train }]) => ({ model, ...line(train, amounts.steps) })),
  );
  await show(
    "Parsing 10,000 words",
    all.map(([model, { parse }]) => ({ model, ...line(parse, parse.words / 1e4) })),
  );
  return { ...amounts, costs: COSTS, models };
}
