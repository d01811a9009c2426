/** Builds the conda environment of `environment.yml` and the native addon, once, in the cache. */
import { delimiter, join } from "node:path";
import process from "node:process";
import { buildOnce } from "../support/build_once.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { importOnDemand, sha256 } from "../support/files.ts";
import { cachePath, folderSettings, packagePath, pinningFlags } from "../support/paths.ts";
import { runQuietly } from "../support/process.ts";
import { cards } from "./cards.ts";
import { createEnvironment } from "./conda.ts";

export { createEnvironment };

export interface Environment {
  /** The conda prefix. */
  readonly prefix: string;
  /** The compiled addon of tfjs-node-gpu. */
  readonly addon: string;
}

/** Raised when a change here needs environments to be built again. */
const RECIPE = 1;
/**
 * conda-forge's CUDA TensorFlow brings none of the libraries that it opens, nor the ptxas and
 * libdevice with which it compiles some ops as it runs.
 */
const CUDA_PACKAGES = [
  "cuda-nvcc-tools",
  "cuda-cudart",
  "cuda-cupti",
  "libcublas",
  "libcufft",
  "libcurand",
  "libcusolver",
  "libcusparse",
  "libnvjitlink",
  "cudnn=9",
  "nccl",
];
const STILL_WORKS = "`score` and `data` work without TensorFlow.";

export function requestedDevice(): "cpu" | "cuda" {
  const device = Deno.env.get("PARSELAB_DEVICE") || "cpu";
  if (device === "cpu" || device === "cuda") return device;
  throw new ParselabError(`PARSELAB_DEVICE is "${device}"; it must be "cpu" or "cuda"`);
}

/** The text of `environment.yml`, with the TensorFlow build for this system and device. */
export function environmentFile(os: typeof Deno.build.os = Deno.build.os): string {
  const text = Deno.readTextFileSync(packagePath("environment.yml"));
  const tensorflow = /^( *- )libtensorflow=(.*)=cpu\*/m;
  if (requestedDevice() === "cuda") {
    const packages = ["libtensorflow=$2=cuda*", ...CUDA_PACKAGES];
    return text.replace(tensorflow, packages.map((name) => `$1${name}`).join("\n"));
  }
  // conda-forge stopped building for macOS during 2.19.
  if (os === "darwin") return text.replace(tensorflow, "$1libtensorflow >=2.18,<=$2 cpu*");
  return text;
}

/** The name of an environment's folder. It depends on the packages, and not on comments. */
export function environmentName(text: string): string {
  const items = text.split("\n").map((line) => line.trim()).filter((line) => line.startsWith("- "));
  return sha256([RECIPE, ...items].join("\n")).slice(0, 12);
}

/** The program and arguments that build a shared library against the prefix's TensorFlow. */
export function compilerCall(
  prefix: string,
  args: string[],
  os: typeof Deno.build.os = Deno.build.os,
): [string, string[]] {
  const library = join(prefix, "lib");
  // These are the names that conda-forge's cxx-compiler promises.
  return [join(prefix, "bin", os === "darwin" ? "clang++" : "c++"), [
    "-std=c++17",
    "-shared",
    "-fPIC",
    "-w",
    `-I${join(prefix, "include")}`,
    ...args,
    `-L${library}`,
    "-ltensorflow",
    "-ltensorflow_framework",
    `-Wl,-rpath,${library}`,
    ...(os === "darwin" ? ["-undefined", "dynamic_lookup"] : ["-Wl,-z,nodelete"]),
  ]];
}

async function build(prefix: string, text: string): Promise<void> {
  if (Deno.build.os === "windows") {
    throw new ParselabError("conda-forge has no libtensorflow for Windows; run parselab in WSL.");
  }
  // A cluster's login node has no driver, and conda would then find no build for a GPU.
  if (requestedDevice() === "cuda" && cards().length === 0) {
    process.env.CONDA_OVERRIDE_CUDA ||= "12";
  }
  await createEnvironment(prefix, text, "TensorFlow, a compiler and Jupyter");
}

/**
 * The path of a shared library that is compiled once for each `recipe`: its sources, and whatever
 * else it depends on.
 */
export async function compiledOnce(
  prefix: string,
  what: string,
  recipe: readonly string[],
  argumentsOf: () => string[] | Promise<string[]>,
): Promise<string> {
  const home = join(prefix, "compiled", sha256(recipe.join()).slice(0, 12));
  const libraryIn = (folder: string): string => join(folder, "library.so");
  return libraryIn(
    await buildOnce(home, async (folder) => {
      notify(`Compiling ${what}`);
      await Deno.mkdir(folder);
      const call = compilerCall(prefix, [...await argumentsOf(), "-o", libraryIn(folder)]);
      await runQuietly(`Compiling ${what}`, ...call, `${folder}.log`);
    }),
  );
}

function compiledAddon(prefix: string): Promise<string> {
  const sources = ["addon.cc", "addon.ts"].map((name) => packagePath("lib", "setup", name));
  return compiledOnce(
    prefix,
    "the TensorFlow addon",
    sources.map((path) => Deno.readTextFileSync(path)),
    async () => {
      const addon = await importOnDemand<typeof import("./addon.ts")>("../setup/addon.ts");
      return [...addon.addonArguments(), sources[0]];
    },
  );
}

/** Deno fetches a package at its first use, which may come on a cluster's node with no network. */
function fetchPackages(prefix: string): Promise<string> {
  const lock = Deno.readTextFileSync(packagePath("deno.lock"));
  const home = join(prefix, "fetched", sha256(lock).slice(0, 12));
  return buildOnce(home, async (folder) => {
    await Deno.mkdir(folder);
    const args = ["install", ...pinningFlags()];
    await runQuietly("Fetching Deno's packages", Deno.execPath(), args, `${folder}.log`);
  });
}

/** What CUDA's TensorFlow must find set as it loads. A value that the user set stands. */
export function cudaVariables(prefix: string): Record<string, string> {
  const flags = Deno.env.get("XLA_FLAGS") ?? "";
  const tools = `--xla_gpu_cuda_data_dir=${JSON.stringify(prefix)}`;
  return {
    XLA_FLAGS: flags.includes("--xla_gpu_cuda_data_dir") ? flags : `${flags} ${tools}`.trim(),
  };
}

/** Builds the environment if need be, and readies this process to load its TensorFlow. */
export async function ensureEnvironment(): Promise<Environment> {
  const text = environmentFile();
  const home = cachePath("environments", environmentName(text));
  const built = await buildOnce(home, (prefix) => build(prefix, text)).catch((error) => {
    if (!(error instanceof ParselabError)) throw error;
    const separator = error.message.includes("\n") ? "\n" : " ";
    throw new ParselabError(error.message + separator + STILL_WORKS, { cause: error });
  });
  // Paths into the prefix get stored, so they must not lead through a link that may go.
  const prefix = Deno.realPathSync(built);
  if (requestedDevice() === "cuda") Object.assign(process.env, cudaVariables(prefix));
  await fetchPackages(prefix);
  return { prefix, addon: await compiledAddon(prefix) };
}

/** What a child needs in order to find the pinned programs and the user's folders. */
export function childVariables({ prefix }: Environment): Record<string, string> {
  return {
    ...folderSettings(),
    PATH: join(prefix, "bin") + delimiter + Deno.env.get("PATH"),
    DENO_NO_UPDATE_CHECK: "1",
    PYTHONNOUSERSITE: "1",
  };
}
