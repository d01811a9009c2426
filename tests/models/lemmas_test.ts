import { assert, assertEquals } from "#assert";
import fc from "npm:fast-check@4.3.0";
import { agreeing, tagsIn } from "../../lib/models/annotator/agreement.ts";
import {
  applyScript,
  extendLemmas,
  lemmasIn,
  Lemmatiser,
  scriptFor,
} from "../../lib/models/annotator/lemmas.ts";
import { oneToASlot } from "../../lib/parsing/annotated.ts";
import { wordNet } from "../../lib/models/annotator/wordnet.ts";

Deno.test("a script turns its form into its lemma, whatever they are", () => {
  const word = fc.string({ unit: fc.constantFrom(..."abABßİı😀😁_"), minLength: 1, maxLength: 6 });
  const holds = (form, lemma, locale) =>
    applyScript(scriptFor(form, lemma, locale), form, locale) === lemma;
  const locales = fc.constantFrom(undefined, "tr");
  fc.assert(fc.property(word, word, locales, holds), { seed: 1, numRuns: 2000 });
});

Deno.test("a script carries over to words of its kind, and to no others", () => {
  assertEquals(applyScript(scriptFor("Ponies", "pony"), "flies"), "fly");
  assertEquals(applyScript(scriptFor("gemacht", "machen"), "gesagt"), "sagen");
  assertEquals(applyScript(scriptFor("PARISBAN", "Paris"), "Bécsben"), undefined);
  assertEquals(applyScript(scriptFor("cats", "cat"), "s"), undefined);
});

const entries = (upos, text) =>
  text.split(" ").map((pair) => pair.split(">")).map(([form, lemma]) => ({ form, upos, lemma }));

/** With a head that likes a script the better the more it cuts, and the word itself least. */
function eager(lemmas) {
  const scores = Float32Array.from(lemmas.lemma, (name) => JSON.parse(name)?.[3].length ?? 9);
  return (form, upos) => new Lemmatiser(lemmas).lemmaOf(form, upos, scores);
}

const VERBS = entries("VERB", "go>go run>run eat>eat walked>walk talked>talk asked>ask 're>be");

Deno.test("with a lexicon, a lemma is a real word or the form itself", async () => {
  const nouns = entries("NOUN", "cats>cat dogs>dog cups>cup");
  const lemmaOf = eager({ ...lemmasIn([...VERBS, ...nouns]), lexicon: await wordNet() });
  const forms = "shed-ed jumped swam Swam zorbled ’re".split(" ");
  assertEquals(
    forms.map((form) => lemmaOf(form, "VERB")).join(" "),
    "shed-ed jump swim swim zorbled be",
  );
  assertEquals(lemmaOf("www.a.org/Big/Cats", "NOUN"), "www.a.org/Big/Cats");
  assertEquals(lemmaOf("cafe\u0301", "NOUN"), "café");
});

Deno.test("no script is learned from one odd word, and a later treebank corrects an earlier", () => {
  const known = lemmasIn([...VERBS, ...entries("VERB", "Mon.>Monday")]);
  assertEquals(["Mon.", "Fig.", "zorbled"].map((form) => eager(known)(form, "VERB")), [
    "Monday",
    "Fig.",
    "zorbl",
  ]);
  const lemmaOf = eager(extendLemmas(known, lemmasIn(entries("VERB", "walked>stroll"), known)));
  assertEquals([lemmaOf("walked", "VERB"), lemmaOf("talked", "VERB")], ["stroll", "talk"]);
});

Deno.test("a lemma follows its treebank in capitals and in numbers, and may be a compound", async () => {
  const lemmaOf = eager({
    ...lemmasIn([
      ...entries("NOUN", "Cats>cat dogs>dog cups>cup a>a b>b c>c"),
      ...entries("PROPN", "Ann>Ann Bo>Bo Cy>Cy"),
      ...entries("NUM", "1,000>1000"),
    ]),
    lexicon: await wordNet(),
  });
  const words = [["Hobby", "PROPN"], ["Screenshots", "NOUN"], ["12,500", "NUM"], ["DUI", "NOUN"]];
  assertEquals(words.map((word) => lemmaOf(...word)), ["Hobby", "screenshot", "12500", "dui"]);
});

Deno.test("a treebank with dotless ı lowers its capitals in the Turkish way", () => {
  const lemmaOf = eager(lemmasIn(entries("NOUN", "kızlar>kız atlar>at yollar>yol")));
  assertEquals([lemmaOf("İnsanlar", "NOUN"), lemmaOf("Işıklar", "NOUN")], ["insan", "ışık"]);
});

Deno.test("tags and relation are the best that the treebank has together, by enumeration", () => {
  const word = fc.record({
    upos: fc.constantFrom("DET", "NOUN", "VERB"),
    feats: fc.constantFrom("_", "A=1", "B=1"),
    deprel: fc.constantFrom("det", "obj"),
  });
  const row = fc.array(fc.integer({ min: 0, max: 99 }), { minLength: 3, maxLength: 3 });
  const holds = (words, rows) => {
    const tags = tagsIn(words);
    const scores = [tags.upos, tags.feats].map((all, c) =>
      Float32Array.from(rows[c].slice(0, all.length))
    );
    const relations = Object.keys(tags.relations).map((name, r) => [name, rows[2][r]])
      .sort((a, b) => b[1] - a[1]);
    const allowed = relations.flatMap(([relation]) =>
      words.filter(({ upos }) =>
        relation === "obj" || words.some((w) => w.deprel === "det" && w.upos === upos)
      ).map(({ upos, feats }) => [relation, tags.upos.indexOf(upos), tags.feats.indexOf(feats)])
    );
    const scoreOf = ([relation, u, f]) =>
      new Map(relations).get(relation) + scores[0][u] + scores[1][f];
    const { relation, classes } = agreeing(tags)(scores, relations);
    assert(allowed.some((one) => `${one}` === `${relation},${classes}`));
    assertEquals(scoreOf([relation, ...classes]), Math.max(...allowed.map(scoreOf)));
  };
  const words = fc.array(word, { minLength: 1, maxLength: 6 });
  fc.assert(fc.property(words, fc.tuple(row, row, row), holds), { seed: 1, numRuns: 500 });
});

Deno.test("of a head's two objects, the less sure gets another relation", () => {
  const rows = [[5, 4, 0], [3, 0, 1], [9, 0, 0], [0, 2, 0]].map((row) => Float32Array.from(row));
  const kept = oneToASlot(rows, [7, 7, 8, 7], ["object", undefined, "subject"]);
  assertEquals(kept.map((row) => row.indexOf(Math.max(...row))), [1, 0, 0, 1]);
});
