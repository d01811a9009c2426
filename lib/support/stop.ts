import { Interrupted, letSignalsIn } from "./interrupt.ts";

/** For work that comes before the first step of training, and so has no checkpoint to save. */
export async function stopIfAsked(signal?: AbortSignal): Promise<void> {
  if (!signal) return;
  await letSignalsIn();
  if (signal.aborted) throw new Interrupted("stopped before training began; run it again to go on");
}
