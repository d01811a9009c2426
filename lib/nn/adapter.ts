/** Low-rank adapters (Hu et al. 2022): a frozen matrix W learns to act as W + A·B. */
import { withoutGradient } from "../engine/gradient.ts";
import { add, affine, fixedAffine } from "../engine/ops.ts";
import { constant, type Initialiser, type Parameters, uniform } from "../engine/parameters.ts";
import { tf } from "../engine/tf.ts";
import { ParselabError } from "../support/errors.ts";
import { lazyWeight, type Weights } from "../support/safetensors.ts";
import { type Layer, linear } from "./layers.ts";

/** Makes one of a transformer layer's linear maps. */
export type Dense = (name: string, input: number, output: number, bias?: boolean) => Layer;

const DOWN = "adapter.down";
const UP = "adapter.up";

export function isAdapter(name: string): boolean {
  return name.endsWith(DOWN) || name.endsWith(UP);
}

export function hasAdapter(dense: Parameters): boolean {
  return dense.get(DOWN) !== undefined;
}

export function plainDense(parameters: Parameters, initialiser: Initialiser): Dense {
  return (name, input, output, bias = true) =>
    linear(parameters.scope(name), input, output, { bias, initialiser });
}

/** x·W + b + (x·A)·B, with A: [input, rank] and B: [rank, output]. B starts at zero. */
export function adaptedDense(
  parameters: Parameters,
  initialiser: Initialiser,
  rank: number,
): Dense {
  return (name, input, output, bias = true) => {
    const own = parameters.scope(name);
    const frozen = own.atRate(0);
    const W = frozen.add("weight", [input, output], initialiser);
    const b = bias ? frozen.add("bias", [output], constant(0)) : undefined;
    const A = own.add(DOWN, [input, rank], uniform(input ** -0.5));
    const B = own.add(UP, [rank, output], constant(0));
    return (x) => add(fixedAffine(x, W.value, b?.value), affine(affine(x, A.value), B.value));
  };
}

/** The weights of the same function with no adapters: each A·B is added to its W. */
export function mergeAdapters(weights: Weights): Weights {
  const merged: Weights = new Map(weights.entries().filter(([name]) => !isAdapter(name)));
  const tensor = (name: string): tf.Tensor => {
    const { shape, values } = weights.get(name)!;
    return tf.tensor(values, shape);
  };
  for (const name of weights.keys().filter((name) => name.endsWith(DOWN))) {
    const scope = name.slice(0, -DOWN.length);
    const matrix = `${scope}weight`;
    const [W, A, B] = [matrix, name, scope + UP].map((name) => weights.get(name)?.shape);
    if (!W || !B || `${[A![0], B[1]]}` !== `${W}` || A![1] !== B[0]) {
      throw new ParselabError(`the stored ${name} does not fit its matrix`);
    }
    const sum = (): Float32Array =>
      withoutGradient(() =>
        add(tensor(matrix), affine(tensor(scope + DOWN), tensor(scope + UP))).dataSync<"float32">()
      );
    merged.set(matrix, lazyWeight(weights.get(matrix)!.shape, sum));
  }
  return merged;
}
