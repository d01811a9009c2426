/** Compiles the fused CPU kernels of `lib/engine/kernels` for this processor, once. */
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { ParselabError } from "../support/errors.ts";
import { packagePath } from "../support/paths.ts";
import { compiledOnce, type Environment } from "./environment.ts";

/** The benchmark names an older processor here, to see what its instructions give. */
const TARGET = Deno.env.get("PARSELAB_MARCH") || "native";

const FLAGS = [
  "-O3",
  "-fopenmp-simd",
  "-ffp-contract=fast",
  "-fno-math-errno",
  "-fno-trapping-math",
  ...(Deno.build.arch === "x86_64"
    ? [`-march=${TARGET}`, "-mtune=native", "-mprefer-vector-width=512"]
    : []),
  // GCC unfuses some sums on AMD processors, and a row would then round by its place in a batch.
  ...(Deno.build.os === "linux" ? ["--param=avoid-fma-max-bits=0"] : []),
  "-pthread",
];

/** More threads than this gain nothing on a parser's small matrices. */
const MOST_THREADS = 8;

export function threadCount(): number {
  const given = Deno.env.get("PARSELAB_THREADS");
  const threads = given ? Number(given) : Math.min(MOST_THREADS, availableParallelism());
  if (Number.isInteger(threads) && threads >= 1 && threads <= 256) return threads;
  throw new ParselabError("PARSELAB_THREADS must be a whole number from 1 to 256");
}

/** Machines that share a cache, such as a cluster's nodes, may differ in their instructions. */
export function processorFlags(): string {
  if (Deno.build.os !== "linux") return cpus()[0].model;
  return /^(flags|Features).*/m.exec(Deno.readTextFileSync("/proc/cpuinfo"))?.[0] ?? "";
}

/** The path of the compiled plugin. */
export function ensureKernels({ prefix }: Environment): Promise<string> {
  const sources = packagePath("lib", "engine", "kernels");
  const texts = [...Deno.readDirSync(sources)].map(({ name }) => name).sort()
    .map((name) => Deno.readTextFileSync(join(sources, name)));
  const recipe = [...texts, ...FLAGS, processorFlags()];
  return compiledOnce(prefix, "the CPU kernels", recipe, () => [
    ...FLAGS,
    join(sources, "plugin.cc"),
  ]);
}
