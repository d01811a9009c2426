/**
 * The back end of WebAssembly, which parses and does not train. Nothing that it imports needs Deno
 * or a file system, so it also runs in a web page.
 */
import { eachAlone } from "../attention.ts";
import {
  type Backend,
  type Maxima,
  type Pending,
  refuseTraining,
  type Variable,
} from "../backend.ts";
import { stepByStep } from "../projected_lstm.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { attend } from "./attention.ts";
import { library, outOfMemory, version } from "./heap.ts";
import "./kernels.ts";
import { biRecurrence } from "./lstm.ts";
import { allPairScores, bestLabels } from "./pairs.ts";
import { affine } from "./product.ts";
import { crossEntropy, gather, gelu, layerNorm, rowMaxima } from "./rows.ts";

/** Of 4 GiB, the weights take this at most, and batches the rest. */
const MOST_WEIGHT_BYTES = 1.5 * 2 ** 30;

/** A plain tensor. If native TensorFlow takes over, TensorFlow.js moves it there at its next use. */
class FixedVariable implements Variable {
  value: Tensor;

  constructor(readonly shape: number[], values: Float32Array) {
    if (tf.memory().numBytes + values.byteLength > MOST_WEIGHT_BYTES) throw outOfMemory();
    this.value = tf.keep(tf.engine().makeTensor(values, shape, "float32"));
  }

  get handle(): Tensor {
    return refuseTraining();
  }

  release(): void {}

  assign(values: Float32Array): void {
    this.value.dispose();
    this.value = tf.keep(tf.engine().makeTensor(values, this.shape, "float32"));
  }

  read(): Float32Array {
    return this.value.dataSync<"float32">();
  }

  dispose(): void {
    this.value.dispose();
  }
}

export const wasm: Backend = {
  name: "wasm",
  tfjsName: "wasm",
  about: { library: `TensorFlow.js ${version} for WebAssembly`, ops: "WebAssembly on one thread" },
  device: "cpu",
  room: 1,
  queues: false,
  trains: false,
  roundsToBfloat16: () => false,
  tensorCount: () => library.numDataIds(),
  variable: (shape, values) => new FixedVariable(shape, values),
  rowStore: refuseTraining,
  flush(): void {},
  applyAdam: refuseTraining,
  affine,
  sum: tf.add,
  product: tf.mul,
  relu: tf.relu,
  gelu,
  sigmoid: tf.sigmoid,
  gather,
  layerNorm,
  crossEntropy,
  dropoutMask: refuseTraining,
  rowMaxima(x): Pending<Maxima> {
    const maxima = rowMaxima(x);
    return () => maxima;
  },
  rivals: refuseTraining,
  attend,
  paddedTogether: eachAlone,
  biLstmLayer: (x, lengths, { W, U, b }, source) =>
    tf.tidy(() => biRecurrence(affine(x, W, b), lengths, U, source)),
  biRecurrence,
  projectedRecurrence: stepByStep,
  bestLabels,
  allPairScores,
};
