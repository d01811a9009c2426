/** TensorFlow.js with no back end started, for the back ends themselves. Models import `tf.ts`. */
import * as tf from "npm:@tensorflow/tfjs-core@4.22.0";

export { tf };
export type Tensor = tf.Tensor;

// Without this, TensorFlow.js advises installing the very back end that is being loaded.
tf.enableProdMode();

// It keeps what it knows of each tensor in a WeakMap, which is dear for the collector when a step
// makes thousands. This keeps it on the key. A program's own tensors may be older, and stay there.
type Known = { known?: unknown };
const { state } = tf.engine();
const older = state.tensorInfo;
state.tensorInfo = {
  get: (id: Known) => id.known ?? older.get(id),
  has: (id: Known) => id.known !== undefined || older.has(id),
  set: (id: Known, known: unknown) => Object.assign(id, { known }),
  delete: (id: Known) => older.delete(id) || Object.assign(id, { known: undefined }),
} as unknown as typeof older;

/** A vector of indices. */
export function indices(values: ArrayLike<number>): Tensor {
  const array = values instanceof Int32Array ? values : new Int32Array(values);
  return tf.engine().makeTensor(array, [array.length], "int32");
}

export function integer(value: number): Tensor {
  return tf.engine().makeTensor(Int32Array.of(value), [], "int32");
}

export function scalar(value: number): Tensor {
  return tf.engine().makeTensor(Float32Array.of(value), [], "float32");
}
