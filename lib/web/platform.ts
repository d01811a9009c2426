/** What the bundle has in place of the three modules that need Deno or Node. */
import { sha256 } from "npm:@noble/hashes@2.5.1/sha2.js";
import { bytesToHex, utf8ToBytes } from "npm:@noble/hashes@2.5.1/utils.js";
import { setWasmPaths } from "npm:@tensorflow/tfjs-backend-wasm@4.22.0";
import { setBackend } from "../engine/backend.ts";
import { tf } from "../engine/tfjs.ts";

/** What `site/bundle.ts` puts before the code. */
declare const CARRIED: {
  /** TensorFlow.js's binary, in base64. */
  wasm: string;
  font: string;
  /** The font's characters, by their width in ems. */
  widths: [number, string][];
};

/** For `engine/choice.ts`: there is only WebAssembly. */
export async function startBackend(): Promise<void> {
  // TensorFlow.js knows pages and Node, and its build for pages finds neither in Node.
  tf.env().setPlatform("standard", {
    fetch: (path, options) => fetch(path, options),
    now: () => performance.now(),
    encode: (text) => new TextEncoder().encode(text),
    decode: (bytes, encoding) => new TextDecoder(encoding).decode(bytes),
    isTypedArray: (value): value is Float32Array => ArrayBuffer.isView(value),
  });
  const binary = `data:application/octet-stream;base64,${CARRIED.wasm}`;
  // It wants a path for each of its builds. Every current engine takes the one with SIMD.
  setWasmPaths({
    "tfjs-backend-wasm.wasm": binary,
    "tfjs-backend-wasm-simd.wasm": binary,
    "tfjs-backend-wasm-threaded-simd.wasm": binary,
  }, true);
  setBackend((await import("../engine/wasm/backend.ts")).wasm);
}

/** For `node:crypto`, as much as `sha256` calls. A page on plain http has no digest. */
export function createHash(): { update(data: string | Uint8Array): { digest(): string } } {
  return {
    update: (data) => ({
      digest: () => bytesToHex(sha256(typeof data === "string" ? utf8ToBytes(data) : data)),
    }),
  };
}

/** For `display/raster.ts`: the same measures, so the same SVG, and no PNG. */
export const FONT: string = CARRIED.font;

const WIDTHS = new Map(
  CARRIED.widths.flatMap(([width, all]) => Array.from(all, (character) => [character, width])),
);

export function textWidth(text: string, size: number): number {
  return [...text].reduce((width, character) => width + (WIDTHS.get(character) ?? 1), 0) * size;
}

export function toPng(): string {
  return "";
}
