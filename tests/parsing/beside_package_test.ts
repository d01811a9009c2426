import { dirname } from "node:path";
import { assertEquals } from "#assert";
import { packagePath } from "../../lib/support/paths.ts";
import { run, scratch } from "../support/harness.ts";

Deno.test("the manual's command runs a program beside a package.json", async () => {
  await using folder = scratch();
  folder.file("package.json", "{}");
  folder.file(
    "program.ts",
    `import { parseBrackets, wordsOf } from "${import.meta.resolve("../../lib/mod.ts")}";
    console.log(parseBrackets("(S (NP (PRP It)) (VP (VBZ runs)))").flatMap(wordsOf).join(" "));`,
  );
  const [command] = /^.*deno run .*program\.ts$/m.exec(
    Deno.readTextFileSync(packagePath("docs", "setup.md")),
  );
  const env = { PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}` };
  const { out, err } = await run("sh", ["-c", command], { cwd: folder.path(), env });
  assertEquals(out, "It runs\n", err);
});
