/** TensorFlow.js's WebAssembly library, and its memory as arrays that JavaScript can loop over. */
import { type BackendWasm, version_wasm } from "npm:@tensorflow/tfjs-backend-wasm@4.22.0";
import { ParselabError } from "../../support/errors.ts";
import { type Tensor, tf } from "../tfjs.ts";

// Its threads need a second binary and a page with special headers, so there is always one.
tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
if (!await tf.setBackend("wasm")) throw new ParselabError("the WebAssembly library did not load");

export const library = tf.backend() as BackendWasm;
export const version: string = version_wasm;

const { asm: exported } = library.wasm as unknown as { asm: WebAssembly.Exports };
export const memory = Object.values(exported).find((x) => x instanceof WebAssembly.Memory)!;

export function outOfMemory(): ParselabError {
  return new ParselabError(
    "this needs more memory than WebAssembly has; `parselab doctor` sets up native TensorFlow",
  );
}

interface Allocator {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
}

/** The library would take a failed allocation for address 0, and write over itself. */
function checkAllocations(wasm: Allocator): void {
  wasm._free(wasm._malloc(1)); // The first call replaces the function.
  const allocate = wasm._malloc;
  wasm._malloc = (bytes) => {
    // Growth past 4 GiB would wrap around, and seem to succeed.
    const address = wasm.HEAPU8.length + bytes < 2 ** 32 ? allocate(bytes) : 0;
    if (address === 0) throw outOfMemory();
    return address;
  };
}
checkAllocations(library.wasm as unknown as Allocator);

/** A tensor whose values are yet to be written. */
export function blank(shape: number[]): Tensor {
  return tf.engine().makeTensorFromTensorInfo(library.makeOutput(shape, "float32"));
}

/** A tensor's own memory. Making a tensor may move the heap, so take this after the last is made. */
export function floats(x: Tensor): Float32Array {
  return library.typedArrayFromHeap(x) as Float32Array;
}

/** The loops index raw memory, so each checks its shapes first. */
export function checkShape(x: Tensor, ...shape: number[]): void {
  if (tf.util.arraysEqual(x.shape, shape)) return;
  throw new Error(`the shapes do not fit together: expected [${shape}], found [${x.shape}]`);
}

export function checkIndices(index: ArrayLike<number>, limit: number): void {
  for (let i = 0; i < index.length; i++) {
    if (!(index[i] >= 0 && index[i] < limit)) throw new Error("an index is out of range");
  }
}
