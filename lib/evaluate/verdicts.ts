/** Verdicts on claims that a difference is above zero. */
import { chanceBeyond, type Estimate, intervalOf } from "./estimate.ts";

export interface Effect extends Estimate {
  /** The effect that the paper reports, if it gives more than a direction. */
  readonly published?: number;
}

export interface Verdict {
  readonly verdict: "holds" | "fails" | "cannot be told";
  readonly difference: number;
  /** At the level that Holm's correction gives this claim. */
  readonly interval: [number, number];
  /** The smallest effect whose interval would have excluded zero. */
  readonly detectable: number;
}

function verdictOn([low, high]: [number, number], published = 0): Verdict["verdict"] {
  if (low > 0) return "holds";
  return high < Math.max(0, published) ? "fails" : "cannot be told";
}

/** @param family the claims that were declared, whether or not their runs exist */
export function judgeEffects(
  effects: readonly Effect[],
  family: number = effects.length,
): Verdict[] {
  const clearestFirst = effects.map((effect, index) => {
    const t = effect.value === 0 ? 0 : effect.value / effect.standardError;
    return { effect, index, p: chanceBeyond(t, effect.freedom) };
  }).sort((a, b) => a.p - b.p);
  const verdicts = new Array<Verdict>(effects.length);
  let open = family;
  for (const { effect, index } of clearestFirst) {
    const [low, high] = intervalOf(effect, 0.05 / open);
    // Holm's steps: the level loosens only while every clearer claim has excluded zero.
    if (low > 0 || high < 0) open--;
    verdicts[index] = {
      verdict: verdictOn([low, high], effect.published),
      difference: effect.value,
      interval: [low, high],
      detectable: effect.value - low,
    };
  }
  return verdicts;
}
