import { assertEquals } from "#assert";
import { ensureJupyter } from "../lib/setup/jupyter.ts";
import { packagePath } from "../lib/support/paths.ts";
import { run } from "./support/harness.ts";

Deno.test("Interrupt stops training and keeps the kernel, and the same cell goes on", async () => {
  const { program, env } = await ensureJupyter();
  const cwd = packagePath("notebooks");
  const { out, err } = await run(program("python"), [
    packagePath("tests", "support", "interrupt.py"),
  ], { env, cwd });
  assertEquals(JSON.parse(out || JSON.stringify(err)), {
    first: { error: "Interrupted", liveCurve: true, resumed: false },
    second: { error: "Interrupted", liveCurve: true, resumed: true },
    kept: "42",
  });
});
