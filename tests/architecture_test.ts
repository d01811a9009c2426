/** The rules of docs/architecture.md. */
import { dirname, join, relative } from "node:path";
import { assert, assertEquals } from "#assert";
import { exists } from "../lib/support/files.ts";
import { packagePath } from "../lib/support/paths.ts";
import { run, scratch } from "./support/harness.ts";

const ROOMS = `support treebank decode evaluate corpora setup engine nn network words models parsing
  train runs experiments display analysis web api.ts kit.ts mod.ts parts.ts studies site cli`.split(
  /\s+/,
);

const LIB = packagePath("lib");

function sourcesIn(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return sourcesIn(join(folder, name));
    return name.endsWith(".ts") ? [join(folder, name)] : [];
  });
}

/** Every import in lib, of values or types, static or dynamic, as paths within lib. */
const IMPORTS = sourcesIn(LIB).flatMap((file) => {
  const code = Deno.readTextFileSync(file).replace(/\/\*\*[^]*?\*\//g, "");
  return Array.from(
    code.matchAll(/\b(?:from|import)\s*\(?\s*"(\.[^"]*)"/g),
    ([, path]) => [relative(LIB, file), relative(LIB, join(dirname(file), path))],
  );
});

const roomOf = (path) => path.split("/")[0];

Deno.test("a folder of lib imports only from those before it", () => {
  assertEquals(Array.from(Deno.readDirSync(LIB), ({ name }) => name).sort(), ROOMS.toSorted());
  assert(IMPORTS.length > 500);
  const backwards = IMPORTS.filter(([from, to]) =>
    ROOMS.indexOf(roomOf(to)) > ROOMS.indexOf(roomOf(from))
  );
  // The manual promises these of `mod.ts`: our studies by name, and the tables of two of them.
  assertEquals(backwards.map((pair) => pair.join(" ")).sort(), [
    "mod.ts studies/joint_vs_monolingual/table.ts",
    "mod.ts studies/pair_matrix/table.ts",
    "mod.ts studies/registry.ts",
  ]);
});

Deno.test("a study imports only what a user's file can, and other studies", () => {
  // The registry is no study: it is how the rooms below find them.
  const exempt = /^studies\/registry\.ts/;
  const own = IMPORTS.filter(([from]) => roomOf(from) === "studies" && !exempt.test(from));
  assert(own.length > 30);
  const isOpen = (to) => ["mod.ts", "parts.ts", "studies"].includes(roomOf(to)) && !exempt.test(to);
  assertEquals(own.filter(([, to]) => !isOpen(to)), []);
});

Deno.test("the manual lists the folders in that order", () => {
  const page = Deno.readTextFileSync(packagePath("docs", "architecture.md"));
  const listed = Array.from(
    page.matchAll(/^\| `([a-z]+)(\/|\.ts)` /gm),
    ([, name, end]) => end === "/" ? name : name + end,
  );
  assertEquals(listed, ROOMS);
});

Deno.test("a parser's code is reached only through the registry, and by parts.ts", () => {
  const direct = IMPORTS.filter(([from, to]) =>
    /^models\/(span|graph|biaffine)\/(?!entry)/.test(to) && dirname(from) !== dirname(to) &&
    from !== "parts.ts"
  );
  assertEquals(direct, []);
});

Deno.test("only words/ knows how a transformer is read", () => {
  const outside = IMPORTS.filter(([from, to]) =>
    to.startsWith("words/bert/") && roomOf(from) !== "words"
  );
  assertEquals(outside, []);
});

Deno.test("records, tables and verdicts are read with no TensorFlow", async () => {
  await using folder = scratch();
  const studies = [
    "pretraining_comparison",
    "joint_vs_monolingual",
    "pair_matrix",
    "dependency_ablations",
    "word_connections",
    "across_papers",
    "graph_parsers",
  ];
  const script = `
    import { judge, runExperiment, summarise } from ${
    JSON.stringify(import.meta.resolve("../lib/mod.ts"))
  };
    for (const name of ${JSON.stringify(studies)}) {
      const results = await runExperiment(name);
      if (results.rows.length + results.evaluations.length === 0) throw new Error(name);
      if (name === "across_papers") console.log(summarise(results).length, judge(results).length);
    }
    console.log("_tfGlobals" in globalThis);`;
  const env = {
    PARSELAB_CACHE: folder.path("cache"),
    PARSELAB_RESULTS: folder.path("results"),
    PATH: "",
  };
  const { out, err } = await run(Deno.execPath(), ["eval", script], { env });
  assertEquals(out, "4 2\nfalse\n", err);
  assert(!exists(folder.path("cache", "environments")));
});
