import { assert, assertEquals } from "#assert";
import { runExperiment } from "../../lib/mod.ts";
import { identify } from "../../lib/runs/identify.ts";
import { cachedRecord } from "../../lib/runs/store.ts";
import { rawText } from "../../lib/studies/baselines/study.ts";
import { recordedResults } from "../../lib/studies/registry.ts";
import { packagePath } from "../../lib/support/paths.ts";

Deno.test("a pipeline's record has scores from text, and is apart from its bare parser's", async () => {
  const { rows: [{ record }] } = await runExperiment("raw_text", { scale: "smoke" });
  const bare = await identify(rawText("smoke").runs[0].spec);
  assertEquals(record.hash, bare.hash);
  assertEquals((await cachedRecord(bare.hash)).fromText, undefined);
  assertEquals((await cachedRecord(record.model)).fromText, record.fromText);
  assert(record.fromText.test.scores.words > 80);
});

Deno.test("the manual's scores from raw text are those of the records", async () => {
  const { rows, missing } = await recordedResults("raw_text");
  assertEquals(missing, []);
  const page = Deno.readTextFileSync(packagePath("docs", "text.md")).replace(/ +/g, " ");
  for (const { row, record: { fromText, fromTokens } } of rows) {
    const { words, sentences, lemmas, ufeats, las } = fromText.test.scores;
    const figures = [words, sentences, lemmas, ufeats, las, fromTokens.test.scores.las];
    assert(page.includes(figures.map((figure) => figure.toFixed(1)).join(" | ")), row);
  }
});
