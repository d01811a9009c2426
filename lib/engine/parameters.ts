/** A model's weights, held in TensorFlow's resource variables so that updates happen in place. */
import { sum } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import type { Weights } from "../support/safetensors.ts";
import { withoutGradient } from "./gradient.ts";
import { attr, FLOAT, op, ops } from "./raw.ts";
import { tf } from "./tf.ts";

const DTYPE = attr.type("dtype", FLOAT);
// TensorFlow's reserved name for a variable that is freed with its last handle.
const ANONYMOUS = attr.string("shared_name", "cd2c89b7-88b7-44c8-ad83-06c2a9158347");

export class Parameter {
  readonly handle: tf.Tensor;
  #value?: tf.Tensor;

  /** @param rate multiplies the learning rate; 0 freezes the parameter */
  constructor(readonly shape: number[], values: Float32Array, readonly rate: number) {
    // Every handle has the shape attribute "vector", so that TensorFlow caches one kernel for all.
    this.handle = tf.keep(op("VarHandleOp", [], DTYPE, attr.shape("shape", [-1]), ANONYMOUS));
    this.assign(values);
  }

  get trainable(): boolean {
    return this.rate > 0;
  }

  /** The current value, which stays valid until the next update. */
  get value(): tf.Tensor {
    return this.#value ??= tf.keep(op("ReadVariableOp", [this.handle], DTYPE));
  }

  /** Drops the cached value. While it lives, an update copies the variable. */
  release(): void {
    this.#value?.dispose();
    this.#value = undefined;
  }

  assign(values: Float32Array): void {
    this.release();
    tf.tidy(() => {
      // The addon may share the array's memory, which an update in place must not write to.
      const copy = op("DeepCopy", [tf.engine().makeTensor(values, this.shape, "float32")]);
      ops("AssignVariableOp", [this.handle, copy], 0, DTYPE);
    });
  }

  read(): Float32Array {
    // Not `tf.tidy`, which would search the array that it returns for tensors, number by number.
    return withoutGradient(() => op("ReadVariableOp", [this.handle], DTYPE).dataSync<"float32">());
  }

  dispose(): void {
    this.release();
    this.handle.dispose();
  }
}

/** Gives the starting value of each element. */
export type Initialiser = (random: Random, index: number) => number;

export const constant = (value: number): Initialiser => () => value;
export const normal = (deviation: number): Initialiser => (random) => random.normal() * deviation;
export const uniform = (bound: number): Initialiser => (random) =>
  (2 * random.uniform() - 1) * bound;

/** Where values come from: `weights` if it has them, else drawn from `seed` if there is one. */
export interface Origin {
  readonly seed?: number;
  readonly weights?: Weights;
}

/** A model's named parameters. */
export class Parameters {
  constructor(
    private readonly origin: Origin,
    private readonly prefix = "",
    readonly all: Map<string, Parameter> = new Map(),
    private readonly rate = 1,
  ) {}

  /** A view that puts `name.` before the names of the parameters added through it. */
  scope(name: string): Parameters {
    return new Parameters(this.origin, `${this.prefix}${name}.`, this.all, this.rate);
  }

  /** A view whose parameters learn at this share of the rate. */
  atRate(share: number): Parameters {
    return new Parameters(this.origin, this.prefix, this.all, this.rate * share);
  }

  add(name: string, shape: number[], initialiser: Initialiser, trainable = true): Parameter {
    name = this.prefix + name;
    if (this.all.has(name)) throw new Error(`two parameters are named ${name}`);
    let values: Float32Array;
    const { seed, weights = new Map() } = this.origin;
    if (seed !== undefined && !weights.has(name)) {
      const random = new Random(seed, name);
      values = new Float32Array(shape.reduce((a, b) => a * b, 1));
      for (let i = 0; i < values.length; i++) values[i] = initialiser(random, i);
    } else values = stored(weights, name, shape);
    const parameter = new Parameter(shape, values, trainable ? this.rate : 0);
    this.all.set(name, parameter);
    return parameter;
  }

  /** The number of weights in this scope, frozen ones included. */
  get size(): number {
    const own = this.all.entries().filter(([name]) => name.startsWith(this.prefix));
    return sum(own.map(([, { shape }]) => shape.reduce((a, b) => a * b, 1)));
  }

  /** Copies out the values of the parameters that `wanted` accepts. */
  snapshot(wanted: (parameter: Parameter) => boolean = () => true): Weights {
    const entries = [...this.all].filter(([, parameter]) => wanted(parameter));
    return new Map(entries.map(([name, p]) => [name, { shape: p.shape, values: p.read() }]));
  }

  /** Sets every trainable parameter. */
  restore(weights: Weights): void {
    for (const [name, p] of this.all) if (p.trainable) p.assign(stored(weights, name, p.shape));
  }

  dispose(): void {
    for (const parameter of this.all.values()) parameter.dispose();
    this.all.clear();
  }
}

function stored(weights: Weights, name: string, shape: number[]): Float32Array {
  const found = weights.get(name);
  if (found && `${found.shape}` === `${shape}`) return found.values;
  throw new ParselabError(`the stored weights have no ${name} of shape [${shape}]`);
}
