import { assert, assertEquals, assertThrows } from "#assert";
import { formatConllu, leaves, loadCorpus, loadParser } from "../../lib/mod.ts";
import { SHIPPED, shippedFolder } from "../../lib/network/shipped.ts";
import { readCard } from "../../lib/network/folder.ts";
import { readRecord } from "../../lib/runs/record.ts";
import { recipeOf } from "../../lib/studies/shipped/recipes.ts";
import { byDomain } from "../../lib/studies/shipped/figures.ts";
import { recordedResults } from "../../lib/studies/registry.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { brackets } from "../../lib/treebank/tree.ts";
import { notices } from "../support/notices.ts";
import { run, scratch, shared, testWith, withVariables } from "../support/harness.ts";

const QUOTES = [['"', '"'], ["``", "''"], ["“", "”"], ["‘", "’"], ["«", "»"], ["„", "“"]];
const quoted = QUOTES.map(([open, close]) => ["Her", open, "new", close, "car", "broke", "."]);
const CALM = "The guests must leave their coats at the door .".split(" ");
const cases = [CALM, CALM.map((word) => word.toUpperCase())];

Deno.test("a shipped parser is within 30 MB, and is the run of its recipe", async () => {
  const plain = (spec) =>
    JSON.parse(JSON.stringify({ ...spec, corpus: 0, distil: { ...spec.distil, text: 0 } }));
  for (const name of SHIPPED) {
    const folder = shippedFolder(name);
    const bytes = sum(
      [...Deno.readDirSync(folder)].map((f) => Deno.statSync(`${folder}/${f.name}`).size),
    );
    assert(bytes <= 30e6, `${name}: ${bytes}`);
    const { training, calibration, languages } = await readCard(folder);
    assert(calibration ?? languages.every((one) => one.calibration), name);
    const { hash, spec, companions } = await readRecord(`${folder}/record.json`);
    const recipe = recipeOf(name);
    assertEquals([training.run, plain(spec)], [hash, plain(recipe.spec)]);
    assertEquals(companions, JSON.parse(JSON.stringify(recipe.parts)));
  }
});

Deno.test("a shipped parser's card names each source once, with its licence and credit", async () => {
  for (const name of SHIPPED) {
    const { sources, licence } = (await readCard(shippedFolder(name))).training;
    assertEquals(new Set(sources.map(({ corpus }) => corpus)).size, sources.length, name);
    assert(sources.every((one) => one.credit && !one.licence.startsWith("That of")), name);
    assert(sources.some(({ corpus }) => corpus.includes("roberta")), name);
    assertEquals(licence.includes("CC BY-SA"), name !== "en-constituency-large", name);
  }
});

Deno.test("the shipped parsers have all their scores, and 8 bits cost them under 0.1", async () => {
  const { evaluations, missing } = await recordedResults("english");
  assertEquals([missing, (await recordedResults("many_languages")).missing], [[], []]);
  const onDev = evaluations.filter(({ record }) => record.dev);
  assertEquals(onDev.length, 6);
  for (const { record: { spec, dev: { scores } } } of onDev) {
    const trained = (await readRecord(`${shippedFolder(spec.shipped)}/record.json`)).dev.scores;
    assert((trained.f1 ?? trained.las) - (scores.f1 ?? scores.las) < 0.1, spec.shipped);
  }
});

for (const name of ["en-dependency-tiny", "en-dependency"]) {
  Deno.test(`${name} gives lemmas that are words`, async () => {
    using parser = await loadParser(name);
    const lemmas = (text) =>
      parser.parse(text).map(({ words }) => words.map(({ lemma }) => lemma).join(" ")).join(" | ");
    assertEquals(lemmas("She fled the city."), "she flee the city .");
    assertEquals(
      lemmas("He stole it, tore it, sang, rode away and shook."),
      "he steal it , tear it , sing , ride away and shake .",
    );
    assertEquals(
      lemmas("They were singing and plotted a route."),
      "they be sing and plot a route .",
    );
    assertEquals(lemmas("See Fig. 3.").toLowerCase(), "see fig. 3 .");
    assertEquals(
      lemmas("We’ll go if they’re sure I’m right."),
      "we will go if they be sure I be right .",
    );
    assertEquals(lemmas("See www.example.com/News/Stories"), "see www.example.com/News/Stories");
    assertEquals(lemmas("The cafe\u0301 bore his name."), "the café bear his name .");
  });
}

testWith(
  ["../shared", "udvalidate"],
  "UD's validator finds few errors on EWT's test set",
  async () => {
    await using folder = scratch();
    using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
    using parser = await loadParser("en-dependency");
    const { test } = await loadCorpus("dependency", "ud-en-ewt");
    const trees = parser.parse(test, { predictAll: true }).map(formatConllu).join("");
    const { out, err } = await run("udvalidate", ["--lang=en", folder.file("test.conllu", trees)]);
    const errors = Number((out + err).match(/with (\d+) errors/)[1]);
    assert(errors <= 60, `${errors}`);
  },
);

testWith(
  ["transformers-python"],
  "multi-dependency parses raw text in the language named",
  async () => {
    using parser = await loadParser("multi-dependency");
    const column = (text, language, name) =>
      parser.parse(text, { language }).flatMap(({ words }) => words.map((word) => word[name])).join(
        " ",
      );
    const french = "L'enfant parle du livre.";
    assertEquals(column(french, "fr", "form"), "L' enfant parle de le livre .");
    assertEquals(column(french, "French", "lemma"), "le enfant parler de le livre .");
    assertEquals(column("Wir gehen zum Bahnhof.", "de-AT", "upos"), "PRON VERB ADP DET NOUN PUNCT");
    // English has no such subtype.
    assert(column(french, "fr", "deprel").includes("obl:arg"));
    assert(!column(french, "en", "deprel").includes("obl:arg"));
    assertThrows(() => parser.parse(french), Error, "fr (ud-fr-gsd-part)");
    const said = await notices(() => {
      assertEquals(column("Mtoto anasoma kitabu.", "sw", "upos"), "X X X X");
      for (const _ of [1, 2]) assertEquals(column("Kitap okudum.", "tr", "lemma"), "_ _ _");
    });
    assertEquals(said.match(/not learned Swahili|no FEATS, LEMMA in Turkish/g).length, 2);
  },
);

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
        // Both single marks are read as ', and the large parser may take the first for the second.
        const opening = size && words[1].word === "‘" ? ["``", "''"] : ["``"];
        assert(opening.includes(words[1].tag), words[1].word);
        assertEquals(words[3].tag, "''", words[1].word);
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
  for (const name of SHIPPED.filter((name) => name.startsWith("en-"))) {
    const mean = byDomain(results).find((line) => line.system === name && line.domain === "mean");
    const ewt = results.evaluations.find(({ row }) => row === `${name}:ud-en-ewt`);
    const score = mean?.f1 ?? ewt.record.test.scores.las;
    assertEquals(readme.match(`\\| \`${name}\` +\\| +([\\d.]+) `)[1], score.toFixed(1), name);
  }
});
