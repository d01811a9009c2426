/** The trees with which notebook 02 opens. */
import { assertEquals, assertMatch } from "#assert";
import { run, scratch } from "../support/harness.ts";
import { serve } from "../support/server.ts";

Deno.test("with the hub out of reach, the opening says so and the notebook goes on", async () => {
  await using folder = scratch();
  await using hub = serve(new Map());
  const figures = import.meta.resolve("../../lib/studies/joint_vs_monolingual/figures.ts");
  const script = `import { trees } from "${figures}"; console.log(await trees({ fr: "Il lit." }));`;
  const env = { ...folder.emptyCache(), HF_HOME: folder.path("hf"), HF_ENDPOINT: hub.url };
  const { code, out, err } = await run(Deno.execPath(), ["eval", script], { env });
  assertEquals(code, 0, err);
  assertMatch(out, /^The trees cannot be drawn[^]*xlm-roberta-base[^]*undefined\n$/);
});
