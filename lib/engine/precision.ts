/** Whether products may trade precision for speed. A back end that would gain nothing ignores it. */

export let bfloat16Allowed = false;

/**
 * Runs `work` with the factors of each differentiated `affine` rounded to bfloat16, where the
 * processor multiplies those faster. Sums, weights and all else stay in single precision.
 */
export function withBfloat16<T>(work: () => T): T {
  const before = bfloat16Allowed;
  bfloat16Allowed = true;
  try {
    return work();
  } finally {
    bfloat16Allowed = before;
  }
}

export let eightBitsAllowed = false;

/**
 * Runs `work` with both factors rounded to 8 bits in each product by a large matrix of weights that
 * is not learning. The rounded weights are kept beside the others, which adds a quarter to them.
 */
export function withEightBits<T>(work: () => T): T {
  const before = eightBitsAllowed;
  eightBitsAllowed = true;
  try {
    return work();
  } finally {
    eightBitsAllowed = before;
  }
}
