/** A tensor as the native back end knows it: made in JavaScript, awaited, or held by the addon. */
import { addon } from "./addon.ts";

/** TensorFlow's numbers for its data types. */
export const FLOAT = 1;
export const INT32 = 3;
export const INT64 = 9;
export const BOOL = 10;

export type Data = Float32Array | Int32Array | Uint8Array | Uint8Array[] | readonly number[];

export class Value {
  /** The addon's number for it, once the addon has it. */
  id = -1;
  /** The tensors of TensorFlow.js that stand for it, and the waiting calls that read it. */
  holders = 0;
  readers = 0;
  /** The round of the queue that makes it, and its number in the last program that had it. */
  round = -1;
  program = -1;
  place = -1;
  /** Of a variable's handle: the variable's shape. */
  contents?: number[];

  /** @param data given if it is made in JavaScript. That of a 64-bit index has 32 bits. */
  constructor(readonly shape: number[], readonly type: number, readonly data?: Data) {}

  /** Its number with the addon, which is sent the data if need be. */
  sent(): number {
    if (this.id < 0) this.id = addon.createTensor(this.shape, this.type, typed(this));
    return this.id;
  }

  freeIfUnused(): void {
    const { id } = this;
    if (id < 0 || this.holders > 0 || this.readers > 0) return;
    this.id = -1;
    addon.deleteTensor(id);
  }
}

/** Its data as the addon takes it. A 64-bit integer is two of 32 bits. */
function typed({ type, data }: Value): unknown {
  const numbers = data as ArrayLike<number>;
  if (type === INT64) {
    const halves = new Int32Array(2 * numbers.length);
    for (let i = 0; i < numbers.length; i++) {
      halves[2 * i] = numbers[i];
      halves[2 * i + 1] = numbers[i] >> 31;
    }
    return halves;
  }
  if (!Array.isArray(data)) return data;
  return type === FLOAT
    ? new Float32Array(numbers)
    : type === INT32
    ? new Int32Array(numbers)
    : data;
}

/** Inputs that no tensor stands for: a shape or a seed, an axis or a count, and a number. */
export function ints(values: readonly number[]): Value {
  return new Value([values.length], INT32, values);
}

export function int(value: number): Value {
  return new Value([], INT32, [value]);
}

export function float(value: number): Value {
  return new Value([], FLOAT, [value]);
}
