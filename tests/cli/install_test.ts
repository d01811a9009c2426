/** parselab as a user has it: outside the checkout, from the package or from git. */
import { assertEquals, assertMatch, assertStringIncludes } from "#assert";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { parselab, run, scratch } from "../support/harness.ts";

for (const source of ["the package", "a git URL"]) {
  Deno.test(`from ${source}, the command and a notebook work, and write nothing there`, async () => {
    await using folder = scratch();
    const home = folder.path("opt", "parselab");
    const work = folder.path("my work");
    const env = {
      ...folder.emptyCache(),
      PARSELAB_RESULTS: "",
      JUPYTER_DATA_DIR: folder.path("jupyter"),
    };
    const call = async (program, args, options = {}) => {
      const { code, out, err } = await run(program, args, { cwd: folder.path(), env, ...options });
      assertEquals(code, 0, err);
      return out;
    };
    for (const made of [work, folder.path("opt")]) Deno.mkdirSync(made);
    await call(Deno.execPath(), [
      "task",
      "-q",
      "--config",
      packagePath("deno.json"),
      "pack",
      "p.tar.gz",
    ]);
    await call("tar", ["xzf", "p.tar.gz", "-C", source === "the package" ? "opt" : "."]);
    if (source === "a git URL") {
      const git = (...args) =>
        call("git", [
          "-c",
          "user.name=t",
          "-c",
          "user.email=t@example.org",
          "-C",
          "parselab",
          ...args,
        ]);
      await git("init", "-q");
      await git("add", ".");
      await git("commit", "-qm", "All");
      await call("git", ["clone", "-q", `file://${folder.path("parselab")}`, home]);
    }
    const listing = () => call("ls", ["-lRA", "--full-time", home]);
    const before = await listing();

    const config = `--config=${home}/deno.json`;
    const command = folder.path("bin", "parselab");
    await call(Deno.execPath(), [
      "install",
      "-gA",
      "--root=.",
      "--name=parselab",
      config,
      `${home}/lib/cli/main.ts`,
    ]);
    folder.file("my work/package.json", "{}");
    folder.file("my work/in.txt", "Rain fell.");
    assertMatch(
      await call(command, ["parse", "en-constituency", "in.txt"], { cwd: work }),
      /^\(TOP .*Rain.*fell/,
    );

    const opening = (await call(command, ["kernel"], { cwd: "/" })).trim().split("\n").at(-1);
    const cells = [
      opening,
      `const [tree] = (await parselab.loadParser("en-dependency")).parse("Rain fell");
      console.log(parselab.formatConllu(tree));`,
      `await parselab.runExperiment({
        name: "mine", task: "constituency", corpus: "sample", steps: 1, seeds: [1], rows: { a: {} },
        set: { "parser.encoder.layers": 0 },
      });`,
    ];
    // The kernel has only what was registered with it.
    const bare = {
      JUPYTER_PATH: env.JUPYTER_DATA_DIR,
      PARSELAB_CACHE: "",
      PARSELAB_HOME: "",
      PARSELAB_RESULTS: "",
    };
    const shown = await call("python", [packagePath("tests", "support", "cells.py"), ...cells], {
      cwd: work,
      env: bare,
    });
    assertMatch(shown, /2\tfell\t.*\t0\troot/);
    assertEquals(exists(folder.path("cache-home", "results", "tables", "mine.csv")), true, shown);
    assertEquals(await listing(), before);
  });
}

Deno.test("another kernel of the same name is left alone", async () => {
  await using folder = scratch();
  Deno.mkdirSync(folder.path("kernels", "deno"), { recursive: true });
  const theirs = folder.file("kernels/deno/kernel.json", "{}");
  const env = { JUPYTER_DATA_DIR: folder.path() };
  assertStringIncludes((await parselab(["kernel"], { env })).err, "is another kernel's");
  assertEquals(Deno.readTextFileSync(theirs), "{}");
});
