import { assert, assertEquals } from "#assert";
import {
  formatTree,
  formsOf,
  loadCorpus,
  loadParser,
  parseBrackets,
  scoreAttachments,
  wordsOf,
} from "../../lib/mod.ts";
import { studiedFolder } from "../../lib/network/shipped.ts";
import { recased, runTogether, scoresFor } from "../../lib/runs/evaluation.ts";
import { shared, testWith, withVariables } from "../support/harness.ts";

Deno.test("recasing changes a tree's words alone", () => {
  const [tree] = parseBrackets("(TOP (S (NP (NNP Ann)) (VP (VBD ran) (-RRB- -RRB-))))");
  assertEquals(
    formatTree(recased(tree, "lower-case")),
    "(TOP (S (NP (NNP ann)) (VP (VBD ran) (-RRB- -RRB-))))",
  );
});

Deno.test("sentences run together keep every word, in runs of at least 200", async () => {
  const { train } = await loadCorpus("constituency", "sample");
  const runs = runTogether(train).map(wordsOf);
  assertEquals(runs.flat(), train.flatMap(wordsOf));
  assert(runs.length > 1 && runs.slice(0, -1).every(({ length }) => length >= 200 && length < 230));
});

Deno.test("a shipped parser's record has the score of its own trees", async () => {
  const shipped = "en-dependency-tiny";
  const { las } = (await scoresFor({ members: [], corpus: "ud-sample", shipped })).test.scores;
  const { test } = await loadCorpus("dependency", "ud-sample");
  using parser = await loadParser(shipped);
  assertEquals(las, scoreAttachments(test, parser.parse(test.map(formsOf))).scores.las);
  assertEquals(formsOf(recased(test[0], "capitals")), formsOf(test[0]).map((w) => w.toUpperCase()));
});

Deno.test("a parser of characters alone does far worse in capitals", async () => {
  const spec = { members: [], corpus: "sample", shipped: studiedFolder("en-constituency-tiny") };
  const [usual, shouted] = [
    await scoresFor(spec),
    await scoresFor({ ...spec, text: "capitals" }),
  ];
  assert(shouted.test.scores.f1 < usual.test.scores.f1 - 10);
});

testWith(["../shared"], "MCTB's own trees are scored domain by domain", async () => {
  using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
  const { domains, test } = await scoresFor({ members: [], corpus: "en-mctb", peer: "in-order" });
  assertEquals(Object.values(domains), [1000, 1000, 1000, 1000, 1000]);
  assertEquals(test.counts.gold.length, 5000);
});
