/** In a page, in place of `engine/choice.ts`: there is only WebAssembly, and the bundle carries it. */
import { setWasmPaths } from "npm:@tensorflow/tfjs-backend-wasm@4.22.0";
import { setBackend } from "../../engine/backend.ts";

/** The library's binary in base64, which `site/bundle.ts` puts before the code. */
declare const PARSELAB_WASM: string;

export async function startBackend(): Promise<void> {
  const binary = `data:application/octet-stream;base64,${PARSELAB_WASM}`;
  // It wants a path for each of its builds. Every current browser takes the one with SIMD.
  setWasmPaths({
    "tfjs-backend-wasm.wasm": binary,
    "tfjs-backend-wasm-simd.wasm": binary,
    "tfjs-backend-wasm-threaded-simd.wasm": binary,
  });
  setBackend((await import("../../engine/wasm/backend.ts")).wasm);
}
