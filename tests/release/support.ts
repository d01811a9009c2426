/** What the generator and the tests share. */
import { cpSync } from "node:fs";
import { assert, assertAlmostEquals, assertEquals } from "#assert";
import { filesOf, TINY, tinyHub } from "../support/encoders.ts";
import { scratch, withVariables } from "../support/harness.ts";
import { stored } from "./programs/choices.ts";
import * as library from "./programs/library.ts";
import { order } from "./programs/parse.ts";
import { trainOverPretrained } from "./programs/training.ts";

/** The programs that take no argument. Each one's output is in `stored/outputs`. */
export const PROGRAMS = {
  ...library,
  trainOverPretrained,
  order: () => order(stored("models/word-order")),
};

export const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));
export const released = (name) => readJson(stored(`outputs/${name}.json`));
export const copy = (from, to) => cpSync(from, to, { recursive: true });

const COMMIT = "a".repeat(40);

/** An empty cache and store, and a hub that has the encoder of the adapters, in force until it is disposed of. */
export function workplace() {
  const folder = scratch();
  const hub = tinyHub(folder, { [COMMIT]: filesOf(TINY) }, { main: COMMIT });
  const variables = withVariables({ PARSELAB_RESULTS: folder.path("store") });
  return {
    ...folder,
    async [Symbol.asyncDispose]() {
      variables[Symbol.dispose]();
      await hub[Symbol.asyncDispose]();
      await folder[Symbol.asyncDispose]();
    },
  };
}

const ROUNDING = 2e-3;

/** All that the release gave is there. An object may have more, and a fraction may be rounded. */
export function assertKept(actual, expected, path = "output") {
  if (typeof expected === "number" && typeof actual === "number") {
    const exact = Number.isInteger(expected) && Number.isInteger(actual);
    const tolerance = exact ? 0 : ROUNDING * Math.max(1, Math.abs(expected) / 10);
    return assertAlmostEquals(actual, expected, tolerance, path);
  }
  if (expected === null || typeof expected !== "object") {
    // JSON has null for an undefined member of a list.
    return assertEquals(actual ?? null, expected, `${path} is ${actual}, and was ${expected}`);
  }
  assert(actual !== null && typeof actual === "object", `${path} is ${actual}`);
  if (Array.isArray(expected)) assertKept(actual.length, expected.length, `${path}.length`);
  for (const [key, value] of Object.entries(expected)) {
    assertKept(actual[key], value, `${path}.${key}`);
  }
}
