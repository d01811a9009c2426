/** Each copy to a card waits for it, so all that JavaScript made for a program goes in one of each type. */
import { startsOf, sum } from "../../support/arrays.ts";
import { tf } from "../tfjs.ts";
import { attr, type Attribute } from "./addon.ts";
import type { Call } from "./program.ts";
import { FLOAT, int, INT32, INT64, ints, Value } from "./value.ts";

/** More floats than this go by themselves, and stay on the card for as long as they are held. */
const MOST_FLOATS = 2 ** 18;
/** A slice that starts at a multiple of this many indices shares its pack's memory. */
const ALIGNMENT = 8;

type Numbers = ArrayLike<number>;

/** Arrays, and the values that stand for them once their pack is opened. */
interface Pack {
  readonly arrays: Numbers[];
  readonly pieces: Value[];
}

function callOf(name: string, inputs: Value[], outputs: Value[], ...attributes: Attribute[]): Call {
  for (const input of inputs) input.readers++;
  return { name, attributes, inputs, outputs };
}

/** @param sizes the room that each array takes */
function packOf(type: number, arrays: readonly Numbers[], sizes: readonly number[]): Value {
  const all = new (type === FLOAT ? Float32Array : Int32Array)(sum(sizes));
  let at = 0;
  arrays.forEach((array, k) => {
    if (array.length > 8) all.set(array, at);
    else for (let i = 0; i < array.length; i++) all[at + i] = array[i];
    at += sizes[k];
  });
  return new Value([all.length], type, all);
}

function splitting(type: number, { arrays, pieces }: Pack): Call[] {
  if (pieces.length === 0) return [];
  const sizes = arrays.map(({ length }) => length);
  const inputs = [packOf(type, arrays, sizes), ints(sizes), int(0)];
  return [callOf("SplitV", inputs, pieces, attr.int("num_split", sizes.length))];
}

function unpacking({ arrays, pieces }: Pack): Call[] {
  if (pieces.length === 0) return [];
  const whole = packOf(INT32, arrays, arrays.map(() => 1));
  return [callOf("Unpack", [whole], pieces, attr.int("num", pieces.length))];
}

/**
 * Indices travel as the bits of floats, which the addon puts on the card, and are widened there.
 * A GPU has no SplitV for 64-bit integers.
 */
function slicing({ arrays, pieces }: Pack, onHost: (value: Value) => Value): Call[] {
  if (pieces.length === 0) return [];
  const sizes = arrays.map(({ length }) => Math.ceil(length / ALIGNMENT) * ALIGNMENT);
  const { shape, data } = packOf(INT32, arrays, sizes);
  const bits = new Value(shape, FLOAT, new Float32Array((data as Int32Array).buffer));
  const [narrow, whole] = [INT32, INT64].map((type) => new Value(shape, type));
  const starts = startsOf(sizes);
  const slices = pieces.map((piece, k) => {
    const inputs = [whole, onHost(ints([starts[k]])), onHost(ints(piece.shape))];
    return callOf("Slice", inputs, [piece]);
  });
  return [
    callOf("Bitcast", [bits], [narrow], attr.type("type", INT32)),
    callOf("Cast", [narrow], [whole], attr.type("DstT", INT64)),
    ...slices,
  ];
}

/** The same calls, reading pieces of packs, after the calls that open those. */
export function packed(calls: readonly Call[]): Call[] {
  // 32-bit integers are shapes, axes and seeds, which stay on the host.
  const [counts, lists, floats, indices] = [0, 1, 2, 3].map((): Pack => ({
    arrays: [],
    pieces: [],
  }));
  const reshapes: Call[] = [];
  const known = new Map<unknown, Value>();

  function add({ arrays, pieces }: Pack, { shape, type, data }: Value, keepsShape = false): Value {
    const piece = new Value(keepsShape ? shape : [data!.length], type);
    arrays.push(data as Numbers);
    pieces.push(piece);
    if (keepsShape || shape.length === 1) return piece;
    const shaped = new Value(shape, type);
    reshapes.push(callOf("Reshape", [piece, pieceFor(ints(shape))], [shaped]));
    return shaped;
  }

  function pieceFor(value: Value): Value {
    const { type, shape, data } = value;
    if (type === INT32) return shape.length === 0 ? add(counts, value, true) : add(lists, value);
    if (type !== INT64 && (type !== FLOAT || data!.length > MOST_FLOATS)) return value;
    // Only lone numbers are told apart by content. Arrays are equal by chance, and programs would vary.
    const key = type === FLOAT && shape.length === 0 ? data![0] : data;
    const before = known.get(key);
    if (before?.type === type && tf.util.arraysEqual(before.shape, shape)) return before;
    const piece = add(type === FLOAT ? floats : indices, value);
    known.set(key, piece);
    return piece;
  }

  for (const { inputs } of calls) {
    for (let i = 0; i < inputs.length; i++) {
      const input = inputs[i];
      if (!input.data) continue;
      inputs[i] = pieceFor(input);
      inputs[i].readers++;
      input.readers--;
      input.freeIfUnused();
    }
  }
  const slices = slicing(indices, pieceFor);
  return unpacking(counts).concat(
    splitting(INT32, lists),
    splitting(FLOAT, floats),
    slices,
    reshapes,
    calls,
  );
}
