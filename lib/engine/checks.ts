/** Each op beside its plain equation in double precision, for `doctor` and the tests. */
import { argMax, range, sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";
import { Adam } from "./adam.ts";
import { attend, eachAlone, longestOf } from "./attention.ts";
import { backend, withStockOps } from "./backend.ts";
import { valueAndGradients } from "./gradient.ts";
import { biLstmLayer, biRecurrence } from "./lstm.ts";
import { rivals } from "./margins.ts";
import * as ops from "./ops.ts";
import { allPairScores, bestLabels, bilinear, pairScores, spanScores } from "./pairs.ts";
import { normal, Parameters } from "./parameters.ts";
import * as plain from "./plain.ts";
import { projectedRecurrence } from "./projected_lstm.ts";
import { tf } from "./tf.ts";

type Tensor = tf.Tensor;

export interface Check {
  readonly name: string;
  /** The largest relative error of the op, and of its gradient against finite differences. */
  error(): number;
  /** Whether only training uses the op. */
  readonly training?: boolean;
}

export const TOLERANCE = 1e-3;

/** The library that is checked, and what computes the ops. */
export function describeBackend(): { library: string; ops: string; trains: boolean } {
  return { ...backend.about, trains: backend.trains };
}

/** A check's error on the back end, and on the stock ops too if those are not the same; by name. */
export function errorsOf({ error }: Check): Record<string, number> {
  const errors = { [backend.name]: error() };
  if (backend.stock) errors[backend.stock.name] = withStockOps(error);
  return errors;
}

function distance(found: ArrayLike<number>, expected: readonly number[]): number {
  if (found.length !== expected.length) return Infinity;
  return expected.reduce(
    (most, x, i) => Math.max(most, Math.abs(found[i] - x) / (1 + Math.abs(x))),
    0,
  );
}

/** The elements of each input whose gradient is checked. */
const PROBES = 12;

/** `equation` sees a vector as a matrix of one row. An op that returns numbers has no gradient. */
export function compare(
  name: string,
  shapes: number[][],
  op: (...inputs: Tensor[]) => Tensor | ArrayLike<number>,
  equation: (...inputs: plain.Matrix[]) => plain.Matrix,
): Check {
  const error = (): number => {
    const random = new Random(name);
    const draw = (): number => Math.fround(random.normal() / 2);
    const matrices = shapes.map((shape) =>
      range(shape.length > 1 ? shape[0] : 1).map(() => range(shape.at(-1)!).map(draw))
    );
    const inputs = matrices.map((matrix, i) => tf.tensor(matrix.flat(), shapes[i]));
    const expected = equation(...matrices).flat();
    const result = op(...inputs);
    if (!(result instanceof tf.Tensor)) return distance(result, expected);
    if (!backend.trains) return distance(result.dataSync(), expected);
    const weights = expected.map(draw);
    const { gradients } = valueAndGradients(
      () => tf.sum(tf.mul(op(...inputs) as Tensor, tf.tensor(weights, result.shape))),
      inputs,
    );
    const slopes = matrices.map((matrix, i) => {
      const found = gradients[i]!.dataSync();
      const columns = matrix[0].length;
      const probes = random.shuffled(range(found.length)).slice(0, PROBES);
      return distance(
        probes.map((k) => found[k]),
        probes.map((k) => {
          const row = matrix[Math.floor(k / columns)];
          const x = row[k % columns];
          const [above, below] = [x + 1e-6, x - 1e-6].map((moved) => {
            row[k % columns] = moved;
            return plain.dot(equation(...matrices).flat(), weights);
          });
          row[k % columns] = x;
          return (above - below) / 2e-6;
        }),
      );
    });
    return Math.max(distance(result.dataSync(), expected), ...slopes);
  };
  return { name, error: () => tf.tidy(error) };
}

function adamError(): number {
  const settings = { beta1: 0.9, beta2: 0.98, epsilon: 1e-9 };
  const parameters = new Parameters({ seed: 1 });
  const x = parameters.add("x", [3, 2], normal(1));
  const adam = new Adam(parameters, settings);
  const expected = [...x.read()].map((value) => {
    for (let step = 1, m = 0, v = 0; step <= 4; step++) {
      m = 0.9 * m + 0.1 * 2 * value;
      v = 0.98 * v + 0.02 * (2 * value) ** 2;
      value -= 0.1 * (m / (1 - 0.9 ** step)) / (Math.sqrt(v / (1 - 0.98 ** step)) + 1e-9);
    }
    return value;
  });
  for (let step = 1; step <= 4; step++) {
    adam.accumulate(() => tf.sum(tf.square(x.value)));
    adam.update(step, 0.1);
  }
  const error = distance(x.read(), expected);
  adam.dispose();
  parameters.dispose();
  return error;
}

/** Small integers survive rounding, so with them `withBfloat16` must change nothing. */
export function bfloat16Error(rows: number, inner: number, columns: number): number {
  const random = new Random("bfloat16");
  return tf.tidy(() => {
    const [x, W, b, dy] = [[rows, inner], [inner, columns], [columns], [rows, columns]].map((
      shape,
    ) => tf.tensor(range(shape.reduce((a, b) => a * b)).map(() => random.below(9) - 4), shape));
    const results = (): number[] => {
      const loss = (): Tensor => tf.sum(tf.mul(ops.affine(x, W, b), dy));
      const { value, gradients } = valueAndGradients(loss, [x, W, b]);
      return [value, ...gradients.flatMap((gradient) => [...gradient!.dataSync()])];
    };
    return distance(ops.withBfloat16(results), results());
  });
}

function dropoutError(): number {
  const draw = (seed: number): number[] =>
    tf.tidy(() => [...ops.dropoutMask([400, 500], 0.2, new Random(seed)).dataSync()]);
  const [mask, same, other] = [1, 1, 2].map(draw);
  // Shares are held to five standard deviations: 0.8 are kept, and 0.64 by two independent masks.
  const strays = (flags: boolean[], p: number): boolean =>
    Math.abs(flags.filter(Boolean).length / flags.length - p) >
      5 * Math.sqrt(p * (1 - p) / flags.length);
  const biased = strays(mask.map(Boolean), 0.8) ||
    strays(mask.map((x, i) => x * other[i] > 0), 0.64) ||
    strays(mask.map((x, i) => x * mask.at(i - 1)! > 0), 0.64);
  return biased ? Infinity : distance(same, mask.map((x) => x === 0 ? 0 : 1.25));
}

const lengths = [3, 1, 19, 4];
const rows = sum(lengths);
const picks = [2, 0, 2, 4, 1, 2];
const others = [0, 1, 1, 3, 4, 2];
const [from, to] = [picks, others].map((index) => Int32Array.from(index));
const attention = { lengths, heads: 2, divisor: 1.5 };
/** One mask, as it lies where these groups of sentences are padded together. */
const maskFor = (groups: number[][]): number[] =>
  groups.flatMap((group) => {
    const places = range(longestOf(group, lengths));
    const head = (s: number, h: number): number[] =>
      places.flatMap((i) => places.map((j) => (s + h + 2 * i + j) % 3 === 0 ? 0 : 1.5));
    return group.flatMap((s) => range(attention.heads).flatMap((h) => head(s, h)));
  });
const mask = maskFor(eachAlone(lengths));
const source = range(rows).map((i) => i * 7 % 5);
const lstmShapes = [[4, 40], [10, 20], [40]];
const spanShapes = [[5, 18], [18], [18], [18], [18, 7], [7]];
const pairShapes = [[5, 6], [5, 6], [5, 18], [5, 18], [6, 18], [18, 1]];
const spanMlp = (...[x, b1, gain, bias, W2, b2]: Tensor[]) => ({ x, b1, gain, bias, W2, b2 });
const pairMlp = (...[head, dependent, ofHead, ofDependent, W, output]: Tensor[]) => (
  { head, dependent, ofHead, ofDependent, W, output }
);

const spanMlpCheck = compare(
  "span MLP",
  spanShapes,
  (...t) => spanScores(spanMlp(...t), from, to),
  (...m) => plain.spanScores(m, picks, others),
);

export const CHECKS: readonly Check[] = [
  compare("affine", [[13, 9], [9, 70], [70]], ops.affine, plain.affine),
  { name: "affine in bfloat16", error: () => bfloat16Error(13, 35, 70), training: true },
  compare("add", [[3, 5], [3, 5]], ops.add, (a, b) => plain.combine(a, b, (x, y) => x + y)),
  compare(
    "scale",
    [[2, 3]],
    (x) => ops.scale(x, tf.tensor(picks, [2, 3])),
    (x) => plain.combine(x, [picks.slice(0, 3), picks.slice(3)], (a, b) => a * b),
  ),
  compare("ReLU", [[4, 9]], ops.relu, plain.relu),
  compare(
    "GELU",
    [[4, 9]],
    (x) => ops.gelu(tf.mul(x, 4)),
    (x) => x.map((row) => row.map((v) => plain.gelu(4 * v))),
  ),
  compare("sigmoid", [[4, 9]], ops.sigmoid, (x) => x.map((row) => row.map(plain.sigmoid))),
  compare(
    "gather",
    [[5, 3]],
    (x) => ops.gather(x, ops.indices(picks)),
    (x) => picks.map((i) => x[i]),
  ),
  compare(
    "layer norm",
    [[4, 21], [21], [21]],
    (x, gain, bias) => ops.layerNorm(x, gain, bias),
    plain.layerNorm,
  ),
  compare(
    "cross-entropy",
    [[6, 5]],
    (x) => ops.crossEntropy(x, picks),
    (x) => [[-sum(x.map((row, i) => Math.log(plain.softmax(row)[picks[i]])))]],
  ),
  compare(
    "weighted sum",
    [[2, 3]],
    (x) => ops.weightedSum(x, Float32Array.from(picks), 2),
    (x) => [[plain.dot(x.flat(), picks) + 2]],
  ),
  {
    ...compare("rivals", [[6, 5]], (x) => {
      const { own, values, columns } = rivals(x, picks)();
      return picks.flatMap((_, i) => [own[i], values[i], columns[i]]);
    }, (x) =>
      x.map((row, i) => {
        const rival = argMax(row, (l) => l !== picks[i]);
        return [row[picks[i]], row[rival], rival];
      })),
    training: true,
  },
  compare(
    "attention",
    [[2 * rows, 18]],
    (x) => attend(x, attention),
    (x) => plain.attend(x, attention),
  ),
  compare(
    "attention with dropout",
    [[2 * rows, 18]],
    (x) => attend(x, attention, tf.tensor(maskFor(backend.paddedTogether(lengths)))),
    (x) => plain.attend(x, attention, mask),
  ),
  compare(
    "local attention",
    [[2 * rows, 18]],
    (x) => attend(x, { ...attention, reach: 1 }),
    (x) => plain.attend(x, { ...attention, reach: 1 }),
  ),
  compare(
    "BiLSTM",
    [[rows, 4], ...lstmShapes],
    (x, W, U, b) => biLstmLayer(x, lengths, { W, U, b }),
    (x, ...w) => plain.biLstm(x, lengths, w),
  ),
  compare(
    "BiLSTM over a table",
    [[5, 4], ...lstmShapes],
    (x, W, U, b) => biLstmLayer(x, lengths, { W, U, b }, source),
    (x, ...w) => plain.biLstm(source.map((i) => x[i]), lengths, w),
  ),
  compare(
    "BiLSTM from its gates",
    [[rows, 4], ...lstmShapes],
    (x, W, U, b) => biRecurrence(ops.affine(x, W, b), lengths, U),
    (x, ...w) => plain.biLstm(x, lengths, w),
  ),
  ...[false, true].map((backward) => {
    // Bounds that some cells and states reach.
    const settings = { backward, cellClip: 0.4, clip: 0.15 };
    return compare(
      `projected LSTM, ${backward ? "backward" : "forward"}`,
      [[rows, 24], [3, 24], [6, 3]],
      (given, U, P) => projectedRecurrence(given, lengths, { U, P, ...settings }),
      (...m) => plain.projectedLstm(m, lengths, settings),
    );
  }),
  spanMlpCheck,
  compare("span chart", spanShapes, (...t) => {
    const { values, columns } = bestLabels(spanMlp(...t), from, to)();
    return picks.flatMap((_, i) => [values[i], columns[i]]);
  }, (...m) => plain.spanScores(m, picks, others).map((row) => [Math.max(...row), argMax(row)])),
  compare(
    "pair MLP",
    pairShapes,
    (...t) => pairScores(pairMlp(...t), from, to),
    (...m) => plain.pairScores(m, picks, others),
  ),
  compare(
    "arc chart",
    pairShapes,
    (...t) => allPairScores(pairMlp(...t), from, to),
    (...m) => plain.pairScores(m, picks, others),
  ),
  compare(
    "bilinear form",
    [[7, 19], [7, 19], [19, 5 * 19], [5 * 19]],
    bilinear,
    (x, y, W, b) =>
      plain.affine(x, W, b).map((row, i) =>
        range(5).map((c) => plain.dot(row.slice(19 * c, 19 * (c + 1)), y[i]))
      ),
  ),
  {
    name: "ops as one function",
    // The stock ops become one after a few runs.
    error: () => Math.max(...range(7).map(spanMlpCheck.error)),
  },
  { name: "Adam", error: adamError, training: true },
  { name: "dropout", error: dropoutError, training: true },
];

/** The checks of the ops that the back end has. */
export function applicableChecks(): Check[] {
  return CHECKS.filter(({ training }) => backend.trains || !training);
}
