/**
 * How to compile tfjs-node-gpu's addon against conda's libtensorflow. The package's install script,
 * which would download a library from 2022, never runs, and nothing is written into the package.
 */
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import headers from "npm:node-api-headers@1.9.0";
import "npm:@tensorflow/tfjs-node-gpu@4.22.0/dist/version.js";

export function addonArguments(): string[] {
  const version = import.meta.resolve("npm:@tensorflow/tfjs-node-gpu@4.22.0/dist/version.js");
  const binding = join(dirname(fileURLToPath(version)), "..", "binding");
  return [
    "-O2",
    "-pthread",
    // addon.cc reaches the table of tensors, which the package keeps private.
    "-fno-access-control",
    "-DNAPI_VERSION=8",
    "-DNODE_GYP_MODULE_NAME=tfjs_binding",
    `-I${headers.include_dir}`,
    `-I${binding}`,
  ];
}
