/** A model's weights. Importing this file starts a back end to hold them. */
import { sum } from "../support/arrays.ts";
import { ParselabError } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import type { Weights } from "../support/safetensors.ts";
import { backend, type RowStore, type Variable } from "./backend.ts";
import "./tf.ts";

export interface Parameter extends Variable {
  /** Multiplies the learning rate; 0 freezes the parameter. */
  readonly rate: number;
  readonly trainable: boolean;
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
    private readonly stores: RowStore[] = [],
  ) {}

  /** A view that puts `name.` before the names of the parameters added through it. */
  scope(name: string): Parameters {
    return new Parameters(this.origin, `${this.prefix}${name}.`, this.all, this.rate, this.stores);
  }

  /** A view whose parameters learn at this share of the rate. */
  atRate(share: number): Parameters {
    return new Parameters(this.origin, this.prefix, this.all, this.rate * share, this.stores);
  }

  add(name: string, shape: number[], initialiser: Initialiser, trainable = true): Parameter {
    name = this.prefix + name;
    if (this.all.has(name)) throw new Error(`two parameters are named ${name}`);
    let variable: Variable;
    const { seed, weights = new Map() } = this.origin;
    if (seed !== undefined && !weights.has(name)) {
      const random = new Random(seed, name);
      const values = new Float32Array(shape.reduce((a, b) => a * b, 1));
      for (let i = 0; i < values.length; i++) values[i] = initialiser(random, i);
      variable = backend.variable(shape, values);
    } else if (weights.get(name)?.rounded) {
      variable = backend.eightBits!.variable(shape, weights.get(name).values);
    } else variable = backend.variable(shape, stored(weights, name, shape));
    const rate = trainable ? this.rate : 0;
    const parameter = Object.assign(variable, { rate, trainable: rate > 0 });
    this.all.set(name, parameter);
    return parameter;
  }

  /** One that was added through this view. */
  get(name: string): Parameter | undefined {
    return this.all.get(this.prefix + name);
  }

  /** Room on the device for rows that follow from the weights, and are freed with them. */
  rowStore(rows: number, width: number): RowStore {
    this.stores.push(backend.rowStore(rows, width));
    return this.stores.at(-1)!;
  }

  /** The number of weights in this scope, frozen ones included. */
  get size(): number {
    const own = this.all.entries().filter(([name]) => name.startsWith(this.prefix));
    return sum(own.map(([, { shape }]) => shape.reduce((a, b) => a * b, 1)));
  }

  /** Copies out the values of the parameters that `wanted` accepts. */
  snapshot(wanted: (parameter: Parameter, name: string) => boolean = () => true): Weights {
    const entries = [...this.all].filter(([name, parameter]) => wanted(parameter, name));
    return new Map(entries.map(([name, p]) => [name, { shape: p.shape, values: p.read() }]));
  }

  /** Sets every trainable parameter. */
  restore(weights: Weights): void {
    for (const [name, p] of this.all) if (p.trainable) p.assign(stored(weights, name, p.shape));
  }

  dispose(): void {
    for (const parameter of this.all.values()) parameter.dispose();
    for (const store of this.stores.splice(0)) store.dispose();
    this.all.clear();
  }
}

function stored(weights: Weights, name: string, shape: number[]): Float32Array {
  const found = weights.get(name);
  if (found && `${found.shape}` === `${shape}`) return found.values;
  throw new ParselabError(`the stored weights have no ${name} of shape [${shape}]`);
}
