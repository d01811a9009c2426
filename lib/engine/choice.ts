/** Chooses the back end, and loads it. This file and `native/` are all of the engine that needs Deno. */
import { environmentFile, environmentName, requestedDevice } from "../setup/environment.ts";
import { notify, ParselabError, quote } from "../support/errors.ts";
import { exists, importOnDemand } from "../support/files.ts";
import { cachePath } from "../support/paths.ts";
import { backend, setBackend, type Variable } from "./backend.ts";

function forcedBackend(): "native" | "wasm" | undefined {
  const name = Deno.env.get("PARSELAB_BACKEND") || undefined;
  if (name === undefined || name === "native" || name === "wasm") return name;
  throw new ParselabError(`PARSELAB_BACKEND is ${quote(name)}; it must be "native" or "wasm"`);
}

/** Whoever asks for a GPU wants native TensorFlow, even if it must first be installed. */
function defaultBackend(): "native" | "wasm" {
  const isSetUp = exists(cachePath("environments", environmentName(environmentFile()), "ready"));
  return isSetUp || requestedDevice() === "cuda" ? "native" : "wasm";
}

async function loadNative(): Promise<void> {
  const { wantsFusedKernels } = await import("./native/addon.ts");
  if (wantsFusedKernels) setBackend((await import("./native/fused.ts")).fused);
  else setBackend((await import("./native/stock.ts")).stock);
}

async function loadWasm(): Promise<void> {
  const { wasm } = await import("./wasm/backend.ts");
  let told = forcedBackend() === "wasm";
  // The advice waits for a model's first weights: a program that trains has left by then.
  const variable = (shape: number[], values: Float32Array): Variable => {
    if (!told) notify("Parsing with WebAssembly. `parselab doctor` sets up a faster back end.");
    told = true;
    return wasm.variable(shape, values);
  };
  setBackend({ ...wasm, variable });
}

let lastLoad: Promise<unknown> = Promise.resolve();

/** One load at a time, so that a slow first choice cannot land after a later one. */
function inTurn(load: () => Promise<void>): Promise<void> {
  const done = lastLoad.then(load);
  lastLoad = done.catch(() => {});
  return done;
}

/** Unless there is a back end already: the native one where it is set up, and else WebAssembly. */
export function startBackend(): Promise<void> {
  return inTurn(async () => {
    // `tf.ts` awaits this as it loads. Deno 2.8.0 can panic if that settles while its importers load.
    await new Promise((resolve) => setTimeout(resolve));
    if (backend) return;
    const choice = forcedBackend() ?? defaultBackend();
    await (choice === "native" ? loadNative() : loadWasm());
  });
}

/**
 * Makes native TensorFlow the back end, and sets it up if need be, as training must. Parsers that
 * are already open go on working, natively. PARSELAB_BACKEND=wasm overrules it.
 */
export async function useNative(): Promise<void> {
  if (forcedBackend() !== "wasm") return await inTurn(loadNative);
  await startBackend();
  // Users' own layers may call methods such as `x.add(y)`, which the native library brings along.
  await importOnDemand("npm:@tensorflow/tfjs@4.22.0");
}
