/**
 * The choice between parselab's fused CPU kernels and TensorFlow's stock ops. Both are native, and
 * compute the same functions; a GPU, or PARSELAB_KERNELS=stock, uses the stock ones.
 */
import { ensureKernels, threadCount } from "../setup/kernels.ts";
import { environment, wantsFusedKernels } from "./tf.ts";

export const threads: number = threadCount();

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
