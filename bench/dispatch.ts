/** What a GPU would wait for in each model's step, counted on any device, and the time that predicts. */
import { join } from "node:path";
import { openHubModel } from "../lib/corpora/hub.ts";
import { notify } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { cachePath } from "../lib/support/paths.ts";
import type { Counts } from "./counting.ts";
import type { Sources } from "./dispatched.ts";
import { device, runWorker, show, type Work } from "./job.ts";

export interface DispatchJob {
  readonly model: string;
  readonly sources: Sources;
  /** Whether the models are made narrow, which changes no count. */
  readonly narrow: boolean;
  readonly steps: number;
  /** The sentences whose parsing is counted. */
  readonly parsed: number;
}

/** Milliseconds on an H100 with a Xeon. docs/gpu.md sets the predictions beside the measurements. */
const COSTS = { ops: 0.025, inner: 0.01, copies: 0.15 };

function predicted({ ops, inner, copies, javascript }: Counts): number {
  return COSTS.ops * ops + COSTS.inner * inner + COSTS.copies * copies + javascript;
}

/** A folder with an encoder's tokeniser and layers, and so few features that a CPU steps quickly. */
async function narrowed(hub: string): Promise<string> {
  const model = await openHubModel(hub);
  const folder = cachePath("bench", "narrow", hub);
  const config = JSON.parse(await Deno.readTextFile(await model.file("config.json")));
  const sizes = { hidden_size: 2 * config.num_attention_heads, intermediate_size: 32 };
  await writeAtomically(join(folder, "config.json"), JSON.stringify({ ...config, ...sizes }));
  await Deno.copyFile(await model.file("tokenizer.json"), join(folder, "tokenizer.json"));
  return folder;
}

export async function benchDispatch(): Promise<object> {
  const { DISPATCHED } = await import("./dispatched.ts");
  const narrow = device === "cpu";
  const amounts = narrow ? { narrow, steps: 2, parsed: 300 } : { narrow, steps: 10, parsed: 2000 };
  const [bert, modernBert] = await Promise.all(
    ["google-bert/bert-base-cased", "answerdotai/ModernBERT-base"].map((hub) =>
      narrow ? narrowed(hub) : hub
    ),
  );
  const sources = { phrases: "en-masc", arcs: "ud-en-ewt", bert, modernBert };
  const models: Record<string, Record<Work, Counts & { words: number }>> = {};
  for (const model of Object.keys(DISPATCHED)) {
    notify(`dispatch: ${model}`);
    const job: DispatchJob = { model, sources, ...amounts };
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
