/** Counts the time of each kind of op, and the arithmetic of the matrix products among them. */
import { tf } from "../lib/engine/tf.ts";
import { sum } from "../lib/support/arrays.ts";

export interface Profile {
  /** Multiplications and additions in matrix products. */
  readonly operations: number;
  /** Percentages of the time. What no op takes is JavaScript's: decoding, batching, the tape. */
  readonly shares: Record<string, number>;
}

const attention = ([qkv, lengths]: readonly tf.Tensor[]): number => {
  const sizes = [...lengths.dataSync()];
  return 4 * sum(sizes.map((n) => n * n)) * qkv.size / (3 * sum(sizes));
};

const KINDS = new Map<string, [kind: string, operations: (x: readonly tf.Tensor[]) => number]>([
  ["ParselabAffine", ["linear layers", ([x, W]) => 2 * x.shape[0] * W.size]],
  ["ParselabAffineGrad", ["linear layers", ([dy, , W]) => 4 * dy.shape[0] * W.size]],
  ["ParselabBiLstm", ["recurrence", (x) => 2 * x[3].size * x[1].size]],
  ["ParselabBiLstmTraining", ["recurrence", (x) => 2 * x[3].size * x[1].size]],
  ["ParselabBiLstmGrad", ["recurrence", (x) => 4 * x[2].shape[0] * x[1].size]],
  ["ParselabAttention", ["attention", attention]],
  ["ParselabAttentionGrad", ["attention", (x) => 2 * attention(x)]],
  ["ParselabBestLabels", ["charts", (x) => 2 * x[1].size * x[7].size]],
  ["ParselabPairScores", ["charts", (x) => 2 * x[4].size * x[6].size]],
  ["ParselabAdam", ["Adam", () => 0]],
]);

type Execute = (name: string, attributes: unknown, inputs: tf.Tensor[], outputs: number) => unknown;

export function profile(work: () => void): Profile {
  const methods = tf.backend() as unknown as Record<string, Execute>;
  const times = new Map<string, number>();
  const names = ["executeSingleOutput", "executeMultipleOutputs"];
  let operations = 0;
  for (const method of names) {
    const execute = methods[method].bind(methods);
    methods[method] = (name, attributes, inputs, outputs) => {
      const [kind, count] = KINDS.get(name.replace("Rounded", "")) ?? ["other ops", () => 0];
      const started = performance.now();
      const result = execute(name, attributes, inputs, outputs);
      times.set(kind, (times.get(kind) ?? 0) + performance.now() - started);
      operations += count(inputs);
      return result;
    };
  }
  const started = performance.now();
  work();
  const total = performance.now() - started;
  for (const method of names) delete methods[method];
  times.set("JavaScript", total - sum(times.values()));
  return {
    operations,
    shares: Object.fromEntries([...times].map(([k, t]) => [k, 100 * t / total])),
  };
}
