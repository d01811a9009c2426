/** `deno task pack [FILE]`: the package, an archive of all that parselab needs to run. */
import { dirname } from "node:path";
import { create } from "npm:tar@7.5.24";
import { packagePath, userPath } from "../lib/support/paths.ts";

const CONTENTS = [
  "lib",
  "data",
  "notebooks",
  "results",
  "docs",
  "deno.json",
  "deno.lock",
  "environment.yml",
  "README.md",
  "CHANGELOG.md",
  "LICENSE",
  "CITATION.cff",
];

const file = Deno.args[0] ? userPath(Deno.args[0]) : packagePath("build", "parselab.tar.gz");
const draft = `${file}.part`;
await Deno.mkdir(dirname(file), { recursive: true });
create(
  { file: draft, cwd: packagePath(), prefix: "parselab", gzip: true, portable: true, sync: true },
  CONTENTS,
);
await Deno.rename(draft, file);
console.log(file);
