/** The precision of a parser's matrix products. */
import { withEightBits } from "../engine/precision.ts";
import type { ParsingProducts } from "../network/stored.ts";
import type { Analyser } from "./analyser.ts";

export type { ParsingProducts };

export function withProducts<Tree>(
  analyser: Analyser<Tree>,
  products: ParsingProducts,
): Analyser<Tree> {
  if (products === "single") return analyser;
  return {
    best: (...given) => withEightBits(() => analyser.best(...given)),
    confident: (...given) => withEightBits(() => analyser.confident(...given)),
    kBest: (...given) => withEightBits(() => analyser.kBest(...given)),
  };
}
