/** The outputs of TensorFlow's ops, told before they run. An op that is not here cannot wait. */
import type { Attribute } from "./addon.ts";
import { BOOL, FLOAT, Value } from "./value.ts";

/** The shape of a library's scratch space, which is only passed on to its gradient. */
export const UNTOLD: number[] = [];

/** Nothing, where the inputs do not fit: the op then runs at once, and TensorFlow says why. */
type Rule = (inputs: Value[], attributes: readonly Attribute[]) => number[][] | undefined;

const setting = (attributes: readonly Attribute[], name: string): unknown =>
  attributes.find((attribute) => attribute.name === name)?.value;

const sizeOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

/** A rule for an op whose inputs from `first` to `last` are whole numbers, if JavaScript made them. */
function given(
  first: number,
  last: number,
  rule: (numbers: number[][], ...rest: Parameters<Rule>) => ReturnType<Rule>,
): Rule {
  return (inputs, attributes) => {
    const numbers: number[][] = [];
    for (let i = first; i <= last; i++) {
      const { data } = inputs.at(i)!;
      if (!data) return undefined;
      numbers.push(ArrayBuffer.isView(data) ? [...data] : data as number[]);
    }
    return rule(numbers, inputs, attributes);
  };
}

function joined(a: number[], b: number[]): number[] | undefined {
  if (a.length < b.length) return joined(b, a);
  let shape = a;
  for (let i = 0; i < b.length; i++) {
    const at = a.length - b.length + i;
    if (b[i] === 1 || b[i] === a[at]) continue;
    if (a[at] !== 1) return undefined;
    shape = shape.with(at, b[i]);
  }
  return shape;
}

const like: Rule = (inputs) => [inputs[0].shape];

const broadcast: Rule = (inputs) => {
  let shape: number[] | undefined = inputs[0].shape;
  for (let i = 1; shape && i < inputs.length; i++) shape = joined(shape, inputs[i].shape);
  return shape && [shape];
};

const product =
  (left: string, right: string): Rule => ([{ shape: a }, { shape: b }], attributes) => {
    const [rows, inner] = setting(attributes, left) ? [-1, -2] : [-2, -1];
    const [shared, columns] = setting(attributes, right) ? [-1, -2] : [-2, -1];
    const stack = a.length > 2 || b.length > 2 ? joined(a.slice(0, -2), b.slice(0, -2)) : [];
    return stack && a.at(inner) === b.at(shared)
      ? [[...stack, a.at(rows)!, b.at(columns)!]]
      : undefined;
  };

const reduction = given(1, 1, ([axes], [{ shape }], attributes) => {
  const reduced = (axis: number): boolean =>
    axes.includes(axis) || axes.includes(axis - shape.length);
  if (setting(attributes, "keep_dims")) return [shape.map((side, i) => reduced(i) ? 1 : side)];
  return [shape.filter((_, axis) => !reduced(axis))];
});

const ofShape = given(0, 0, ([shape]) => [shape]);

const each = (names: string, rule: Rule): [string, Rule][] =>
  names.split(" ").map((name) => [name, rule]);

const COMPARISONS = "Equal Greater GreaterEqual Less LessEqual LogicalAnd";

