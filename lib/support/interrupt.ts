import { setTimeout } from "node:timers/promises";
import { ParselabError } from "./errors.ts";

/**
 * Training was stopped on request, with its checkpoint saved.
 *
 * @example
 * ```ts
 * import { rejects } from "node:assert/strict";
 * import { Interrupted, train } from "./lib/mod.ts";
 *
 * const stop = new AbortController();
 * const training = train("constituency", {
 *   corpus: "sample",
 *   scale: "smoke",
 *   signal: stop.signal,
 *   onProgress: () => stop.abort(),
 * });
 * await rejects(training, Interrupted);
 * ```
 */
export class Interrupted extends ParselabError {
  override name = "Interrupted";
}

/** Turns Ctrl-C, a notebook's Interrupt and SIGTERM into an abort signal, until disposed of. */
export function catchInterrupts(also?: AbortSignal): { signal: AbortSignal } & Disposable {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const signals = ["SIGINT", "SIGTERM"] as const;
  for (const name of signals) Deno.addSignalListener(name, abort);
  return {
    signal: also ? AbortSignal.any([controller.signal, also]) : controller.signal,
    [Symbol.dispose]: () => signals.forEach((name) => Deno.removeSignalListener(name, abort)),
  };
}

/**
 * Lets a signal that has arrived reach its listeners. One timer is not enough: if it is already due
 * when the event loop turns, it fires before the signal is read, and so may the next step's.
 */
export async function letSignalsIn(): Promise<void> {
  await setTimeout(0);
  await setTimeout(0);
}

/** For work that comes before the first step of training, and so has no checkpoint to save. */
export async function stopIfAsked(signal?: AbortSignal): Promise<void> {
  if (!signal) return;
  await letSignalsIn();
  if (signal.aborted) throw new Interrupted("stopped before training began; run it again to go on");
}
