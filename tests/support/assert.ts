/** The functions of `jsr:@std/assert` that the tests use. Map `#assert` to it in `deno.json` to swap. */
import strict from "node:assert/strict";

export const assert = strict.ok;
export const assertEquals = strict.deepEqual;
export const assertNotEquals = strict.notDeepEqual;
export const assertMatch = strict.match;

export function assertAlmostEquals(actual, expected, tolerance = 1e-7, message = "") {
  assert(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}. ${message}`);
}

export function assertStringIncludes(actual, expected) {
  assert(actual.includes(expected), `${JSON.stringify(actual)} lacks ${JSON.stringify(expected)}`);
}

function matches(type = Error, text = "") {
  return (error) => {
    if (!(error instanceof type)) throw error;
    assertStringIncludes(error.message, text);
    return true;
  };
}

export function assertThrows(work, type?, text?) {
  strict.throws(work, matches(type, text));
}

export function assertRejects(work, type?, text?) {
  return strict.rejects(work, matches(type, text));
}
