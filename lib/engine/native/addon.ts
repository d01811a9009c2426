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
}

const kernels = Deno.env.get("PARSELAB_KERNELS") || "fused";
if (kernels !== "fused" && kernels !== "stock") {
  throw new ParselabError(`PARSELAB_KERNELS is "${kernels}"; it must be "fused" or "stock"`);
}
export const wantsFusedKernels: boolean = kernels === "fused" && requestedDevice() === "cpu";

function open(path: string): Addon {
  // TensorFlow reads these as it loads. A value that the user set stands.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "3";
  process.env.TF_ENABLE_ONEDNN_OPTS ??= "1";
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= "true";
  // The fused kernels bring their own threads, and leave TensorFlow only ops too small to share.
  if (wantsFusedKernels) process.env.TF_NUM_INTRAOP_THREADS ??= "1";
  const module = { exports: {} };
  try {
    process.dlopen(module, path);
  } catch (error) {
    throw new ParselabError(
      `native TensorFlow did not load (${messageOf(error)}). Delete the "environments" folder ` +
        "of the cache, and it will be built again. PARSELAB_BACKEND=wasm parses without it.",
    );
  }
  // A copy, whose methods `bench/dispatch.ts` can count.
  const names = Object.getOwnPropertyNames(module.exports);
  return Object.fromEntries(
    names.map((name) => [name, Reflect.get(module.exports, name)]),
  ) as Addon;
}

export const environment: Environment = await ensureEnvironment();
export const addon: Addon = open(environment.addon);
export const context: Deno.PointerValue = Deno.dlopen(environment.addon, {
  parselab_newest_context: { parameters: [], result: "pointer" },
}).symbols.parselab_newest_context();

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
