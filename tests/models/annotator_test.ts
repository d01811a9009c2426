import { assert, assertEquals, assertRejects, assertStringIncludes } from "#assert";
import { formatConllu, loadParser, parseConll, ParselabError, train } from "../../lib/mod.ts";
import { studiedFolder } from "../../lib/network/shipped.ts";
import { range } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";
import { parselab, scratch } from "../support/harness.ts";

/** Sentences of an invented language, in which "du" is "de le", and nouns' plurals end in "ok". */
function invented(n, seed) {
  const random = new Random(seed);
  const stem = () => range(4).map(() => "bcfgmnprst"[random.below(10)]).join("");
  const noun = (id, head, label, misc) => {
    const lemma = stem();
    const [form, number] = random.below(2) ? [`${lemma}ok`, "Plur"] : [lemma, "Sing"];
    return {
      form,
      row: `${id} ${form} ${lemma} NOUN _ Number=${number} ${head} ${label} _ ${misc}`,
    };
  };
  return range(n).map((i) => {
    const subject = noun(1, 2, "nsubj", "_");
    const object = noun(5, 2, "obl", "SpaceAfter=No");
    const rows = [
      subject.row,
      "2 va aller VERB _ _ 0 root _ _",
      "3-4 du _ _ _ _ _ _ _ _",
      "3 de de ADP _ _ 5 case _ _",
      "4 le le DET _ _ 5 det _ _",
      object.row,
      "6 . . PUNCT _ _ 2 punct _ _",
    ].join("\n").replaceAll(" ", "\t");
    return `# sent_id = ${i}\n# text = ${subject.form} va du ${object.form}.\n${rows}\n\n`;
  }).join("");
}

const SENTENCE = "mmmmok va de le rrrr .".split(" ");
const column = (tree, name) => tree.words.map((word) => word[name]).join(" ");

