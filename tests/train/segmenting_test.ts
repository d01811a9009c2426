import { assert, assertEquals, assertRejects, assertStringIncludes } from "#assert";
import { openNetwork } from "../../lib/models/network.ts";
import { SEGMENTER } from "../../lib/models/segmenter/entry.ts";
import { segmenter as model } from "../../lib/models/segmenter/model.ts";
import { learnedSplitter } from "../../lib/models/segmenter/splitter.ts";
import { range } from "../../lib/support/arrays.ts";
import { Interrupted } from "../../lib/support/interrupt.ts";
import { parseItems } from "../../lib/support/lines.ts";
import { Random } from "../../lib/support/random.ts";
import { trainSegmenter } from "../../lib/train/segmenting.ts";
import { conllFormat } from "../../lib/treebank/conll.ts";
import { scratch } from "../support/harness.ts";

const training = { run: "", corpus: "invented", licence: "", credit: "" };
const homeIn = (folder, name) => ({ home: folder.path(name), precision: "F16", training });

/** Train and dev sentences of six random phrases each. */
function invented(phrases, treeOf) {
  const random = new Random("invented");
  const some = (n) =>
    range(n).map(() => treeOf(range(6).map(() => phrases[random.below(phrases.length)])));
  return { train: some(200), dev: some(20) };
}

const FRENCH = invented(["du pain", "l'eau", "M. Roux", "dort", "2 000 ans", "voit"], (phrases) => {
  const text = `Il ${phrases.join(" ")}.`;
  const row = (id, form) => [id, form, ..."________"].join("\t");
  const lines = [`# text = ${text}`];
  let id = 0;
  for (const token of text.match(/2 000|M\.|l'|\w+|\./g)) {
    if (token === "du") lines.push(row(`${id + 1}-${id + 2}`, token));
    for (const word of token === "du" ? ["de", "le"] : [token]) {
      id++;
      lines.push(row(id, word));
    }
  }
  return parseItems([...lines, ""], conllFormat)[0].tree;
});

Deno.test("a segmenter learns a treebank's tokens, and a stopped run ends the same", async () => {
  await using folder = scratch();
  const whole = await trainSegmenter(SEGMENTER.smoke, homeIn(folder, "whole"), FRENCH, {});
  assertEquals(whole.dev, { tokens: 100, words: 100, sentences: 100 });
  assertEquals(whole.notes, []);

  using opened = openNetwork(model, whole.network);
  const segmenter = learnedSplitter(opened);
  const text = "Il voit M. Roux du pain. Il dort l’eau 2 000 ans.";
  const found = segmenter.split(text);
  assertEquals(found.map(({ words }) => words.join("|")), [
    "Il|voit|M.|Roux|de|le|pain|.",
    "Il|dort|l’|eau|2 000|ans|.",
  ]);
  assertEquals(parseItems(text, segmenter.text), found);
  assertEquals(parseItems(text, segmenter.lines)[0].words, found.flatMap(({ words }) => words));
  const address = `https://example.org/${"a.b-".repeat(1500)}c`;
  assert(parseItems(`Il voit ${address} dort.`, segmenter.lines)[0].words.includes(address));

  const stop = new AbortController();
  const steps = [];
  const again = (signal?) =>
    trainSegmenter(SEGMENTER.smoke, homeIn(folder, "stopped"), FRENCH, {
      signal,
      onProgress({ step }) {
        steps.push(step);
        if (step === 30) stop.abort();
      },
    });
  await assertRejects(() => again(stop.signal), Interrupted);
  assertEquals((await again()).network, whole.network);
  await again();
  assertEquals(steps, range(250).map((i) => i + 1));
});

Deno.test("bracketed trees teach it a language without spaces, and it says what it guessed", async () => {
  const corpus = invented(["学生", "喜欢", "生活", "的", "图书馆", "书"], (words) => ({
    label: "TOP",
    children: [...words, "。"].map((word) => ({ tag: "X", word })),
  }));
  await using folder = scratch();
  const { network, notes } = await trainSegmenter(
    SEGMENTER.smoke,
    homeIn(folder, "zh"),
    corpus,
    {},
  );
  assertStringIncludes(notes[0], '200 of 200 training sentences have no "# text"');
  using opened = openNetwork(model, network);
  const segmenter = learnedSplitter(opened);
  assertEquals(
    segmenter.split("学生喜欢图书馆的书。生活的学生。").map(({ words }) => words.join(" ")),
    ["学生 喜欢 图书馆 的 书 。", "生活 的 学生 。"],
  );
});
