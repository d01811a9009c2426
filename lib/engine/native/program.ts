/**
 * Runs a list of calls. What JavaScript made for them is sent in one copy of each type, since each
 * copy waits for the card. A list that recurs, with whatever shapes, becomes one TensorFlow function.
 */
import { addon, attr, type Attribute } from "./addon.ts";
import { functionFor } from "./functions.ts";
import { UNTOLD } from "./shapes.ts";
import { FLOAT, int, INT32, INT64, ints, Value } from "./value.ts";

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
function fulfil({ name, attributes, inputs, outputs }: Call): void {
  const ids = inputs.map((input) => input.sent());
  const made = addon.executeOp(name, attributes, ids, outputs.length);
  for (let i = 0; i < outputs.length; i++) outputs[i].id = made[i].id;
  outputs.forEach(({ shape }, i) => {
    const real = made[i].shape;
    if (shape === UNTOLD) return;
    if (shape.length === real.length && shape.every((side, axis) => side === real[axis])) return;
    throw new Error(`output ${i} of ${name} was to be [${shape}], and is [${real}]`);
  });
}

function release({ inputs, outputs }: Call): void {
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

/** An array this large is sent by itself, and stays on the card for as long as it is held. */
const MOST_PACKED = 2 ** 18;
const PACKED_TYPES = [FLOAT, INT32, INT64];

/** Arrays of one type, and the pieces of their pack that stand for them. */
class Pack {
  readonly arrays: ArrayLike<number>[] = [];
  readonly pieces: Value[] = [];
  readonly #shaped = new Map<unknown, Value>();

  /** @param scalars whether it holds numbers of rank 0, which need no reshaping on the host */
  constructor(readonly type: number, readonly scalars = false) {}

  /** @param reshape gives a piece the shape of the value, if that is not a vector */
  add({ shape, data }: Value, reshape: (piece: Value, shape: number[]) => Value): Value {
    const array = data as ArrayLike<number>;
    // Only numbers are told apart by content. Shapes are equal by chance, and keys would vary.
    const key = this.type === INT32
      ? undefined
      : shape.length === 0 && this.type === FLOAT
      ? array[0]
      : array;
    const known = key === undefined ? undefined : this.#shaped.get(key);
    if (known && (known.shape === shape || `${known.shape}` === `${shape}`)) return known;
    const piece = new Value(this.scalars ? shape : [array.length], this.type);
    this.arrays.push(array);
    this.pieces.push(piece);
    const shaped = piece.shape.length === shape.length ? piece : reshape(piece, shape);
    if (key !== undefined) this.#shaped.set(key, shaped);
    return shaped;
  }

  /** The call that makes the pieces. */
  opening(): Call {
    const { arrays, pieces: outputs, type } = this;
    const sizes = arrays.map(({ length }) => length);
    const all = new (type === FLOAT ? Float32Array : Int32Array)(sizes.reduce((a, b) => a + b));
    let at = 0;
    for (const array of arrays) {
      if (array.length > 8) all.set(array, at);
      else for (let i = 0; i < array.length; i++) all[at + i] = array[i];
      at += array.length;
    }
    const whole = new Value([all.length], type, all);
    return this.scalars
      ? counted("Unpack", [attr.int("num", sizes.length)], [whole], outputs)
      : counted(
        "SplitV",
        [attr.int("num_split", sizes.length)],
        [whole, ints(sizes), int(0)],
        outputs,
      );
  }
}

function counted(name: string, attributes: Attribute[], inputs: Value[], outputs: Value[]): Call {
  for (const input of inputs) input.readers++;
  return { name, attributes, inputs, outputs };
}

/** The same calls, reading pieces of packs in place of what JavaScript made. */
function packed(calls: readonly Call[]): Call[] {
  const packs = PACKED_TYPES.map((type) => new Pack(type));
  const counts = new Pack(INT32, true);
  const reshapes: Call[] = [];
  const pieceFor = (value: Value): Value => {
    const { type, shape } = value;
    const pack = type === INT32 && shape.length === 0 ? counts : packs[PACKED_TYPES.indexOf(type)];
    return pack?.add(value, reshape) ?? value;
  };
  const reshape = (piece: Value, shape: number[]): Value => {
    const shaped = new Value(shape, piece.type);
    reshapes.push(counted("Reshape", [], [piece, pieceFor(ints(shape))], [shaped]));
    return shaped;
  };
  for (const { inputs } of calls) {
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (!input.data || input.type === FLOAT && input.data.length > MOST_PACKED) continue;
      inputs[i] = pieceFor(input);
      inputs[i].readers++;
      input.readers--;
      input.freeIfUnused();
    }
  }
  const openings = [counts, ...packs].filter(({ arrays }) => arrays.length > 0);
  return [...openings.map((pack) => pack.opening()), ...reshapes, ...calls];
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

function programOf(calls: readonly Call[]): Program {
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

export function runTogether(waiting: readonly Call[]): void {
  const calls = packed(needed(waiting));
  let done = 0;
  try {
    const program = programOf(calls);
    const name = functionFor(program);
    if (name) fulfil({ name, attributes: [], ...program, inputs: [...program.inputs] });
    else {
      for (; done < calls.length; done++) {
        fulfil(calls[done]);
        release(calls[done]);
      }
    }
  } finally {
    for (; done < calls.length; done++) release(calls[done]);
  }
}
