/** Weights in TensorFlow's resource variables, so that updates happen in place. */
import { range } from "../../support/arrays.ts";
import type { RowStore, Variable } from "../backend.ts";
import { withoutGradient } from "../gradient.ts";
import { indices, type Tensor, tf } from "../tfjs.ts";
import { library } from "./library.ts";
import { finish, flush, isLost } from "./queue.ts";
import { attr, op, ops, wide } from "./raw.ts";
import { FLOAT, ints } from "./value.ts";

const DTYPE = attr.type("dtype", FLOAT);
// TensorFlow's reserved name for a variable that is freed with its last handle.
const ANONYMOUS = attr.string("shared_name", "cd2c89b7-88b7-44c8-ad83-06c2a9158347");

/** A variable's current value, with the other forms of it that are kept until it changes. */
export type Current = Tensor & { forms?: Record<string, Tensor> };

function handleOf(shape: number[]): Tensor {
  // Every handle has the shape attribute "vector", so that TensorFlow caches one kernel for all.
  const handle = tf.keep(op("VarHandleOp", [], DTYPE, attr.shape("shape", [-1]), ANONYMOUS));
  library.valueOfInput(handle).contents = shape;
  return handle;
}

export class ResourceVariable implements Variable {
  readonly handle: Tensor;
  #value?: Current;

  constructor(readonly shape: number[], values: Float32Array) {
    this.handle = handleOf(shape);
    this.assign(values);
  }

  get value(): Tensor {
    if (this.#value && isLost(library.valueOfInput(this.#value))) this.release();
    if (!this.#value) {
      this.#value = tf.keep(op("ReadVariableOp", [this.handle], DTYPE));
      this.#value.forms = {};
    }
    return this.#value;
  }

  release(): void {
    if (!this.#value) return;
    for (const name in this.#value.forms) this.#value.forms[name].dispose();
    this.#value.forms = undefined;
    this.#value.dispose();
    this.#value = undefined;
  }

  assign(values: Float32Array): void {
    this.release();
    tf.tidy(() => {
      const given = tf.engine().makeTensor(values, this.shape, "float32");
      ops("AssignVariableOp", [this.handle, given], 0, DTYPE);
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

/** On a CPU, the rows that are never written take no memory. */
export function rowStore(rows: number, width: number): RowStore {
  const handle = handleOf([rows, width]);
  withoutGradient(() => {
    ops("AssignVariableOp", [handle, op("Empty", [ints([rows, width])], DTYPE)], 0, DTYPE);
  });
  return {
    write(first, x): void {
      const places = range(x.shape[0]).map((row) => first + row);
      finish(); // If x does not fit, nothing is written.
      withoutGradient(() => ops("ResourceScatterUpdate", [handle, wide(indices(places)), x], 0));
      flush();
    },
    read: (rows) => op("ResourceGather", [handle, wide(indices(rows))], DTYPE),
    dispose: () => handle.dispose(),
  };
}
