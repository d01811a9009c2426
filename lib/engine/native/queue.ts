/**
 * A GPU mostly waits for its next op, so the stock ops are not run as they are called. They wait
 * here until a result is read, and then run together as a `Program`.
 */
import { messageOf } from "../../support/errors.ts";
import { backend } from "../backend.ts";
import { OutOfMemory } from "../memory.ts";
import { addon, type Attribute } from "./addon.ts";
import { type Call, execute, runTogether } from "./program.ts";
import { outputsOf } from "./shapes.ts";
import type { Data, Value } from "./value.ts";

/** A program that reads nothing still gets its work done, and its inputs freed. */
const MOST_CALLS = 20_000;

let waiting: Call[] = [];
let round = 0;

/** Whether the program that was to make it failed, or was stopped. */
export function isLost(value: Value): boolean {
  return value.id < 0 && !value.data && value.round !== round;
}

function checked(value: Value): Value {
  if (isLost(value)) throw new Error("a tensor is lost, since an op before it failed");
  return value;
}

/** An op's outputs. It waits if their shapes can be told, and else runs now, after all that wait. */
export function call(
  name: string,
  attributes: readonly Attribute[],
  inputs: Value[],
  count: number,
): Value[] {
  if (waiting.length >= MOST_CALLS) finish();
  inputs.forEach(checked);
  const outputs = backend?.queues ? outputsOf(name, attributes, inputs, count) : undefined;
  if (!outputs) return callNow(name, attributes, inputs, count);
  for (const input of inputs) input.readers++;
  for (const output of outputs) output.round = round;
  waiting.push({ name, attributes, inputs, outputs });
  return outputs;
}

function callNow(
  name: string,
  attributes: readonly Attribute[],
  inputs: Value[],
  count: number,
): Value[] {
  finish();
  try {
    return execute(name, attributes, inputs, count);
  } catch (error) {
    throw explained(error);
  } finally {
    for (const input of inputs) input.freeIfUnused();
  }
}

/** Runs the calls that wait. On a GPU this returns once they are sent, and not when they are done. */
export function finish(): void {
  if (waiting.length === 0) return;
  const calls = waiting;
  round++;
  waiting = [];
  try {
    runTogether(calls);
  } catch (error) {
    throw explained(error);
  }
}

export function read(value: Value): Data {
  if (value.data) return value.data;
  if (value.id < 0) finish();
  return addon.tensorDataSync(checked(value).id);
}

/** TensorFlow's RESOURCE_EXHAUSTED, and the words of the libraries that allocate for themselves. */
const EXHAUSTED = /TF_Status: 8\n|OOM when|out of memory|OUT_OF_MEMORY|ALLOC(ATION)?_FAILED/i;

function explained(error: unknown): unknown {
  return EXHAUSTED.test(messageOf(error)) ? new OutOfMemory(error) : error;
}
