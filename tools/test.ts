/** `deno task test`: sets up, then runs the tests under the pinned Deno, in a cache of their own. */
import { join } from "node:path";
import { childVariables, ensureEnvironment } from "../lib/setup/environment.ts";
import { ensureKernels } from "../lib/setup/kernels.ts";
import { exitOnError } from "../lib/support/errors.ts";
import { remove } from "../lib/support/files.ts";
import { cachePath, forgetCaller, pinningFlags } from "../lib/support/paths.ts";

await exitOnError(async () => {
  const environment = await ensureEnvironment();
  const cache = await Deno.makeTempDir();
  await ensureKernels(environment);
  for (const kept of ["environments", "hub"]) {
    await Deno.mkdir(cachePath(kept), { recursive: true });
    await Deno.symlink(cachePath(kept), join(cache, kept));
  }
  const env = {
    ...childVariables(environment),
    PARSELAB_CACHE: cache,
    PARSELAB_HOME: join(cache, "home"),
    PARSELAB_RESULTS: join(cache, "results"),
    PARSELAB_MIRROR: "",
  };
  forgetCaller();
  const args = ["test", "-A", "--no-check", ...pinningFlags(), ...Deno.args];
  const deno = new Deno.Command(join(environment.prefix, "bin", "deno"), { args, env });
  Deno.exitCode = (await deno.spawn().status).code;
  await remove(cache);
});
