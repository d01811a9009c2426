/** Calls TensorFlow's own ops, which bypass the gradient tape. */
import { type Attribute, backend, binding, tf } from "./tf.ts";

type Tensor = tf.Tensor;

/** TensorFlow's numbers for its data types. */
export const FLOAT = 1, INT32 = 3, INT64 = 9;

function attribute<T extends Attribute["value"]>(
  kind: string,
): (name: string, value: T) => Attribute {
  const type = binding[`TF_ATTR_${kind}`];
  return (name, value) => ({ name, type, value });
}

export const attr = {
  bool: attribute<boolean>("BOOL"),
  int: attribute<number>("INT"),
  float: attribute<number>("FLOAT"),
  string: attribute<string>("STRING"),
  type: attribute<number>("TYPE"),
  shape: attribute<number[]>("SHAPE"),
};

/** An op with several outputs. TensorFlow infers type attributes from the inputs. */
export function ops(
  name: string,
  inputs: readonly Tensor[],
  outputs: number,
  ...attributes: Attribute[]
): Tensor[] {
  return backend.executeMultipleOutputs(name, attributes, inputs, outputs);
}

export function op(name: string, inputs: readonly Tensor[], ...attributes: Attribute[]): Tensor {
  return backend.executeMultipleOutputs(name, attributes, inputs, 1)[0];
}

/** A vector of indices. */
export function indices(values: ArrayLike<number>): Tensor {
  const array = values instanceof Int32Array ? values : Int32Array.from(values);
  return tf.engine().makeTensor(array, [array.length], "int32");
}

export function integer(value: number): Tensor {
  return tf.engine().makeTensor(Int32Array.of(value), [], "int32");
}

export function scalar(value: number): Tensor {
  return tf.engine().makeTensor(Float32Array.of(value), [], "float32");
}

/** The numbers 0, 1 and 2 as axis arguments, made once. */
export const AXIS: readonly Tensor[] = [0, 1, 2].map((axis) => tf.keep(integer(axis)));
// The addon makes a handle at first use; do that now, so that leak counts start level.
for (const axis of AXIS) op("Identity", [axis]).dispose();

const TRANSPOSE = { a: attr.bool("transpose_a", true), b: attr.bool("transpose_b", true) };
const ADJOINT = { a: attr.bool("adj_x", true), b: attr.bool("adj_y", true) };
export const KEEP_DIMS = attr.bool("keep_dims", true);

/** a·b for two matrices or two stacks of them, with one side transposed if named. */
export function product(a: Tensor, b: Tensor, transposed?: "a" | "b"): Tensor {
  const [name, flags] = a.rank === 2 ? ["MatMul", TRANSPOSE] : ["BatchMatMulV2", ADJOINT];
  return transposed ? op(name, [a, b], flags[transposed]) : op(name, [a, b]);
}

export const add = (a: Tensor, b: Tensor): Tensor => op("AddV2", [a, b]);
export const sub = (a: Tensor, b: Tensor): Tensor => op("Sub", [a, b]);
export const mul = (a: Tensor, b: Tensor): Tensor => op("Mul", [a, b]);
export const reshape = (x: Tensor, shape: number[]): Tensor => op("Reshape", [x, indices(shape)]);
export const rows = (x: Tensor, index: Tensor): Tensor => op("GatherV2", [x, index, AXIS[0]]);
export const rowMean = (x: Tensor): Tensor => op("Mean", [x, AXIS[1]], KEEP_DIMS);

function listOf(parts: readonly Tensor[]): Attribute[] {
  return [attr.int("N", parts.length), attr.type("T", FLOAT)];
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  if (parts.length === 1) return parts[0];
  return op("ConcatV2", [...parts, AXIS[axis]], ...listOf(parts), attr.type("Tidx", INT32));
}

/** The slices along the first axis. */
export function unstack(x: Tensor): Tensor[] {
  return ops("Unpack", [x], x.shape[0], attr.int("num", x.shape[0]));
}

export function stack(parts: readonly Tensor[]): Tensor {
  return op("Pack", parts, ...listOf(parts));
}
