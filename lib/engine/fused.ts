/**
 * The choice between parselab's fused CPU kernels and TensorFlow's stock ops. Both are native, and
 * compute the same functions; a GPU, or PARSELAB_KERNELS=stock, uses the stock ones.
 */
import { availableParallelism } from "node:os";
import { ensureKernels } from "../setup/kernels.ts";
import { ParselabError } from "../support/errors.ts";
import { environment, wantsFusedKernels } from "./tf.ts";

/** More threads than this gain nothing on a parser's small matrices. */
const MOST_THREADS = 8;

export const threads: number = Number(
  Deno.env.get("PARSELAB_THREADS") || Math.min(MOST_THREADS, availableParallelism()),
);
if (!Number.isInteger(threads) || threads < 1 || threads > 256) {
  throw new ParselabError("PARSELAB_THREADS must be a whole number from 1 to 256");
}

/** Whether ops call the fused kernels. */
export let fused: boolean = wantsFusedKernels;

// Exported so that the library is never collected, and so never unloaded.
export const plugin:
  | Deno.DynamicLibrary<{ parselab_register: { parameters: ["i32"]; result: "void" } }>
  | undefined = fused
    ? Deno.dlopen(await ensureKernels(environment), {
      parselab_register: { parameters: ["i32"], result: "void" },
    })
    : undefined;
plugin?.symbols.parselab_register(threads);

/** Runs `work` on stock ops alone, as a GPU would. */
export function withStockOps<T>(work: () => T): T {
  const before = fused;
  fused = false;
  try {
    return work();
  } finally {
    fused = before;
  }
}
