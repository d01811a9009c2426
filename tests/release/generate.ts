/** `deno run -A tests/release/generate.ts RELEASE CHECKOUT`: runs a release's maker on its library. */
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const RELEASES = ["520faab", "afdbd2a"];
const here = (path: string): URL => new URL(path, import.meta.url);

const [release, path] = Deno.args;
if (!RELEASES.includes(release) || !path) {
  throw new Error(`give one of ${RELEASES.join(", ")}, and the path of a checkout of it`);
}
const checkout = resolve(path);
const comparison = ["-C", checkout, "diff", "--quiet", release, "--", "lib", "data", "results"];
if (!new Deno.Command("git", { args: comparison }).outputSync().success) {
  throw new Error(`${checkout} is not a checkout of ${release}`);
}

const imports = {
  [here("../../lib/").href]: pathToFileURL(join(checkout, "lib/")).href,
  "#assert": here("../support/assert.ts").href,
};
const map = await Deno.makeTempFile({ suffix: ".json" });
await Deno.writeTextFile(map, JSON.stringify({ imports }));
const args = [
  "run",
  "-A",
  `--import-map=${map}`,
  fileURLToPath(here(`make_${release}.ts`)),
  checkout,
];
const env = { PARSELAB_DEVICE: "cpu", PARSELAB_THREADS: "1", PARSELAB_MIRROR: "" };
Deno.exitCode = (await new Deno.Command(Deno.execPath(), { args, env }).spawn().status).code;
await Deno.remove(map);
