/** Calls of ops, and lists of them that are ready to run: one by one, or as a function. */
import { tf } from "../tfjs.ts";
import { addon, type Attribute } from "./addon.ts";
import { packed } from "./packs.ts";
import { UNTOLD } from "./shapes.ts";
import { Value } from "./value.ts";

export interface Call {
  readonly name: string;
  readonly attributes: readonly Attribute[];
  readonly inputs: Value[];
  readonly outputs: readonly Value[];
}

/** Every value's `place` is its number among those of the program. */
export interface Program {
  readonly calls: readonly Call[];
  readonly inputs: readonly Value[];
  readonly outputs: readonly Value[];
  /** Equal for programs that differ only in their inputs' shapes and contents. */
  readonly code: readonly number[];
}

export function execute(
  name: string,
  attributes: readonly Attribute[],
  inputs: readonly Value[],
  count: number,
): Value[] {
  const outputs = addon.executeOp(name, attributes, inputs.map((input) => input.sent()), count);
  return outputs.map(({ id, shape, dtype }) => {
    const value = new Value(shape, dtype);
    value.id = id;
    return value;
  });
}

/** Runs a call whose outputs were told beforehand. */
export function fulfil({ name, attributes, inputs, outputs }: Call): void {
  const ids = inputs.map((input) => input.sent());
  const made = addon.executeOp(name, attributes, ids, outputs.length);
  for (let i = 0; i < outputs.length; i++) outputs[i].id = made[i].id;
  outputs.forEach(({ shape }, i) => {
    const real = made[i].shape;
    if (shape === UNTOLD || tf.util.arraysEqual(shape, real)) return;
    throw new Error(`output ${i} of ${name} was to be [${shape}], and is [${real}]`);
  });
}

export function release({ inputs, outputs }: Call): void {
  for (const input of inputs) {
    input.readers--;
    input.freeIfUnused();
  }
  for (const output of outputs) output.freeIfUnused();
}

/** Without the calls whose results nothing needs, such as the gradient of a constant. */
function needed(calls: readonly Call[]): Call[] {
  const kept: Call[] = [];
  for (let i = calls.length - 1; i >= 0; i--) {
    const { outputs } = calls[i];
    const wanted = outputs.length === 0 || outputs.some((x) => x.holders > 0 || x.readers > 0);
    if (wanted) kept.push(calls[i]);
    else release(calls[i]);
  }
  return kept.reverse();
}

let programs = 0;
/** A number for each name, and for each value of an attribute. */
const numbers = new Map<unknown, number>();

function numberOf(item: Attribute["value"]): number {
  const key = typeof item === "object" ? `[${item}]` : item;
  const known = numbers.get(key);
  if (known !== undefined) return known;
  numbers.set(key, numbers.size);
  return numbers.size - 1;
}

export function programOf(waiting: readonly Call[]): Program {
  const calls = packed(needed(waiting));
  programs++;
  const inputs: Value[] = [];
  const outputs: Value[] = [];
  const code: number[] = [];
  let places = 0;
  const place = (value: Value): void => {
    value.program = programs;
    value.place = places;
    places++;
  };
  for (const call of calls) {
    code.push(numberOf(call.name), call.attributes.length, call.inputs.length);
    for (const { name, value } of call.attributes) code.push(numberOf(name), numberOf(value));
    for (const input of call.inputs) {
      if (input.program === programs) code.push(input.place);
      else {
        place(input);
        inputs.push(input);
        code.push(-input.type);
      }
    }
    for (const output of call.outputs) {
      place(output);
      if (output.holders > 0) outputs.push(output);
      code.push(output.holders > 0 ? 1 : 0);
    }
  }
  return { calls, inputs, outputs, code };
}
