/** Runs Jupyter's programs with a pinned Deno kernel, leaving the user's own Jupyter as it is. */
import { join } from "node:path";
import { writeAtomically } from "../support/files.ts";
import { childVariables, ensureEnvironment } from "./environment.ts";

export interface Jupyter {
  /** The path of a program of the environment. */
  program(name: string): string;
  readonly env: Record<string, string>;
}

export async function ensureJupyter(): Promise<Jupyter> {
  const environment = await ensureEnvironment(), { prefix } = environment;
  const program = (name: string): string => join(prefix, "bin", name);
  // `deno jupyter --install` would write to the user's home.
  const data = join(prefix, "share", "jupyter");
  const kernel = {
    argv: [program("deno"), "jupyter", "--kernel", "--conn", "{connection_file}"],
    display_name: "Deno",
    language: "typescript",
  };
  await writeAtomically(join(data, "kernels", "deno", "kernel.json"), JSON.stringify(kernel));
  return { program, env: { ...childVariables(environment), JUPYTER_PATH: data } };
}
