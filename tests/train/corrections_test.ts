/** Going on from `en-dependency` with a few corrected trees. */
import { assert, assertEquals, assertStringIncludes } from "#assert";
import { formatConllu, formsOf, loadParser, readConll, train } from "../../lib/mod.ts";
import { readCard, readModel } from "../../lib/network/folder.ts";
import { shippedFolder, studiedFolder } from "../../lib/network/shipped.ts";
import { sample, scratch } from "../support/harness.ts";
import { notices } from "../support/notices.ts";

const ELSEWHERE = [
  "She sold the red bed and fed her children bread in February.",
  "Investors were buying shares of companies that had been losing money.",
  "I'd like to thank you for your patience, but we can't ship these until Monday.",
  "The two women said they ran faster than anyone expected.",
].join(" ");

const CORRECTIONS = { doctor: { lemma: "physician" }, sailor: { upos: "PROPN" } };
const corrected = (tree) => ({
  ...tree,
  words: tree.words.map((word) => ({ ...word, ...CORRECTIONS[word.form] })),
});
const columns = (trees) =>
  trees.flatMap(({ words }) => words.map((w) => `${w.form} ${w.lemma} ${w.upos}`));

Deno.test("a model that goes on from en-dependency", async (t) => {
  await using folder = scratch();
  using shipped = await loadParser("en-dependency");
  const sentences = (await readConll(sample("train.conllu"))).map(formsOf);
  const isCorrected = (words) => Number(words.some((word) => word in CORRECTIONS));
  const chosen = sentences.toSorted((a, b) => isCorrected(b) - isCorrected(a)).slice(0, 36);
  const trees = shipped.parse(chosen).map(corrected).map(formatConllu);
  const corpus = {
    train: folder.file(
      "train.conllu",
      trees.slice(0, 32).join("").replace("\tnsubj\t", "\tnsbuj\t"),
    ),
    dev: folder.file("dev.conllu", trees.slice(32).join("")),
  };
  const set = { "training.schedule": { kind: "linear", length: 1, unit: "steps", checks: 1 } };
  const options = { corpus, from: "en-dependency", set, segment: true };
  let trained;
  const said = await notices(async () => {
    const onProgress = ({ stage, step }) => void (step === 1 && console.error(`${stage} begins`));
    trained = await train("dependency", { ...options, onProgress });
  });
  using parser = await loadParser(trained.folder);

  await t.step("lists its new labels before it trains", () => {
    assertEquals(said.match(/^New .*|parser begins/gm), [
      "New relations, with their counts: nsbuj (1).",
      "parser begins",
    ]);
  });

  await t.step("learns the corrected lemma and tag, in a sentence that it never saw", () => {
    const found = columns(parser.parse("Our doctor has never met that sailor."));
    assertEquals([found[1], found[6]], ["doctor physician NOUN", "sailor sailor PROPN"]);
  });

  await t.step("keeps the lemmas of other words, and their tags but for a near tie", () => {
    const [before, after] = [shipped, parser].map((one) => columns(one.parse(ELSEWHERE)));
    assertStringIncludes(after.join(), "red red ADJ");
    const lemmas = (all) => all.map((word) => word.replace(/ \S+$/, ""));
    assertEquals(lemmas(after), lemmas(before));
    const changed = after.filter((word, i) => word !== before[i]);
    assert(changed.length <= 2, changed.join());
  });

  await t.step("keeps its segmenter's settings and symbols, and moves its weights", async () => {
    const [before, after] = await Array.fromAsync(
      [shippedFolder("en-dependency"), trained.folder],
      async (model) => (await readModel(model)).networks.segmenter,
    );
    const { symbols } = before.description.inventory;
    assertEquals(after.description.settings, before.description.settings);
    assertEquals(after.description.inventory.symbols.slice(0, symbols.length), symbols);
    const [old, moved] = [before, after].map(({ weights }) => weights.get("output.weight").values);
    const farthest = Math.max(...old.map((x, i) => Math.abs(x - moved[i])));
    assert(farthest > 0 && farthest < 0.2, `${farthest}`);
  });
});

Deno.test("a few trees do not put a fresh annotator's tags in place of a trained tagger's", async () => {
  const corpus = { train: sample("test.conllu"), dev: sample("dev.conllu") };
  const set = { "tagger.training.schedule.leastSteps": 1, "tagger.training.schedule.length": 1 };
  const options = {
    corpus,
    from: studiedFolder("en-dependency-tiny"),
    scale: "smoke",
    steps: 1,
    set,
  };
  const { folder } = await train("dependency", { ...options, onProgress() {} });
  assertEquals(Object.keys((await readCard(folder)).networks), ["parser", "tagger"]);
});
