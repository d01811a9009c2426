/** The addon of tfjs-node-gpu. Importing this file sets up whatever is missing. */
import process from "node:process";
import { ensureEnvironment, type Environment, requestedDevice } from "../../setup/environment.ts";
import { messageOf, ParselabError } from "../../support/errors.ts";

export interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: number | boolean | string | number[];
}

export interface Output {
  readonly id: number;
  readonly shape: number[];
  readonly dtype: number;
}

interface Addon {
  readonly TF_Version: string;
  readonly [constant: `TF_ATTR_${string}`]: number;
  isUsingGpuDevice(): boolean;
  createTensor(shape: number[], type: number, data: unknown): number;
  deleteTensor(id: number): void;
  tensorDataSync(id: number): Float32Array | Int32Array;
  getNumOfTensors(): number;
  executeOp(
    name: string,
    attributes: readonly Attribute[],
    inputs: number[],
    outputs: number,
  ): Output[];
  /** Of `setup/addon.cc`. One function runs at a time, on a thread of its own. */
  startFunction(name: string, inputs: number[], outputs: number): void;
  joinFunction(outputs: number): Int32Array;
}

const kernels = Deno.env.get("PARSELAB_KERNELS") || "fused";
if (kernels !== "fused" && kernels !== "stock") {
  throw new ParselabError(`PARSELAB_KERNELS is "${kernels}"; it must be "fused" or "stock"`);
}
export const wantsFusedKernels: boolean = kernels === "fused" && requestedDevice() === "cpu";

const encoder = new TextEncoder();
export const cString = (text: string): BufferSource => encoder.encode(`${text}\0`);

/** CUDA's TensorFlow prints some lines as it loads, whatever its level. They show if the user sets one. */
const isQuiet = requestedDevice() === "cuda" && (process.env.TF_CPP_MIN_LOG_LEVEL ?? "3") === "3";

export function quietly(work: () => void): void {
  if (!isQuiet) return work();
  const libc = Deno.dlopen("libc.so.6", {
    creat: { parameters: ["buffer", "u32"], result: "i32" },
    dup: { parameters: ["i32"], result: "i32" },
    dup2: { parameters: ["i32", "i32"], result: "i32" },
    close: { parameters: ["i32"], result: "i32" },
  }).symbols;
  const [stderr, nowhere] = [libc.dup(2), libc.creat(cString("/dev/null"), 0)];
  libc.dup2(nowhere, 2);
  try {
    work();
  } finally {
    libc.dup2(stderr, 2);
    for (const file of [stderr, nowhere]) libc.close(file);
  }
}

function open(path: string): object {
  // TensorFlow reads these as it loads. A value that the user set stands.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  process.env.TF_ENABLE_ONEDNN_OPTS ??= "1";
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= "true";
  // The fused kernels bring their own threads, and leave TensorFlow only ops too small to share.
  if (wantsFusedKernels) process.env.TF_NUM_INTRAOP_THREADS ??= "1";
  const module = { exports: {} };
  try {
    quietly(() => process.dlopen(module, path));
  } catch (error) {
    throw new ParselabError(
      `native TensorFlow did not load (${messageOf(error)}). Delete the "environments" folder ` +
        "of the cache, and it will be built again. PARSELAB_BACKEND=wasm parses without it.",
    );
  }
  const names = Object.getOwnPropertyNames(module.exports);
  return Object.fromEntries(names.map((name) => [name, Reflect.get(module.exports, name)]));
}

export const environment: Environment = await ensureEnvironment();
const packaged = open(environment.addon);
const ours = Deno.dlopen(environment.addon, {
  parselab_backend: { parameters: [], result: "pointer" },
  parselab_context: { parameters: ["pointer"], result: "pointer" },
  parselab_start: { parameters: ["pointer", "buffer", "buffer", "i32", "i32"], result: "void" },
  parselab_join: { parameters: ["pointer", "buffer"], result: "pointer" },
  TF_GetCode: { parameters: ["pointer"], result: "i32" },
  TF_Message: { parameters: ["pointer"], result: "pointer" },
}).symbols;
const instance = ours.parselab_backend();
export const context: Deno.PointerValue = ours.parselab_context(instance);

/** Throws a failed TF_Status, in the words of the addon. */
export function checkStatus(status: Deno.PointerValue): void {
  const code = ours.TF_GetCode(status);
  if (code === 0) return;
  const message = Deno.UnsafePointerView.getCString(ours.TF_Message(status)!);
  throw new Error(`Invalid TF_Status: ${code}\nMessage: ${message}`);
}

/** Everything goes through this one object, so that `bench/counting.ts` can count it. */
export const addon = {
  ...packaged,
  startFunction(name, inputs, outputs): void {
    ours.parselab_start(instance, cString(name), new Int32Array(inputs), inputs.length, outputs);
  },
  joinFunction(outputs): Int32Array {
    const ids = new Int32Array(outputs);
    checkStatus(ours.parselab_join(instance, ids));
    return ids;
  },
} as Addon;

export const device: "cpu" | "cuda" = addon.isUsingGpuDevice() ? "cuda" : "cpu";
if (device !== requestedDevice()) {
  throw new ParselabError(
    "PARSELAB_DEVICE is cuda, but TensorFlow found no GPU. See that nvidia-smi lists one; " +
      "TF_CPP_MIN_LOG_LEVEL=0 has TensorFlow say which driver or library it lacks.",
  );
}

function attribute<T extends Attribute["value"]>(
  kind: string,
): (name: string, value: T) => Attribute {
  const type = addon[`TF_ATTR_${kind}`];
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
