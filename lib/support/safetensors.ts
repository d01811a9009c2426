/** Weight files, in the safetensors format: a JSON header, then raw little-endian arrays. */
import { Buffer } from "node:buffer";
import { ParselabError } from "./errors.ts";
import { fileError } from "./files.ts";
import { validate, z } from "./schema.ts";

export interface Weight {
  shape: number[];
  /** Where this is a getter, each use reads or computes it anew; `{ ...weight }` keeps it. */
  values: Float32Array;
  /** Of a matrix in a file: reads some of its rows alone. */
  rows?(index: ArrayLike<number>): Float32Array;
  /** Whether it is in the form in which a back end multiplies in 8 bits. */
  rounded?: boolean;
}
export type Weights = Map<string, Weight>;

/** A weight that takes no memory until it is used, so that a large model need never be whole. */
export function lazyWeight(shape: number[], compute: () => Float32Array): Weight {
  return {
    shape,
    get values(): Float32Array {
      return compute();
    },
  };
}

/** With `I8`, a matrix has its rows' scales beside it, and other weights stay in single precision. */
export type Precision = "F32" | "F16" | "I8";

const ARRAYS = { F32: Float32Array, F16: Float16Array, BF16: Uint16Array, I8: Int8Array };
/** Ends the name of a matrix's scales. */
const SCALES = ":scales";
const size = z.int().nonnegative();
const Entries = z.record(
  z.string(),
  z.object({
    dtype: z.enum(["F32", "F16", "BF16", "I8"]),
    shape: z.array(size),
    data_offsets: z.tuple([size, size]),
  }),
);

interface Part {
  readonly name: string;
  readonly dtype: Precision;
  readonly shape: number[];
  stored(): Float32Array | Float16Array | Int8Array;
}

function partsOf(name: string, weight: Weight, precision: Precision): Part[] {
  const { shape } = weight;
  if (precision === "F16") {
    return [{ name, dtype: "F16", shape, stored: () => new Float16Array(weight.values) }];
  }
  if (precision === "F32" || shape.length !== 2) {
    return [{ name, dtype: "F32", shape, stored: () => weight.values }];
  }
  const { values } = weight;
  const scales = scalesOf(values, shape[0]);
  return [
    { name, dtype: "I8", shape, stored: () => quantised(values, scales) },
    { name: name + SCALES, dtype: "F32", shape: [shape[0]], stored: () => scales },
  ];
}

function bytesOf(shape: readonly number[], dtype: keyof typeof ARRAYS): number {
  return shape.reduce((a, b) => a * b, ARRAYS[dtype].BYTES_PER_ELEMENT);
}

/** A file piece by piece, so that writing it needs no second copy of the weights. */
export function* weightChunks(
  weights: Weights,
  precision: Precision = "F32",
  metadata: Record<string, string> = {},
): Generator<Uint8Array> {
  const header: Record<string, unknown> = { __metadata__: metadata };
  let end = 0;
  const parts = [...weights].flatMap(([name, weight]) => partsOf(name, weight, precision));
  for (const { name, dtype, shape } of parts) {
    const length = bytesOf(shape, dtype);
    header[name] = { dtype, shape, data_offsets: [end, end + length] };
    end += length;
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  const start = 8 + Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(start).fill(0x20);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(start - 8), true);
  bytes.set(json, 8);
  yield bytes;
  for (const part of parts) {
    const stored = part.stored();
    yield new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength);
  }
}

export function encodeWeights(...given: Parameters<typeof weightChunks>): Uint8Array<ArrayBuffer> {
  const { buffer, byteOffset, length } = Buffer.concat([...weightChunks(...given)]);
  return new Uint8Array(buffer, byteOffset, length);
}

function widened(stored: Float32Array | Float16Array | Uint16Array | Int8Array): Float32Array {
  if (stored instanceof Float32Array) return stored;
  if (!(stored instanceof Uint16Array)) return new Float32Array(stored);
  // A bfloat16 is the upper half of a single-precision number.
  const bits = new Uint32Array(stored.length);
  for (let i = 0; i < bits.length; i++) bits[i] = stored[i] << 16;
  return new Float32Array(bits.buffer);
}

/** Bytes of a known length, and a way to copy out equal stretches of them, end to end. */
interface Bytes {
  readonly length: number;
  at(starts: readonly number[], length: number): ArrayBuffer;
}

