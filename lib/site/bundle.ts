/** Bundles the code of `lib/web`, for browsers and for Node. */
import { builtinModules } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import "npm:@tensorflow/tfjs-backend-wasm@4.22.0/package.json" with { type: "json" };
import { readModelBytes } from "../network/folder.ts";
import { shippedFolder } from "../network/shipped.ts";
import { range } from "../support/arrays.ts";
import { remove } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { runProgram } from "../support/process.ts";

const BINARY = "npm:@tensorflow/tfjs-backend-wasm@4.22.0/dist/tfjs-backend-wasm-simd.wasm";
/** These read files, and are imported only when they are needed. */
const LEFT_OUT = ["npm:h5wasm@0.10.3/node", "npm:yauzl-promise@4.0.0"];

export const DEFAULT_MODELS = ["en-constituency", "en-dependency"];
export const TINY_MODELS = DEFAULT_MODELS.map((name) => `${name}-tiny`);

/** Each module that needs Deno, and what the bundle has in its place. */
function replacements(): Record<string, string> {
  const own = (path: string): string => pathToFileURL(packagePath("lib", path)).href;
  const absent = [
    ...builtinModules.map((name) => `node:${name}`),
    own("support/paths.ts"),
    ...LEFT_OUT,
  ];
  const replaced = ["node:crypto", own("engine/choice.ts"), own("display/raster.ts")];
  return Object.fromEntries([
    ...absent.map((name) => [name, own("web/absent.cjs")]),
    ...replaced.map((name) => [name, own("web/platform.ts")]),
  ]);
}

/** @param entry a path within `lib/web` */
export async function bundled(entry: string, minify = true): Promise<string> {
  const folder = await Deno.makeTempDir();
  const map = join(folder, "imports.json");
  const output = join(folder, "bundle.js");
  // A copy, since Deno writes to it.
  const lock = join(folder, "deno.lock");
  try {
    await Deno.copyFile(packagePath("deno.lock"), lock);
    await Deno.writeTextFile(map, JSON.stringify({ imports: replacements() }));
    await runProgram(`Bundling ${entry}`, Deno.execPath(), [
      "bundle",
      "--quiet",
      "--platform=browser",
      ...minify ? ["--minify"] : [],
      // With deno.json, the packages of dynamic imports would stay unfetched.
      "--no-config",
      "--node-modules-dir=none",
      "--unstable-npm-lazy-caching",
      `--lock=${lock}`,
      `--import-map=${map}`,
      `--output=${output}`,
      packagePath("lib", "web", entry),
    ], { cwd: folder });
    return await Deno.readTextFile(output);
  } finally {
    await remove(folder);
  }
}

/** A shipped model's two files in base64, as JSON. */
export async function modelJson(name: string): Promise<string> {
  const { card, weights } = await readModelBytes(shippedFolder(name));
  return JSON.stringify({ card: card.toBase64(), weights: weights.toBase64() });
}

/**
 * `lib/web/mod.ts` as one ES module, which fetches nothing.
 *
 * @param models those that `loadParser` finds beside it, as `models/NAME.js`
 */
export async function webModule(models: readonly string[] = []): Promise<string> {
  const { FONT, textWidth } = await import("../display/raster.ts");
  const characters = range(0x20000).map((point) => String.fromCodePoint(point));
  const byWidth = Map.groupBy(characters, (character) => textWidth(character, 1));
  byWidth.delete(1);
  const carried = {
    wasm: (await Deno.readFile(new URL(import.meta.resolve(BINARY)))).toBase64(),
    font: FONT,
    widths: Array.from(byWidth, ([width, all]) => [width, all.join("")]),
  };
  const imports = models.map((name) => `"${name}": () => import("./models/${name}.js")`);
  return [
    // Seeing Node's, TensorFlow.js would reach for modules that its build for pages lacks.
    "const process = undefined;",
    `const CARRIED = ${JSON.stringify(carried)};`,
    `const MODELS = { ${imports.join(", ")} };`,
    // With an uncaught error Node prints its line, and users' bundlers minify for themselves.
    await bundled("mod.ts", models.length === 0),
  ].join("\n");
}