const RULES = new Map<string, Rule>([
  ...each("Abs BiasAdd Cast Erfc Exp Floor Log Neg OnesLike Relu ReluGrad Rsqrt Sigmoid", like),
  ...each("MaxPoolGrad SigmoidGrad Softmax Sqrt Square Tanh TanhGrad ZerosLike", like),
  ...each(`Add AddV2 Div Maximum Minimum Mul RealDiv SelectV2 Sub ${COMPARISONS}`, broadcast),
  ...each("ArgMax Max Mean Sum", reduction),
  ...each("Fill StatelessRandomUniform", ofShape),
  ...each("BatchMatMul BatchMatMulV2", product("adj_x", "adj_y")),
  ...each("ResourceApplyAdam ResourceScatterUpdate", () => []),
  ...Object.entries<Rule>({
    MatMul: product("transpose_a", "transpose_b"),
    MaxPool: ([{ shape }], attributes) => {
      const [window, strides] = ["ksize", "strides"].map((name) =>
        setting(attributes, name) as number[]
      );
      if (setting(attributes, "padding") !== "VALID") return undefined;
      return [shape.map((side, axis) => Math.floor((side - window[axis]) / strides[axis]) + 1)];
    },
    Select: ([, x]) => [x.shape],
    Reshape: given(1, 1, ([wanted], [{ shape }]) => {
      const open = wanted.indexOf(-1);
      const side = -sizeOf(shape) / sizeOf(wanted);
      if (open < 0) return side === -1 ? [wanted] : undefined;
      return Number.isInteger(side) ? [wanted.with(open, side)] : undefined;
    }),
    Transpose: given(1, 1, ([order], [{ shape }]) => [order.map((axis) => shape[axis])]),
    Slice: given(1, 2, ([, size]) => size.includes(-1) ? undefined : [size]),
    PadV2: given(1, 1, ([pads], [{ shape }]) => [
      shape.map((side, axis) => pads[2 * axis] + side + pads[2 * axis + 1]),
    ]),
    ConcatV2: given(-1, -1, ([[axis]], inputs) => {
      const side = inputs.slice(0, -1).reduce((total, { shape }) => total + shape.at(axis)!, 0);
      return [inputs[0].shape.with(axis, side)];
    }),
    SplitV: given(1, 2, ([sizes, [axis]], [{ shape }]) => sizes.map((n) => shape.with(axis, n))),
    Pack: (inputs, attributes) =>
      setting(attributes, "axis") ? undefined : [[inputs.length, ...inputs[0].shape]],
    Unpack: ([{ shape }], attributes) =>
      setting(attributes, "axis") ? undefined : new Array(shape[0]).fill(shape.slice(1)),
    GatherV2: given(
      2,
      2,
      ([[axis]], [x, index], attributes) =>
        axis || setting(attributes, "batch_dims")
          ? undefined
          : [[...index.shape, ...x.shape.slice(1)]],
    ),
    UnsortedSegmentSum: given(2, 2, ([[rows]], [x, index]) => [
      [rows, ...x.shape.slice(index.shape.length)],
    ]),
    OneHot: given(1, 1, ([[depth]], [index]) => [[...index.shape, depth]]),
    SparseSoftmaxCrossEntropyWithLogits: ([{ shape }]) => [[shape[0]], shape],
    FusedBatchNormV3: ([x, { shape }]) => [x.shape, shape, shape, UNTOLD, UNTOLD, UNTOLD],
    FusedBatchNormGradV3: ([dy, , { shape }]) => [dy.shape, shape, shape, UNTOLD, UNTOLD],
    BlockLSTMV2: ([, x, cell]) => new Array(7).fill([x.shape[0], ...cell.shape]),
    BlockLSTMGradV2: (inputs) => inputs.slice(1, 9).map(({ shape }) => shape),
    CudnnRNNV3: (
      [x, { shape }],
    ) => [x.shape.with(2, shape[0] * shape[2]), shape, shape, UNTOLD, UNTOLD],
    CudnnRNNBackpropV3: (inputs) => inputs.slice(0, 4).map(({ shape }) => shape),
    ReadVariableOp: ([{ contents }]) => contents && [contents],
    ResourceGather: ([{ contents }, index]) => contents && [[...index.shape, ...contents.slice(1)]],
  }),
]);

/** An output has the type of the first input, unless an attribute or this table says otherwise. */
const TYPE_ATTRIBUTES = ["DstT", "dtype", "output_type"];
const INT8 = 6;
const TYPES = new Map<string, (inputs: Value[], output: number) => number>([
  ...COMPARISONS.split(" ").map((name): [string, () => number] => [name, () => BOOL]),
  ...Object.entries<(inputs: Value[], output: number) => number>({
    Fill: (inputs) => inputs[1].type,
    Select: (inputs) => inputs[1].type,
    SelectV2: (inputs) => inputs[1].type,
    OneHot: (inputs) => inputs[2].type,
    BlockLSTMV2: () => FLOAT,
    BlockLSTMGradV2: () => FLOAT,
    CudnnRNNV3: (_, output) => output === 4 ? INT8 : FLOAT,
  }),
]);

export function outputsOf(
  name: string,
  attributes: readonly Attribute[],
  inputs: Value[],
  count: number,
): Value[] | undefined {
  const shapes = RULES.get(name)?.(inputs, attributes);
  if (shapes?.length !== count) return undefined;
  const stated = attributes.find(({ name }) => TYPE_ATTRIBUTES.includes(name))?.value as number;
  const typeOf = TYPES.get(name);
  return shapes.map((shape, i) =>
    new Value(shape, stated ?? typeOf?.(inputs, i) ?? inputs[0].type)
  );
}