function weightsIn(
  bytes: Bytes,
  source: string,
  wanted: (name: string) => boolean = () => true,
): { weights: Weights; metadata: Record<string, string> } {
  const damaged = (): Error => new ParselabError(`${source}: cut short, or not a weight file`);
  let start: number;
  let header: Record<string, unknown>;
  try {
    start = 8 + Number(new DataView(bytes.at([0], 8)).getBigUint64(0, true));
    if (start > bytes.length) throw damaged();
    header = { ...JSON.parse(new TextDecoder().decode(bytes.at([8], start - 8))) };
  } catch {
    throw damaged();
  }
  const { __metadata__ = {}, ...entries } = header;
  const weights: Weights = new Map();
  const chosen = Object.fromEntries(Object.entries(entries).filter(([name]) => wanted(name)));
  const parts = Object.entries(validate(Entries, chosen, source));
  for (const [name, { dtype, shape, data_offsets: [from, to] }] of parts) {
    if (to - from !== bytesOf(shape, dtype) || start + to > bytes.length) throw damaged();
    const read = (starts: number[], length: number): Float32Array =>
      widened(new ARRAYS[dtype](bytes.at(starts, length)));
    const weight = lazyWeight(shape, () => read([start + from], to - from));
    const step = bytesOf(shape.slice(1), dtype);
    weight.rows = (index) => read(Array.from(index, (row) => start + from + row * step), step);
    weights.set(name, weight);
  }
  for (const [name, { shape }] of parts.filter(([, { dtype }]) => dtype === "I8")) {
    const scales = weights.get(name + SCALES)?.values;
    if (scales?.length !== shape[0]) {
      throw new ParselabError(
        `${source}: ${name} is in 8 bits, with no scales that parselab can read`,
      );
    }
    const { values } = weights.get(name)!;
    rescale(values, scales);
    weights.set(name, { shape, values });
    weights.delete(name + SCALES);
  }
  return { weights, metadata: validate(z.record(z.string(), z.string()), __metadata__, source) };
}

export function decodeWeights(
  bytes: Uint8Array<ArrayBuffer>,
  source: string,
  wanted?: (name: string) => boolean,
): { weights: Weights; metadata: Record<string, string> } {
  const at: Bytes["at"] = ([from], length) => bytes.slice(from, from + length).buffer;
  const { weights, metadata } = weightsIn({ length: bytes.length, at }, source, wanted);
  return { weights: inMemory(weights), metadata };
}

export function inMemory(weights: Weights): Weights {
  return new Map(weights.entries().map(([name, { shape, values }]) => [name, { shape, values }]));
}

/** A file's weights, each of which is read when it is used. */
export function openWeights(path: string, wanted?: (name: string) => boolean): Weights {
  const inFile = <T>(work: (file: Deno.FsFile) => T): T => {
    try {
      using file = Deno.openSync(path);
      return work(file);
    } catch (error) {
      throw fileError(path, error);
    }
  };
  const at: Bytes["at"] = (starts, length) =>
    inFile((file) => {
      const all = new Uint8Array(starts.length * length);
      starts.forEach((start, i) => {
        file.seekSync(start, Deno.SeekMode.Start);
        for (let done = i * length, end = done + length; done < end;) {
          const count = file.readSync(all.subarray(done, end));
          if (!count) throw new Error("cut short");
          done += count;
        }
      });
      return all.buffer;
    });
  return weightsIn({ length: inFile((file) => file.statSync().size), at }, path, wanted).weights;
}

/** The same weights, with `prefix.` before each name. */
export function prefixed(prefix: string, weights: Weights): Weights {
  return new Map(weights.entries().map(([name, entry]) => [`${prefix}.${name}`, entry]));
}

/** The inverse of `prefixed`: the weights whose names start with `prefix.`, without it. */
export function under(prefix: string, weights: Weights): Weights {
  const inside = weights.entries().filter(([name]) => name.startsWith(`${prefix}.`));
  return new Map(inside.map(([name, entry]) => [name.slice(prefix.length + 1), entry]));
}

// A matrix in 8 bits a value: whole numbers from −127 to 127, times a scale for each row.

const LARGEST = 127;

/** A scale of 16 significant bits times a 7-bit number is exact, so storing twice changes nothing. */
function scaleFor(largest: number): number {
  const scale = Float32Array.of(largest / LARGEST);
  new Uint32Array(scale.buffer)[0] &= 0xffffff00;
  return scale[0];
}

function scalesOf(values: Float32Array, rows: number): Float32Array {
  const width = values.length / rows;
  return Float32Array.from({ length: rows }, (_, row) => {
    const inRow = values.subarray(row * width, (row + 1) * width);
    return scaleFor(inRow.reduce((largest, x) => Math.max(largest, Math.abs(x)), 0));
  });
}

function quantised(values: Float32Array, scales: Float32Array): Int8Array {
  const width = values.length / scales.length;
  const whole = new Int8Array(values.length);
  for (let i = 0; i < whole.length; i++) {
    whole[i] = Math.round(values[i] / scales[Math.floor(i / width)]);
  }
  return whole;
}

/** Multiplies each row of whole numbers by its scale, in place. */
function rescale(values: Float32Array, scales: Float32Array): void {
  const width = values.length / scales.length;
  scales.forEach((scale, row) => {
    for (let i = row * width, end = i + width; i < end; i++) values[i] *= scale;
  });
}
