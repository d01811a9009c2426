/**
 * Compiles tfjs-node-gpu's own addon against conda's libtensorflow. The package's install script,
 * which would download a library from 2022, never runs, and nothing is written into the package.
 */
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import headers from "npm:node-api-headers@1.9.0";
import "npm:@tensorflow/tfjs-node-gpu@4.22.0/dist/version.js";
import { runProgram } from "../support/process.ts";

export async function compileAddon(prefix: string, output: string): Promise<void> {
  const version = import.meta.resolve("npm:@tensorflow/tfjs-node-gpu@4.22.0/dist/version.js");
  const binding = join(dirname(fileURLToPath(version)), "..", "binding");
  const library = join(prefix, "lib");
  await runProgram("Compiling the addon", join(prefix, "bin", "c++"), [
    ...["-O2", "-std=c++17", "-shared", "-fPIC", "-w", "-o", output],
    ...["-DNAPI_VERSION=8", "-DNODE_GYP_MODULE_NAME=tfjs_binding"],
    ...[`-I${headers.include_dir}`, `-I${join(prefix, "include")}`],
    ...[join(binding, "tfjs_backend.cc"), join(binding, "tfjs_binding.cc")],
    ...[`-L${library}`, "-ltensorflow", "-ltensorflow_framework", `-Wl,-rpath,${library}`],
    ...(Deno.build.os === "darwin" ? ["-undefined", "dynamic_lookup"] : []),
  ]);
}
