/** Weights in TensorFlow's resource variables, so that updates happen in place. */
import type { Variable } from "../backend.ts";
import { withoutGradient } from "../gradient.ts";
import { type Tensor, tf } from "../tfjs.ts";
import { attr, FLOAT, op, ops } from "./raw.ts";

const DTYPE = attr.type("dtype", FLOAT);
// TensorFlow's reserved name for a variable that is freed with its last handle.
const ANONYMOUS = attr.string("shared_name", "cd2c89b7-88b7-44c8-ad83-06c2a9158347");

/** For each variable's current value, the other forms of it that are kept until it changes. */
export const keptForms: WeakMap<Tensor, Map<string, Tensor>> = new WeakMap();

export class ResourceVariable implements Variable {
  readonly handle: Tensor;
  #value?: Tensor;

  constructor(readonly shape: number[], values: Float32Array) {
    // Every handle has the shape attribute "vector", so that TensorFlow caches one kernel for all.
    this.handle = tf.keep(op("VarHandleOp", [], DTYPE, attr.shape("shape", [-1]), ANONYMOUS));
    this.assign(values);
  }

  get value(): Tensor {
    if (!this.#value) {
      this.#value = tf.keep(op("ReadVariableOp", [this.handle], DTYPE));
      keptForms.set(this.#value, new Map());
    }
    return this.#value;
  }

  release(): void {
    if (!this.#value) return;
    for (const form of keptForms.get(this.#value)!.values()) form.dispose();
    keptForms.delete(this.#value);
    this.#value.dispose();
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