Deno.test("a model goes from raw text to every column that its treebank has", async (t) => {
  await using folder = scratch();
  const corpus = {
    train: folder.file("train.conllu", invented(200, "train")),
    dev: folder.file("dev.conllu", invented(20, "dev")),
  };
  const model = folder.path("model");
  const trained = await parselab([
    ...`train dependency --scale smoke --steps 40 --segment --json`.split(" "),
    "--set=annotator.training.schedule.leastSteps=120",
    "--set=annotator.settings.narrow=16",
    "--set=segmenter.training.schedule.length=100",
    `--train=${corpus.train}`,
    `--dev=${corpus.dev}`,
    `--out=${model}`,
  ]);
  assertEquals(trained.code, 0, trained.err);
  assertStringIncludes(trained.err, "Not learned, since no training word has one: XPOS.");
  const summary = JSON.parse(trained.out);
  using parser = await loadParser(model);

  await t.step("words that it never saw get their lemmas and features", () => {
    const [first, second] = parser.parse("mmmmok va du rrrr. ssss va du ttttok.");
    assertEquals(column(first, "form"), "mmmmok va de le rrrr .");
    assertEquals(column(first, "lemma"), "mmmm aller de le rrrr .");
    assertEquals(column(second, "feats"), "Number=Sing _ _ _ Number=Plur _");
    assertEquals(column(second, "xpos"), "_ _ _ _ _ _");
    assertStringIncludes(formatConllu(first), "3-4\tdu\t");
  });

  await t.step("its record has the scores of the commands on raw text", async () => {
    const text = Deno.readTextFileSync(corpus.dev).match(/(?<=# text = ).*/g).join(" ");
    const parsed = await parselab(["parse", model], { stdin: text });
    const scored = await parselab(["score", corpus.dev, "-", "--conll18", "--json"], {
      stdin: parsed.out,
    });
    const scores = JSON.parse(scored.out);
    for (const [name, score] of Object.entries(summary.fromText.dev)) {
      assert(Math.abs(scores[name] - score) < 0.01 && score > 90, `${name} ${score}`);
    }
  });

  await t.step(
    "a column that the input fills is kept, unless all are to be predicted",
    async () => {
      const text = SENTENCE
        .map((form, i) => `${i + 1} ${form} MINE ADJ XX _ _ _ _ _\n`).join("").replaceAll(
          " ",
          "\t",
        );
      const [kept] = parser.parse(parseConll(text));
      assertEquals(["lemma", "xpos", "upos", "feats"].map((name) => kept.words[0][name]), [
        "MINE",
        "XX",
        "NOUN",
        "Number=Plur",
      ]);
      const { out, err } = await parselab(["parse", model, "--predict-all"], { stdin: text });
      assertEquals(parseConll(out), parser.parse(parseConll(text), { predictAll: true }));
      assertStringIncludes(out, "1\tmmmmok\tmmmm\tNOUN\t_\tNumber=Plur");
      assertEquals(err, "");
    },
  );

  const quick = { corpus, scale: "smoke", steps: 40, onProgress() {} };
  await t.step("the parser's run is the same without its companions", async () => {
    const { record, folder } = await train("dependency", { ...quick, annotate: false });
    assertEquals([record.hash, record.dev.scores.uas], [summary.hash, summary.dev.uas]);
    using bare = await loadParser(folder);
    assertEquals(column(bare.parse([["va"]])[0], "lemma"), "_");
  });

  await t.step("a model that goes on from it keeps what its own treebank lacks", async () => {
    const bare = invented(20, "more").replace(/^(\d\t\S+\t)\S+/gm, "$1_");
    const more = { train: folder.file("more.conllu", bare), dev: corpus.dev };
    const set = { "annotator.training.schedule.leastSteps": 2 };
    using next = await loadParser(
      (await train("dependency", { ...quick, corpus: more, steps: 2, from: model, set })).folder,
    );
    assertEquals(column(next.parse("mmmmok va du rrrr.")[0], "lemma"), "mmmm aller de le rrrr .");
  });
});

Deno.test("train fits itself to a treebank and to a budget", async (t) => {
  await using folder = scratch();
  const dev = folder.file("dev.conllu", invented(20, "dev"));
  const trained = (name, text, options) =>
    train("dependency", {
      corpus: { train: folder.file(name, text), dev },
      scale: "smoke",
      tags: false,
      onProgress() {},
      ...options,
    });
  const plain = invented(120, "train");

  await t.step("a missing lemma is not learned as one", async () => {
    const gaps = plain.split("\n\n")
      .map((sentence, s) => s % 3 ? sentence.replace(/^(\d\t\S+\t)\S+/gm, "$1_") : sentence);
    const { record, folder } = await trained("gaps.conllu", gaps.join("\n\n"), {
      annotate: true,
      steps: 40,
    });
    using parser = await loadParser(folder);
    assert(/^mmmm(ok)? aller de le rrrr \.$/.test(column(parser.parse([SENTENCE])[0], "lemma")));
    assertEquals(record.spec.parser.decoder, "eisner");
  });

  await t.step("crossing arcs get a decoder that can give them", async () => {
    const crossing = plain.replaceAll("\t5\tdet\t", "\t1\tdet\t");
    const { record } = await trained("crossing.conllu", crossing, { steps: 1 });
    assertEquals(record.spec.parser.decoder, "spanning-tree");
  });

  await t.step("no network trains for more than the steps given", async () => {
    const last = new Map();
    const onProgress = ({ stage, step }) => void last.set(stage, step);
    await trained("plain.conllu", plain, { tags: true, segment: true, steps: 3, onProgress });
    assertEquals([...last.values()], [3, 3, 3, 3, 3, 3]);
  });

  await t.step("a column that scores too little on dev is not given", async () => {
    const shuffled = plain.replace(/Number=\w+/g, (_, at) => `Number=${at % 7}`);
    const set = { "annotator.leastAccuracy": 88 };
    const { folder } = await trained("noise.conllu", shuffled, { annotate: true, steps: 40, set });
    using parser = await loadParser(folder);
    const [{ words: [word] }] = parser.parse([SENTENCE]);
    assertEquals([word.upos, word.feats], ["NOUN", "_"]);
  });
});

Deno.test("companions that a model cannot have are refused before training", async () => {
  const refusals = [
    [{ annotate: true }, "only a dependency parser annotates"],
    [{ set: { "segmenter.window": 50 } }, "no segmenter to set"],
    [{ segment: true, set: { "segmenter.widow": 50 } }, "there is no setting widow"],
  ];
  for (const [change, cause] of refusals) {
    await assertRejects(
      () => train("constituency", { corpus: "sample", ...change }),
      ParselabError,
      cause,
    );
  }
});

Deno.test("a model splits hyphens as its treebank does", async () => {
  using phrases = await loadParser(studiedFolder("en-constituency-tiny"));
  using arcs = await loadParser("en-dependency-tiny");
  assertStringIncludes(JSON.stringify(phrases.parse("A well-known cat.")), '"well-known"');
  assertEquals(column(arcs.parse("A well-known cat.")[0], "form"), "A well - known cat .");
});
