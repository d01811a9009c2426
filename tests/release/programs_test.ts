/** Programs that follow a release's docs still compile, and give what they gave. */
import { fileURLToPath } from "node:url";
import { assertEquals } from "#assert";
import * as mod from "../../lib/mod.ts";
import * as parts from "../../lib/parts.ts";
import { run } from "../support/harness.ts";
import { GRIDS, stored } from "./programs/choices.ts";
import { report } from "./programs/results.ts";
import { assertKept, copy, PROGRAMS, released, workplace } from "./support.ts";

/** The names that the manual and the notebooks of a release show. */
const SHOWN = [
  [
    mod,
    `Interrupted ParselabError compare drawArcs drawConnections drawTree figure formatConllu
    formatTree formsOf jointTable judge learningCurves leaves loadBracketRules loadCorpus loadDomains
    loadParser loadWordOrderer pairTable pairedBootstrap parseBrackets parseConll prepareTree
    published readConll readTrees reliability reliabilityDiagram runExperiment samplingShares
    scoreAttachments scoreBrackets scoreConll18 scoreInterval summarise table train verdictRows
    wordsOf`,
  ],
  [
    parts,
    `GraphParser SPECIAL_SYMBOLS SpanParser UNKNOWN arcMargin collapse crossEntropy defineLoss
    defineWords distinct headSoftmax labelMargin labelScores lookUp normal numbering tf`,
  ],
];

Deno.test("every name that a release's docs show is still exported", () => {
  for (const [module, names] of SHOWN) {
    assertEquals(names.split(/\s+/).filter((name) => !(name in module)), []);
  }
});

for (const [name, program] of Object.entries(PROGRAMS)) {
  Deno.test(`the program ${name} gives what it gave in the release`, async () => {
    await using _ = workplace();
    assertKept(await program(), released(`program-${name}`));
  });
}

Deno.test("released records are summarised, judged and drawn", async () => {
  await using folder = workplace();
  copy(stored("store"), folder.path("store"));
  assertEquals(await report(GRIDS.named), {
    summary: [["a", 2], ["b", 2]],
    claims: ["b beats a"],
    drawn: true,
  });
});

Deno.test("the programs still type-check", async () => {
  const programs = fileURLToPath(new URL("programs", import.meta.url));
  const { code, err } = await run(Deno.execPath(), ["check", "--quiet", programs]);
  assertEquals(code, 0, err);
});
