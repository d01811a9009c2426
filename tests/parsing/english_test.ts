import { assert, assertEquals } from "#assert";
import { leaves, loadParser } from "../../lib/mod.ts";
import { SHIPPED, shippedFolder } from "../../lib/network/shipped.ts";
import { readCard } from "../../lib/network/folder.ts";
import { findRecord } from "../../lib/runs/store.ts";
import { byDomain } from "../../lib/studies/shipped/figures.ts";
import { recordedResults } from "../../lib/studies/registry.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { brackets } from "../../lib/treebank/tree.ts";
import { testWith } from "../support/harness.ts";

const QUOTES = [['"', '"'], ["``", "''"], ["“", "”"], ["‘", "’"], ["«", "»"], ["„", "“"]];
const quoted = QUOTES.map(([open, close]) => ["Her", open, "new", close, "car", "broke", "."]);
const CALM = "The guests must leave their coats at the door .".split(" ");
const cases = [CALM, CALM.map((word) => word.toUpperCase())];

Deno.test("a shipped parser is within its size, and comes from a committed run", async () => {
  for (const name of SHIPPED) {
    const folder = shippedFolder(name);
    const bytes = sum(
      [...Deno.readDirSync(folder)].map((f) => Deno.statSync(`${folder}/${f.name}`).size),
    );
    const { training, calibration } = await readCard(folder);
    assert(bytes <= (/-(large|tiny)$/.test(name) ? 15e6 : 25e6), `${name}: ${bytes}`);
    assert(calibration && await findRecord(training.run), name);
  }
});

Deno.test("each shipped parser is the run of its recipe, and has all its scores", async () => {
  const { rows, missing } = await recordedResults("english");
  assertEquals(missing, []);
  for (const name of SHIPPED.filter((name) => !name.endsWith("-tiny"))) {
    const { training } = await readCard(shippedFolder(name));
    assertEquals(training.run, rows.find(({ row }) => row === name).record.hash);
  }
});

// CI has that program, and the hub. Without it, no encoder is downloaded.
for (const [size, needs] of [["", []], ["-large", ["transformers-python"]]]) {
  testWith(
    needs,
    `en-constituency${size} minds neither capitals nor the kind of quotes`,
    async () => {
      using parser = await loadParser(`en-constituency${size}`);
      const [calm, shouted] = parser.parse(cases).map(brackets);
      assertEquals(calm.map(({ label }) => label).join(" "), "TOP S NP VP VP NP PP NP");
      assertEquals(shouted, calm);
      for (const words of parser.parse(quoted).map(leaves)) {
        assertEquals([words[1].tag, words[3].tag], ["``", "''"], words[1].word);
      }
    },
  );

  testWith(
    needs,
    `en-dependency${size} minds neither capitals nor the kind of quotes`,
    async () => {
      using parser = await loadParser(`en-dependency${size}`);
      for (const { words } of parser.parse(cases)) {
        assertEquals(words.map(({ head }) => head), [2, 4, 4, 0, 6, 4, 9, 9, 4, 4]);
        assertEquals([words[1].upos, words[1].lemma, words[1].feats], [
          "NOUN",
          "guest",
          "Number=Plur",
        ]);
      }
      for (const { words } of parser.parse(quoted)) {
        assertEquals([words[1].upos, words[3].upos], ["PUNCT", "PUNCT"], words[1].form);
      }
    },
  );
}

Deno.test("the README's scores are those of the records", async () => {
  const results = await recordedResults("english");
  const readme = Deno.readTextFileSync(packagePath("README.md"));
  for (const name of SHIPPED) {
    const mean = byDomain(results).find((line) => line.system === name && line.domain === "mean");
    const ewt = results.evaluations.find(({ row }) => row === `${name}:ud-en-ewt`);
    const score = mean?.f1 ?? ewt.record.test.scores.las;
    assertEquals(readme.match(`\\| \`${name}\` +\\| +([\\d.]+) `)[1], score.toFixed(1), name);
  }
});
