/** The precision of a run's matrix products: what its settings ask, if the processor gains by it. */
import { withBfloat16, withEightBits } from "../engine/precision.ts";
import { device, gainsByEightBits, usesBfloat16 } from "../engine/tf.ts";
import type { TrainingSettings } from "../network/training.ts";
import { cards } from "../setup/cards.ts";
import type { Products } from "./checkpoint.ts";

function usesEightBits({ eightBits }: TrainingSettings): boolean {
  return Boolean(eightBits) && gainsByEightBits();
}

/** The coarsest that are in use. */
export function productsOf(settings: TrainingSettings): Exclude<Products, "mixed"> {
  if (device === "cuda") return cards()[0]?.tf32 ? "tf32" : "single";
  if (usesEightBits(settings)) return "8-bit";
  return settings.bfloat16 && usesBfloat16() ? "bfloat16" : "single";
}

export function withProducts<T>(settings: TrainingSettings, work: () => T): T {
  const halved = settings.bfloat16 ? () => withBfloat16(work) : work;
  return usesEightBits(settings) ? withEightBits(halved) : halved();
}
