import { assert, assertAlmostEquals, assertEquals, assertNotEquals } from "#assert";
import { withStockOps } from "../../lib/engine/backend.ts";
import { valueAndGradients } from "../../lib/engine/gradient.ts";
import { Parameters } from "../../lib/engine/parameters.ts";
import { tf } from "../../lib/engine/tf.ts";
import { loadParser, wordsOf } from "../../lib/mod.ts";
import { cachePath, packagePath } from "../../lib/support/paths.ts";
import { spacing, spacingByScript, Subwords } from "../../lib/words/bert/subwords.ts";
import { buildWords } from "../../lib/words/build.ts";
import { filesOf, fixture, open, smoke } from "../support/encoders.ts";
import { run, scratch, testWith } from "../support/harness.ts";

/** The reference text has spaces around its Chinese word. */
const AS_WRITTEN = { byScript: false };

/** `reference` is what `fixtures/bert_reference.py` prints. */
function assertMatches(bert, reference) {
  const subwords = new Subwords(bert.state.tokenizer);
  assertEquals(reference.ids.map(([word]) => [word, subwords.of(word)]), reference.ids);
  const vectors = bert.vectors(reference.sentences).flat();
  assertEquals(vectors.length, reference.vectors.length);
  vectors.forEach((x, i) => {
    const expected = reference.vectors[i];
    assertAlmostEquals(x, expected, 1e-4 * Math.max(1, Math.abs(expected)));
  });
  tf.tidy(() => {
    const names = Object.keys(reference.gradients);
    const inputs = names.map((name) => bert.parameters.all.get(`0.${name}`).value);
    const loss = () => tf.sum(tf.sin(bert.embed(reference.sentences)));
    valueAndGradients(loss, inputs).gradients.forEach((gradient, k) => {
      const expected = reference.gradients[names[k]];
      const found = gradient.dataSync();
      const size = Math.max(...expected.map(Math.abs));
      assert(size > 0, names[k]);
      expected.forEach((x, i) => assertAlmostEquals(found[i], x, 1e-3 * size, names[k]));
    });
  });
}

for (const family of ["bert", "roberta", "xlm-roberta", "camembert", "distilbert", "modernbert"]) {
  Deno.test(`a tiny ${family} has the ids, states and gradients of transformers, fused and stock`, async () => {
    using bert = await open({ file: fixture(family), ...AS_WRITTEN });
    const reference = JSON.parse(Deno.readTextFileSync(`${fixture(family)}/reference.json`));
    assertMatches(bert, reference);
    withStockOps(() => assertMatches(bert, reference));
  });

  Deno.test(`a parser over a tiny ${family} is stored, and parses past its longest input`, async () => {
    const { folder } = await smoke("constituency", {}, `bert:${fixture(family)}`);
    using parser = await loadParser(folder);
    const sentences = [Array(60).fill("zqxjv"), ["a", "\u200b", "b", "."]];
    assertEquals(parser.parse(sentences).map(wordsOf), sentences);
  });
}

/** A folder with the tiny RoBERTa, whose `ByteLevel` has gone through `change`. */
function withPreTokenizer(folder, change) {
  const files = filesOf(fixture("roberta"));
  const tokenizer = JSON.parse(new TextDecoder().decode(files["tokenizer.json"]));
  const changed = { ...tokenizer, pre_tokenizer: change(tokenizer.pre_tokenizer) };
  for (const [name, bytes] of Object.entries(files)) folder.file(name, bytes);
  folder.file("tokenizer.json", JSON.stringify(changed));
  return folder.path();
}

const inSequence = (...pretokenizers) => ({ type: "Sequence", pretokenizers });

