/** Moves weights from PyTorch's names and layout to ours. */
import { ParselabError } from "../../../support/errors.ts";
import { lazyWeight, type Weight, type Weights } from "../../../support/safetensors.ts";

/** Rows `from` to `to` of a matrix. */
export function rowsOf(matrix: Weight, from: number, to = matrix.shape[0]): Weight {
  const width = matrix.shape[1];
  return lazyWeight([to - from, width], () => matrix.values.subarray(from * width, to * width));
}

export function zeros(length: number): Weight {
  return { shape: [length], values: new Float32Array(length) };
}

export class Renaming {
  readonly ours: Weights = new Map();

  constructor(private readonly theirs: Weights, private readonly path: string) {}

  take(name: string): Weight {
    const weight = this.theirs.get(name);
    if (!weight) throw new ParselabError(`${this.path}: there is no weight called ${name}`);
    return weight;
  }

  set(name: string, weight: Weight): void {
    this.ours.set(name, weight);
  }

  norm(name: string, from: string): void {
    this.set(`${name}.gain`, this.take(`${from}.weight`));
    this.set(`${name}.bias`, this.take(`${from}.bias`));
  }

  /** A matrix and its bias. Several are joined side by side. */
  dense(name: string, ...from: string[]): void {
    this.matrix(name, ...from.map((part) => this.take(`${part}.weight`)));
    const bias = Float32Array.from(from.flatMap((part) => [...this.take(`${part}.bias`).values]));
    this.set(`${name}.bias`, { shape: [bias.length], values: bias });
  }

  matrix(name: string, ...parts: Weight[]): void {
    const [outputs, inputs] = parts[0].shape;
    const shape = [inputs, parts.length * outputs];
    this.set(`${name}.weight`, lazyWeight(shape, () => transposed(parts)));
  }
}

/** PyTorch's matrices are [output, input], and ours [input, output]. */
function transposed(parts: readonly Weight[]): Float32Array {
  const [outputs, inputs] = parts[0].shape;
  const width = parts.length * outputs;
  const all = new Float32Array(inputs * width);
  parts.forEach(({ values }, p) => {
    // Sixteen rows at a time stay in the cache.
    for (let block = 0; block < outputs; block += 16) {
      const end = Math.min(outputs, block + 16);
      for (let i = 0; i < inputs; i++) {
        for (let o = block; o < end; o++) all[i * width + p * outputs + o] = values[o * inputs + i];
      }
    }
  });
  return all;
}
