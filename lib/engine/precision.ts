/** Whether products may trade precision for speed. A back end that would gain nothing ignores it. */
import { allowed, settleSoon } from "./scope.ts";

function allowing<T>(products: keyof typeof allowed, work: () => T): T {
  const before = allowed[products];
  settleSoon();
  allowed[products] = true;
  try {
    return work();
  } finally {
    allowed[products] = before;
  }
}

/**
 * Runs `work` with the factors of each differentiated `affine` rounded to bfloat16, where the
 * processor multiplies those faster. Sums, weights and all else stay in single precision.
 */
export function withBfloat16<T>(work: () => T): T {
  return allowing("bfloat16", work);
}

/**
 * Runs `work` with both factors rounded to 8 bits in each product by a large matrix of weights that
 * is not learning. The rounded weights are kept beside the others, which adds a quarter to them.
 */
export function withEightBits<T>(work: () => T): T {
  return allowing("eightBits", work);
}
