/** Runs Jupyter's programs with a pinned Deno kernel, leaving the user's own Jupyter as it is. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sha256, writeAtomically } from "../support/files.ts";
import { folderSettings, packagePath } from "../support/paths.ts";
import { childVariables, ensureEnvironment } from "./environment.ts";

/** The contents of a `kernel.json`. */
interface KernelSpec {
  readonly argv: readonly string[];
  readonly display_name: string;
  readonly language: string;
  readonly env: Record<string, string>;
}

export interface Jupyter {
  /** The path of a program of the environment. */
  program(name: string): string;
  readonly env: Record<string, string>;
  /** The kernel that `env` registers as `deno`. */
  readonly kernel: KernelSpec;
}

/** These belong to one run of a notebook, and not to the machine. */
const PASSING_SETTINGS = ["PARSELAB_SCALE", "PARSELAB_KERNEL_PROXY"];

/** The settings in force, for a kernel that is started from a desktop, with none of this shell's. */
export function kernelSettings(): Record<string, string> {
  const all = Object.entries({ ...Deno.env.toObject(), ...folderSettings() });
  return Object.fromEntries(
    all.filter(([name, value]) =>
      value && name.startsWith("PARSELAB_") && !PASSING_SETTINGS.includes(name)
    ).sort(),
  );
}

/** The pinned Deno's kernel, behind the proxy of `notebook_kernel.py`. */
function kernelSpec(program: Jupyter["program"], proxy: string): KernelSpec {
  const deno = [program("deno"), "jupyter", "--kernel", "--conn", "{connection_file}"];
  return {
    argv: [program("python"), "-I", proxy, packagePath("lib"), ...deno],
    display_name: "Deno (parselab)",
    language: "typescript",
    // A package.json near the notebook would have Deno look for npm packages in node_modules.
    env: { DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1" },
  };
}

export async function ensureJupyter(): Promise<Jupyter> {
  const environment = await ensureEnvironment();
  const program = (name: string): string => join(environment.prefix, "bin", name);
  const source = Deno.readTextFileSync(packagePath("lib", "setup", "notebook_kernel.py"));
  // Several copies of parselab may share an environment, and a registered kernel may outlive its
  // copy, so each has a folder there. `deno jupyter --install` would write to the user's home.
  const copy = sha256(source + packagePath()).slice(0, 12);
  const data = join(environment.prefix, "share", "parselab", copy);
  const proxy = join(data, "notebook_kernel.py");
  const kernel = kernelSpec(program, proxy);
  await writeAtomically(proxy, source);
  await writeAtomically(join(data, "kernels", "deno", "kernel.json"), JSON.stringify(kernel));
  return { program, env: { ...childVariables(environment), JUPYTER_PATH: data }, kernel };
}

/** The line that begins a notebook in any folder. */
export function importLine(): string {
  return `import * as parselab from "${pathToFileURL(packagePath("lib", "mod.ts"))}";`;
}
