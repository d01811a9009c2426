/**
 * A GPU mostly waits for its next op, so the stock ops are not run as they are called. They wait
 * here, and run together as a `Program` while JavaScript goes on to the next ones.
 */
import { messageOf } from "../../support/errors.ts";
import { backend } from "../backend.ts";
import { OutOfMemory } from "../memory.ts";
import { addon, type Attribute } from "./addon.ts";
import { functionFor } from "./functions.ts";
import { type Call, execute, fulfil, type Program, programOf, release } from "./program.ts";
import { outputsOf } from "./shapes.ts";
import type { Data, Value } from "./value.ts";

/** A longer program would leave the card idle while it is made, and a shorter one cost more copies. */
const MOST_CALLS = 600;

let waiting: Call[] = [];
/** The number of the program that the waiting calls will be. */
let round = 0;
let running: (Program & { round: number }) | undefined;

/** Whether the program that was to make it failed, or was stopped. */
export function isLost(value: Value): boolean {
  return value.id < 0 && !value.data && value.round !== round && value.round !== running?.round;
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
  if (waiting.length >= MOST_CALLS) flush();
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
    throw explained(error, []);
  } finally {
    for (const input of inputs) input.freeIfUnused();
  }
}

function takeWaiting(): Call[] {
  const calls = waiting;
  round++;
  waiting = [];
  return calls;
}

/** Starts the calls that wait, once the program before them has ended. */
export function flush(): void {
  if (waiting.length === 0) return;
  const program = programOf(takeWaiting());
  const { calls, inputs, outputs } = program;
  let done = 0;
  try {
    const name = functionFor(program);
    explaining([], () => inputs.forEach((input) => input.data && input.sent()));
    join();
    inputs.forEach(checked);
    if (name) {
      addon.startFunction(name, inputs.map(({ id }) => id), outputs.length);
      running = { ...program, round: round - 1 };
      return;
    }
    explaining(calls, () => {
      for (; done < calls.length; done++) {
        fulfil(calls[done]);
        release(calls[done]);
      }
    });
  } finally {
    for (; done < calls.length; done++) release(calls[done]);
  }
}

/** Waits for the program that runs. If it failed, the calls that wait are dropped. */
function join(): void {
  if (!running) return;
  const { calls, outputs } = running;
  running = undefined;
  try {
    const ids = addon.joinFunction(outputs.length);
    for (let i = 0; i < outputs.length; i++) {
      outputs[i].id = ids[i];
      outputs[i].freeIfUnused();
    }
  } catch (error) {
    takeWaiting().forEach(release);
    throw explained(error, calls);
  }
}

/** Runs all calls. On a GPU this returns once they are sent there, and not when they are done. */
export function finish(): void {
  flush();
  join();
}

export function read(value: Value): Data {
  if (value.data) return value.data;
  if (value.round === round) flush();
  if (value.id < 0) join();
  return addon.tensorDataSync(checked(value).id);
}

/** TensorFlow's RESOURCE_EXHAUSTED, and the words of the libraries that allocate for themselves. */
const EXHAUSTED = /TF_Status: 8\n|OOM when|out of memory|OUT_OF_MEMORY|ALLOC(ATION)?_FAILED/i;

/** Calls that change variables may have changed some, so their failure is none to try again. */
function explained(error: unknown, calls: readonly Call[]): unknown {
  const changes = calls.some(({ outputs }) => outputs.length === 0);
  return !changes && EXHAUSTED.test(messageOf(error)) ? new OutOfMemory(error) : error;
}

function explaining(calls: readonly Call[], work: () => void): void {
  try {
    work();
  } catch (error) {
    throw explained(error, calls);
  }
}
