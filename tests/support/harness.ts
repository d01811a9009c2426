import { join } from "node:path";
import { assertEquals } from "#assert";
import { exists, remove } from "../../lib/support/files.ts";
import { cachePath, packagePath } from "../../lib/support/paths.ts";
import { findProgram } from "../../lib/support/process.ts";

export const shared = (...parts) => packagePath("..", "shared", ...parts);
export const sample = (name) => packagePath("data", "sample", name);

/** A test that is skipped aloud unless `../shared`, or the programs named, are there. */
export function testWith(needs: string[], name, fn) {
  const missing = needs.filter((need) =>
    need === "../shared" ? !exists(shared()) : !findProgram(need)
  );
  if (missing.length === 0) return Deno.test(name, fn);
  Deno.test({ name: `${name} (SKIPPED: needs ${missing.join(", ")})`, ignore: true, fn });
}

/** A temporary folder. */
export function scratch() {
  const folder = Deno.makeTempDirSync();
  const path = (...parts) => join(folder, ...parts);
  return {
    path,
    file(name, content) {
      Deno.writeFileSync(
        path(name),
        typeof content === "string" ? new TextEncoder().encode(content) : content,
      );
      return path(name);
    },
    /** Settings for a cache that holds the environment and nothing else, and an empty home. */
    emptyCache(name = "cache") {
      Deno.mkdirSync(path(name));
      Deno.symlinkSync(cachePath("environments"), path(name, "environments"));
      return { PARSELAB_CACHE: path(name), PARSELAB_HOME: path(`${name}-home`) };
    },
    [Symbol.asyncDispose]: () => remove(folder),
  };
}

export function withVariables(values: Record<string, string>) {
  const before = Object.keys(values).map((name) => [name, Deno.env.get(name) ?? ""]);
  for (const [name, value] of Object.entries(values)) Deno.env.set(name, value);
  return { [Symbol.dispose]: () => before.forEach(([name, value]) => Deno.env.set(name, value)) };
}

export function start(program, args, { env = {}, cwd = undefined } = {}) {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" };
  return new Deno.Command(program, { args, cwd, env: { NO_COLOR: "1", ...env }, ...pipes }).spawn();
}

export async function run(program, args, { stdin = "", ...options } = {}) {
  const child = start(program, args, options);
  const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  await fed;
  return { code, out: new TextDecoder().decode(stdout), err: new TextDecoder().decode(stderr) };
}

export const CLI = ["run", "-A", packagePath("lib", "cli", "main.ts")];

export const parselab = (args, options?) => run(Deno.execPath(), [...CLI, ...args], options);

/** The standard output of a command that must succeed. */
export async function output(args, options?) {
  const { code, out, err } = await parselab(args, options);
  assertEquals(code, 0, err);
  return out;
}
