/** Bundles the code of `lib/web` for browsers. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { remove } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { runProgram } from "../support/process.ts";

const BINARY = "npm:@tensorflow/tfjs-backend-wasm@4.22.0/dist/tfjs-backend-wasm-simd.wasm";
const NODE_MODULES = ["buffer", "fs", "os", "path", "stream", "timers/promises", "url", "zlib"];
/** These read files, and are imported only when they are needed. */
const LEFT_OUT = ["npm:h5wasm*", "npm:yauzl-promise*"];

function addressOf(path: string): string {
  return pathToFileURL(packagePath("lib", path)).href;
}

/** Each module that needs Deno, and what a page has in its place. */
function replacements(): Record<string, string> {
  const absent = NODE_MODULES.map((name) => [`node:${name}`, addressOf("web/platform/absent.ts")]);
  return {
    ...Object.fromEntries(absent),
    "node:crypto": addressOf("web/platform/crypto.ts"),
    [addressOf("engine/choice.ts")]: addressOf("web/platform/choice.ts"),
    [addressOf("display/raster.ts")]: addressOf("web/platform/raster.ts"),
  };
}

/** @param entry a path within `lib/web` */
export async function bundled(entry: string): Promise<string> {
  const folder = await Deno.makeTempDir();
  const map = join(folder, "imports.json");
  const output = join(folder, "bundle.js");
  try {
    await Deno.writeTextFile(map, JSON.stringify({ imports: replacements() }));
    await runProgram(`Bundling ${entry}`, Deno.execPath(), [
      "bundle",
      "--quiet",
      "--platform=browser",
      "--minify",
      `--config=${packagePath("deno.json")}`,
      `--import-map=${map}`,
      ...LEFT_OUT.map((name) => `--external=${name}`),
      `--output=${output}`,
      packagePath("lib", "web", entry),
    ]);
    return await Deno.readTextFile(output);
  } finally {
    await remove(folder);
  }
}

/** `lib/web/mod.ts` as one ES module, which fetches nothing. */
export async function webModule(): Promise<string> {
  const code = await bundled("mod.ts");
  const binary = await Deno.readFile(new URL(import.meta.resolve(BINARY)));
  return `const PARSELAB_WASM = "${binary.toBase64()}";\n${code}`;
}
