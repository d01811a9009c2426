/** `deno task check`: format, lint and types under the pinned Deno, notebook cells included. */
import { join } from "node:path";
import { ensureJupyter } from "../lib/setup/jupyter.ts";
import { exitOnError, ParselabError } from "../lib/support/errors.ts";
import { remove } from "../lib/support/files.ts";
import { packagePath } from "../lib/support/paths.ts";
import { runProgram } from "../lib/support/process.ts";

const FORMAT = ["fmt", "--quiet", "--no-config", "--line-width=100", "--prose-wrap=preserve"];

await exitOnError(async () => {
  const { program, env } = await ensureJupyter();
  const run = (name: string, ...args: string[]): Promise<void> =>
    runProgram(`${name} ${args[0]}`, program(name), args, { env, cwd: packagePath() });
  // Beside `notebooks`, so that the cells' relative imports hold.
  const cells = await Deno.makeTempDir({ dir: packagePath(), prefix: "cells-" });
  try {
    await run("deno", "fmt", "--check");
    for (const { name } of Deno.readDirSync(packagePath("notebooks"))) {
      if (!name.endsWith(".ipynb")) continue;
      // `fmt --check` faults every notebook, so a copy is formatted and compared.
      const notebook = packagePath("notebooks", name);
      const copy = join(cells, name);
      await Deno.copyFile(notebook, copy);
      await run("deno", ...FORMAT, copy);
      if (Deno.readTextFileSync(copy) !== Deno.readTextFileSync(notebook)) {
        throw new ParselabError(`${name} needs: deno ${FORMAT.join(" ")} notebooks`);
      }
      const script = join(cells, name.replace(/ipynb$/, "ts"));
      await run("jupytext", "--quiet", "--to=ts:percent", "-o", script, join("notebooks", name));
    }
    await run("deno", "lint");
    await run("deno", "check", "--quiet", "--lock=deno.lock", "lib", "tools", "bench", cells);
  } finally {
    await remove(cells);
  }
});