Deno.test("a ByteLevel reads spaces inside a Sequence too, and where it adds the first", async () => {
  await using folder = scratch();
  const reference = JSON.parse(Deno.readTextFileSync(`${fixture("roberta")}/reference.json`));
  using nested = await open({
    file: withPreTokenizer(folder, (bytes) => inSequence(inSequence(bytes))),
    ...AS_WRITTEN,
  });
  assertMatches(nested, reference);

  // What `tokenizers` gives for "cat's cat (12)".
  const words = ["cat", "'s", "cat", "(", "12", ")"];
  const expected = [
    [(bytes) => ({ ...bytes, add_prefix_space: true }), [262, 264, 262, 263, 20, 21, 12]],
    [(bytes) => inSequence({ type: "Digits", individual_digits: true }, bytes), [
      70,
      261,
      264,
      262,
      263,
      20,
      21,
      12,
    ]],
  ];
  for (const [change, ids] of expected) {
    using bert = await open({ file: withPreTokenizer(folder, change) });
    const subwords = new Subwords(bert.state.tokenizer);
    assertEquals(spacing(words).flatMap((before, i) => subwords.of(words[i], before)), ids);
  }
});

Deno.test("a stored model that learned without its spaces still parses without them", async () => {
  await using folder = scratch();
  const file = withPreTokenizer(folder, inSequence);
  using bert = await open({ file });
  const spec = {
    kind: "bert",
    file,
    subword: "last",
    tunedLayers: null,
    rateShare: 1,
    pretrained: true,
  };
  const [earlier, unspaced, now] = [true, false, bert.state.spaced].map((spaced) => {
    const parameters = new Parameters({ weights: bert.parameters.snapshot() });
    const words = buildWords([spec], [{ ...bert.state, spaced }], parameters);
    const vectors = tf.tidy(() => words.embed([{ words: ["a", "cat"] }]).arraySync());
    parameters.dispose();
    return vectors;
  });
  assertEquals(earlier, unspaced);
  assertNotEquals(earlier, now);
});

const REAL = [
  "google-bert/bert-base-cased",
  "sentence-transformers/all-MiniLM-L6-v2",
  "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  "FacebookAI/roberta-base",
  "FacebookAI/xlm-roberta-base",
  "distilbert/distilbert-base-uncased",
  "answerdotai/ModernBERT-base",
];
for (const hub of REAL) {
  // A Python with torch and transformers, under that name. With it, a hub that is down is a failure.
  testWith(
    ["transformers-python"],
    `${hub} has the ids, states and gradients of transformers`,
    async () => {
      using bert = await open({ hub, ...AS_WRITTEN });
      const script = packagePath("tests", "fixtures", "bert_reference.py");
      const { out, err } = await run("transformers-python", [script, cachePath("hub", hub)]);
      assert(out, err);
      assertMatches(bert, JSON.parse(out));
    },
  );
}

Deno.test("tokenised words get back the spaces of running text", () => {
  const written = (tokenised) => {
    const words = tokenised.split(" ");
    return spacing(words).map((before, i) => (before === "space" ? " " : "") + words[i]).join("");
  };
  assertEquals(
    written(`She did n't pay $ 5 ( 3 % ) , " ever " .`),
    `She didn't pay $5 (3%), "ever".`,
  );
  assertEquals(written("the dogs ' well - known ' trick '"), "the dogs' well-known 'trick'");
  assertEquals(written("`` Go -LRB- now -RRB- ''"), "``Go -LRB-now-RRB-''");
});

Deno.test("words are spaced by their script", () => {
  for (const text of ["猫|が|寝|た|。", "แมว|นอน", "¿|Qué pasa|?", "Il mange l'|avocat|."]) {
    const words = text.split(/[ |]/);
    const marks = { start: "", space: " ", word: "|" };
    assertEquals(spacingByScript(words).map((at, i) => marks[at] + words[i]).join(""), text);
  }
});

Deno.test("a new model spaces words by their script, and a stored one as it learned to", async () => {
  const file = fixture("roberta");
  using bert = await open({ file });
  const spec = { kind: "bert", file, subword: "first", tunedLayers: null, rateShare: 1 };
  const vectors = (state, byScript?) => {
    const parameters = new Parameters({ weights: bert.parameters.snapshot() });
    const words = buildWords([{ ...spec, pretrained: true, byScript }], [state], parameters);
    const found = tf.tidy(() => words.embed([{ words: ["l'", "eau"] }]).arraySync());
    parameters.dispose();
    return found;
  };
  const stored = { ...bert.state, spaced: "always" };
  assertEquals(vectors(bert.state), vectors(stored, true));
  assertEquals(vectors(stored), vectors(bert.state, false));
  assertNotEquals(vectors(stored), vectors(bert.state));
});
