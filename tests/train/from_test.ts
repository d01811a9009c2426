/** Going on from a trained parser, and pooling treebanks. */
import { assert, assertEquals, assertRejects } from "#assert";
import {
  formatTree,
  loadCorpus,
  loadParser,
  ParselabError,
  train,
  wordsOf,
} from "../../lib/mod.ts";
import { readModel } from "../../lib/network/folder.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { sample, scratch, shared, testWith, withVariables } from "../support/harness.ts";

const quick = { scale: "smoke", steps: 1, annotate: false, onProgress() {} };
const STILL = { "training.learningRate": 1e-12 };

Deno.test("a span parser keeps what it knew, and learns new labels and characters", async () => {
  await using folder = scratch();
  const tree = "(S (AAA (ЖЖ Ѯx) (NN dog)) (VP (VBD ran)))";
  const file = folder.file("new.mrg", `${tree}\n`.repeat(8));
  const options = { ...quick, from: "en-constituency-tiny", corpus: { train: file, dev: file } };
  const learned = await train("constituency", { ...options, steps: 25 });
  using parser = await loadParser(learned.folder);
  assertEquals(formatTree(parser.parse([["Ѯx", "dog", "ran"]])[0]), `(TOP ${tree})`);
  assertEquals(parser.training.sources.slice(0, 2).map(({ corpus }) => corpus), [
    "new.mrg",
    "en-masc",
  ]);
  const { vocabularies: [, alphabet] } =
    (await readModel(learned.folder)).networks.parser.description;
  assertEquals(alphabet.at(-1), "Ѯ");

  using unmoved = await loadParser(
    (await train("constituency", { ...options, set: STILL })).folder,
  );
  using shipped = await loadParser("en-constituency-tiny");
  const sentences = (await loadCorpus("constituency", "sample")).dev.map(wordsOf);
  const [before, after] = [shipped, unmoved].map((one) => one.parse(sentences).map(formatTree));
  // A new label starts with a score near that of no phrase, so it may win somewhere.
  assertEquals(after.filter((text, i) => !text.includes("AAA") && text !== before[i]), []);
  assert(after.some((text) => !text.includes("AAA")));
});

for (const architecture of ["graph", "biaffine"]) {
  Deno.test(`a ${architecture} parser's labels keep their weights when one sorts before them`, async () => {
    await using folder = scratch();
    const words = `table+bert:${packagePath("tests", "fixtures", "tiny-bert")}`;
    const base = await train("dependency", {
      ...quick,
      corpus: "ud-sample",
      architecture,
      words,
      steps: 40,
    });
    const text = Deno.readTextFileSync(sample("test.conllu"));
    const corpus = {
      train: folder.file("new.conllu", text.replace("\tnsubj\t", "\taaa\t")),
      dev: sample("dev.conllu"),
    };
    const set = { ...STILL, "tagger.training.learningRate": 1e-12 };
    const next = await train("dependency", { ...quick, corpus, from: base.folder, set });
    assertEquals(next.record.dev.scores.uas, base.record.dev.scores.uas);
    assert(
      next.record.dev.scores.las > base.record.dev.scores.las - 3 &&
        base.record.dev.scores.las > 10,
    );
    assertEquals(
      (await readModel(next.folder)).networks.parser.description.inventory.order.at(-1),
      "aaa",
    );
  });
}

Deno.test("one language of a joint model goes on alone", async () => {
  const joint = await train("constituency", { ...quick, corpus: "sample+sample-qaa", steps: 20 });
  const options = { ...quick, corpus: "sample", from: joint.folder, set: STILL };
  await assertRejects(
    () => train("constituency", options),
    ParselabError,
    "one of this joint model's",
  );
  using alone = await loadParser(
    (await train("constituency", { ...options, language: "en" })).folder,
  );
  using both = await loadParser(joint.folder);
  const sentences = (await loadCorpus("constituency", "sample")).train.slice(0, 10).map(wordsOf);
  assertEquals(alone.parse(sentences), both.parse(sentences, { language: "en" }));
});

Deno.test("what cannot go on from a parser is refused", async () => {
  const options = { ...quick, corpus: "sample", from: "en-constituency-tiny" };
  const refusals = [
    [{ from: "en-dependency-tiny" }, "is not a constituency parser"],
    [{ from: "nowhere" }, "neither a model folder"],
    [{ language: "en" }, "this model is not joint"],
    [{ from: undefined, language: "en" }, "it goes with from"],
    [{ words: "table" }, "keeps its architecture, words and tags"],
    [{ set: { "parser.encoder.layers": 1 } }, "no place for the trained weight"],
    [{ corpus: "sample+sample-qaa" }, "a joint model cannot"],
  ];
  for (const [change, cause] of refusals) {
    await assertRejects(
      () => train("constituency", { ...options, ...change }),
      ParselabError,
      cause,
    );
  }
});

Deno.test("only different treebanks of one language and scheme are pooled", async () => {
  await assertRejects(
    () => loadCorpus("constituency", "sample,sample-qaa"),
    ParselabError,
    "cannot be pooled",
  );
  await assertRejects(() => loadCorpus("constituency", "sample,sample"), ParselabError, "twice");
});

testWith(
  ["../shared"],
  "both parts of MASC train one parser, on no held-out sentence",
  async () => {
    using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
    const pool = await loadCorpus("constituency", "en-masc,en-masc-3");
    const heldOut = new Set([...pool.dev, ...pool.test].map((tree) => wordsOf(tree).join(" ")));
    assert(pool.train.length > 27_000);
    assertEquals(
      pool.train.map(wordsOf).filter((words) => words.length >= 6 && heldOut.has(words.join(" "))),
      [],
    );
  },
);
