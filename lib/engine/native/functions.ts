/** Turns the programs that recur into TensorFlow functions, through TensorFlow's C API. */
import { tf } from "../tfjs.ts";
import { addon, type Attribute, checkStatus, context, cString, environment } from "./addon.ts";
import type { Call, Program } from "./program.ts";

/** Making a function costs what about ten runs of it save, so a list must first show that it recurs. */
export const RUNS_BEFORE_COMPILING = 5;
/** Past this, the program that ran longest ago is forgotten. A function takes a few megabytes. */
const MOST_PROGRAMS = 400;
/** A function's own cost is that of about this many ops. */
const LEAST_CALLS = 8;

const P = "pointer";
const B = "buffer";
const signature = <const T extends Deno.NativeType[], const R extends Deno.NativeResultType>(
  result: R,
  ...parameters: T
): { parameters: T; result: R } => ({ parameters, result });

const api = Deno.dlopen(environment.addon, {
  TF_NewStatus: signature(P),
  TF_NewGraph: signature(P),
  TF_DeleteGraph: signature("void", P),
  TF_NewOperation: signature(P, P, B, B),
  TF_AddInput: signature("void", P, { struct: [P, "i32"] }),
  TF_AddInputList: signature("void", P, B, "i32"),
  TF_AddControlInput: signature("void", P, P),
  TF_SetAttrBool: signature("void", P, B, "u8"),
  TF_SetAttrInt: signature("void", P, B, "i64"),
  TF_SetAttrIntList: signature("void", P, B, B, "i32"),
  TF_SetAttrFloat: signature("void", P, B, "f32"),
  TF_SetAttrString: signature("void", P, B, B, "usize"),
  TF_SetAttrType: signature("void", P, B, "i32"),
  TF_FinishOperation: signature(P, P, P),
  // deno-fmt-ignore
  TF_GraphToFunctionWithControlOutputs:
    signature(P, P, B, "u8", "i32", P, "i32", B, "i32", B, P, "i32", B, P, P, P, P),
  TF_DeleteFunction: signature("void", P),
  TFE_ContextAddFunction: signature("void", P, P, P),
  TFE_ContextRemoveFunction: signature("void", P, B, P),
}).symbols;

const status = api.TF_NewStatus();

function checked<T>(result: T): T {
  checkStatus(status);
  return result;
}

/** A TF_Output: an operation's address, and the number of one of its outputs. */
type Source = [operation: bigint, output: bigint];
const sources = (list: readonly Source[]): BufferSource => BigUint64Array.from(list.flat());

function setAttribute(description: Deno.PointerValue, { name, type, value }: Attribute): void {
  const key = cString(name);
  if (typeof value === "string") {
    api.TF_SetAttrString(description, key, cString(value), BigInt(value.length));
  } else if (Array.isArray(value)) {
    api.TF_SetAttrIntList(description, key, BigInt64Array.from(value, BigInt), value.length);
  } else if (type === addon.TF_ATTR_BOOL) api.TF_SetAttrBool(description, key, Number(value));
  else if (type === addon.TF_ATTR_TYPE) api.TF_SetAttrType(description, key, Number(value));
  else if (type === addon.TF_ATTR_FLOAT) api.TF_SetAttrFloat(description, key, Number(value));
  else api.TF_SetAttrInt(description, key, BigInt(value));
}

/** TensorFlow calls N the length of an op's list of inputs. In those that wait, it comes first. */
function listLength({ attributes }: Call): number {
  return attributes.find(({ name }) => name === "N")?.value as number ?? 0;
}

function define(name: string, { calls, inputs, outputs }: Program): void {
  const graph = api.TF_NewGraph();
  try {
    const made: Source[] = [];
    for (const { place, type } of inputs) {
      const description = api.TF_NewOperation(
        graph,
        cString("Placeholder"),
        cString(`input${place}`),
      );
      api.TF_SetAttrType(description, cString("dtype"), type);
      const operation = checked(api.TF_FinishOperation(description, status));
      made[place] = [Deno.UnsafePointer.value(operation), 0n];
    }
    let last: Deno.PointerValue = null;
    for (const [i, call] of calls.entries()) {
      const description = api.TF_NewOperation(graph, cString(call.name), cString(`call${i}`));
      const given = call.inputs.map(({ place }) => made[place]);
      const list = given.splice(0, listLength(call));
      if (list.length > 0) api.TF_AddInputList(description, sources(list), list.length);
      for (const source of given) api.TF_AddInput(description, sources([source]));
      // In the order of the calls, a variable is read before its update, and no more memory is held.
      if (last) api.TF_AddControlInput(description, last);
      for (const attribute of call.attributes) setAttribute(description, attribute);
      last = checked(api.TF_FinishOperation(description, status));
      const address = Deno.UnsafePointer.value(last);
      for (const [k, { place }] of call.outputs.entries()) made[place] = [address, BigInt(k)];
    }
    const [from, to] = [inputs, outputs].map((values) => sources(values.map((x) => made[x.place])));
    const ending = BigUint64Array.of(Deno.UnsafePointer.value(last));
    // deno-fmt-ignore
    const definition = checked(api.TF_GraphToFunctionWithControlOutputs(
      graph, cString(name), 0, -1, null, inputs.length, from, outputs.length, to, null,
      1, ending, null, null, null, status,
    ));
    api.TFE_ContextAddFunction(context, definition, status);
    checked(api.TF_DeleteFunction(definition));
  } finally {
    api.TF_DeleteGraph(graph);
  }
}

/** The programs that have run, the latest last. */
const seen: { code: readonly number[]; runs: number; name?: string }[] = [];
let defined = 0;

function forgetOldest(): void {
  const { name } = seen.shift()!;
  if (name) checked(api.TFE_ContextRemoveFunction(context, cString(name), status));
}

/** The name of a program's function, once it has run often enough to have one. */
export function functionFor(program: Program): string | undefined {
  const calls = program.calls.length;
  if (calls < LEAST_CALLS) return undefined;
  const { code } = program;
  const at = seen.findLastIndex((other) =>
    tf.util.arraysEqual(other.code as number[], code as number[])
  );
  const entry = at < 0 ? { code, runs: 0 } : seen.splice(at, 1)[0];
  if (seen.length >= MOST_PROGRAMS) forgetOldest();
  seen.push(entry);
  entry.runs++;
  if (entry.runs > RUNS_BEFORE_COMPILING && !entry.name) {
    defined++;
    // The name holds its size, for `bench/dispatch.ts` and TensorFlow's own profiler.
    const name = `parselab_${defined}_of_${calls}`;
    define(name, program);
    entry.name = name;
  }
  return entry.name;
}
