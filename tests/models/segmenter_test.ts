import fc from "npm:fast-check@4.3.0";
import { assert, assertEquals } from "#assert";
import {
  applyCustoms,
  charactersOf,
  endingsOf,
  MULTIWORD,
  NOTHING,
  SENTENCE,
  TOKEN,
  WORD,
} from "../../lib/models/segmenter/characters.ts";
import { labelled, varied, windowsOf } from "../../lib/models/segmenter/examples.ts";
import { expander, fitRewrites } from "../../lib/models/segmenter/lexicon.ts";
import { scoreSplitting, textOf } from "../../lib/models/segmenter/scores.ts";
import { splittingBy, withUnmarkedEnds } from "../../lib/models/segmenter/splitter.ts";
import { marked, writtenText } from "../../lib/models/segmenter/written.ts";
import { parseItems } from "../../lib/support/lines.ts";
import { Random } from "../../lib/support/random.ts";
import { conllFormat } from "../../lib/treebank/conll.ts";
import { rules, splitText } from "../../lib/treebank/raw_text.ts";
import { codePointRange } from "../../lib/treebank/sentence.ts";
import { formatOf, sentencesOf } from "../../lib/treebank/text/splitter.ts";

/** Rows are "id form" or "id form misc", with ~ for a space in a form. */
function conllu(...rows) {
  const lines = rows.map((row) => {
    if (row === "" || row.startsWith("#")) return row;
    const [id, form, misc = "_"] = row.split(" ");
    return [id, form.replace("~", " "), ..."_______", misc].join("\t");
  });
  return parseItems([...lines, ""], conllFormat).map(({ tree }) => tree);
}

const flat = (words) => ({
  label: "S",
  children: words.split(" ").map((word) => ({ tag: "X", word })),
});

const FRENCH = ["1-2 Au", "1 À", "2 le", "3 km", "4 2~000", "5 ."];

Deno.test("spaces come from the text, else from SpaceAfter, else from a guess", () => {
  const written = (trees) => {
    const { paragraphs, guessed } = writtenText(trees);
    return [textOf(paragraphs), guessed];
  };
  assertEquals(written(conllu("# text = Au km2 000 .", ...FRENCH)), ["Au km2 000 . ", 0]);
  assertEquals(written(conllu("# text = Other words", ...FRENCH)), ["Au km 2 000. ", 1]);
  assertEquals(
    written(conllu("1 a SpaceAfter=No", "2 b", "3 .", "", "# newpar", "1 c")),
    ["ab . \n\nc ", 0],
  );
  assertEquals(
    written([flat("`` I do n't , '' he said -LRB- twice -RRB- ."), flat("Go")]),
    [`"I don't," he said (twice). Go `, 2],
  );
  assertEquals(written([flat("猫 が 2 匹 いる 。"), flat("我 来 ?")]), ["猫が2匹いる。我来?", 2]);
});

Deno.test("each character is labelled with what ends there, however windows are cut", () => {
  const paragraph = labelled(writtenText(conllu(...FRENCH)).paragraphs[0]);
  const characters = ["A", "u ", "k", "m ", "2 ", "0", "0", "0", ". "];
  const [_, M, T] = [NOTHING, MULTIWORD, TOKEN];
  for (let seed = 0; seed < 8; seed++) {
    const windows = windowsOf(paragraph, 4, new Random(seed));
    assertEquals(windows.flatMap(({ words }) => words), characters);
    assertEquals(windows.flatMap(({ gold }) => gold.endings), [
      _,
      M,
      _,
      T,
      _,
      _,
      _,
      T,
      T + SENTENCE,
    ]);
  }
  assertEquals(paragraph.expansions, [{ form: "Au", words: ["À", "le"] }]);
});

Deno.test("a treebank's marks are not in its text, and come back on the words that are found", () => {
  const words = "Ana_Ruiz ging zu@ @m Haus - Tür";
  const { paragraphs, marks } = writtenText([flat(words), flat("Ost-West Nord-Süd")]);
  assertEquals(textOf(paragraphs), "Ana Ruiz ging zum Haus - Tür Ost-West Nord-Süd ");
  const { endings } = labelled(paragraphs[0], marks);
  assertEquals(endings.slice(11, 14), [NOTHING, WORD, TOKEN]);
  const oracle = {
    cut: () => [{ endings }],
    joins: () => true,
    wordsOf: (pieces) => marked(pieces, marks),
  };
  const found = sentencesOf(splittingBy(oracle), textOf(paragraphs));
  assertEquals(found[0].words.join(" "), words);
  assertEquals(scoreSplitting(found, paragraphs), { tokens: 100, words: 100, sentences: 100 });
});

Deno.test("training also sees a treebank that sets its marks apart as people write", () => {
  const tree = conllu("# text = thành phố , σ την .", "1 thành~phố", "2 ,", "3 σ", "4 την", "5 .");
  const { paragraphs } = writtenText(Array(100).fill(tree[0]));
  const text = textOf(varied(paragraphs, new Random(1), /^σ τ/));
  for (const way of ["phố , σ την .", "phố, στην.", "PHỐ", "?"]) assert(text.includes(way), way);
});

Deno.test("where no end is likely, one is made once the chances add up to one", () => {
  const ends = (chances) => {
    const logits = chances.flatMap((p) => [-9, Math.log(1 - p), -9, Math.log(p), -9]);
    return [...endingsOf(Float32Array.from(logits), 5)].map((e) => Number(e === TOKEN + SENTENCE));
  };
  assertEquals(ends([0.2, 0.4, 0.3, 0.2, 0.1]), [0, 1, 0, 0, 0]);
  assertEquals(ends([0.4, 0.4, 0.9, 0.4, 0.4]), [0, 0, 1, 0, 0]);
});

Deno.test("titles end no sentence, and quotation marks are no part of a word", () => {
  const mended = (text) => {
    const characters = charactersOf(text);
    // As a network might that has seen none of these.
    const endings = Int32Array.from(characters, (c, i) => {
      if (/^[.«] /.test(c)) return TOKEN + SENTENCE;
      return c.endsWith(" ") || characters[i + 1]?.startsWith(".") ? TOKEN : NOTHING;
    });
    applyCustoms(characters, endings);
    return characters.map((c, i) => c.trim() + ["", " ", "", " | "][endings[i]]).join("");
  };
  assertEquals(mended("El Sr. Gil vio el mar. Sí"), "El Sr. Gil vio el mar . | Sí");
  assertEquals(mended("zo o.a. met"), "zo o .a . met");
  assertEquals(mended('„Ja“ ¡Ve צה"ל'), '„ Ja “ ¡ Ve צה"ל');
  assertEquals(mended("Où ? « Ici"), "Où ? | « Ici");
});

function expanding(...entries) {
  const seen = entries.map((entry) => entry.split(" ")).map(([form, ...words]) => ({
    form,
    words,
  }));
  const expand = expander(fitRewrites(seen));
  return (form) => expand(form)?.join(" ") ?? form;
}

Deno.test("a rare long affix yields to a common short one, and Turkish keeps its dots", () => {
  const hebrew = expanding("הבית ה בית", "הגן ה גן", "הספרים ה ספרים", "בתים בת_ _של_ _הם");
  assertEquals(hebrew("הילדים"), "ה ילדים");
  const turkish = expanding("güzeldir güzel dir", "insandı insan ydı", "ışıktı ışık ydı");
  assertEquals(
    ["GÜZELDİR", "ÇİÇEKDİR", "İnsandı", "Işıktı"].map(turkish),
    ["GÜZEL DİR", "ÇİÇEK DİR", "İnsan ydı", "Işık ydı"],
  );
});

Deno.test("a multiword token expands by the lexicon, else by its most trusted affix", () => {
  const seen = ["du de le", "du de le", "du d u", "verlo ver lo", "darselo dar se lo"];
  const expand = expanding(...seen, "dámela da me la", "wakitab wa kitab");
  const expected = {
    du: "de le",
    Du: "De le",
    DU: "DE LE",
    dámela: "da me la",
    ComerLo: "Comer Lo",
    pedirselo: "pedir se lo",
    wabayt: "wa bayt",
    tu: "tu",
    lo: "lo",
  };
  for (const [form, words] of Object.entries(expected)) assertEquals(expand(form), words);
});

/** In place of a network: a full stop ends a sentence, and "u" a multiword token. */
function standIn(onBatch = (_) => {}) {
  const endingAt = (words, i) => {
    if (words[i][0] === ".") return TOKEN + SENTENCE;
    if (words[i][0] === "u") return MULTIWORD;
    return words[i + 1]?.[0] === "." ? TOKEN : NOTHING;
  };
  return {
    cut(windows) {
      onBatch(windows);
      return windows.map(({ words }) => ({ endings: words.map((_, i) => endingAt(words, i)) }));
    },
    wordsOf: (pieces, isMultiword) => isMultiword && pieces[0] === "du" ? ["de", "le"] : pieces,
    joins: (before, after) => /\d/.test(before) && /\d/.test(after),
  };
}

Deno.test("tokens keep their places, and a blank line ends a sentence", () => {
  const text = "😀 du 2\u00a0000. Fin\n\nici";
  const found = sentencesOf(splittingBy(standIn()), text);
  assertEquals(found.map(({ words, line }) => [words, line]), [
    [["😀", "de", "le", "2 000", "."], 1],
    [["Fin"], 1],
    [["ici"], 3],
  ]);
  const [{ places, multiwords }] = found;
  assertEquals(multiwords, [{ first: 2, last: 3, form: "du" }]);
  assertEquals(places.map(({ start, end }) => [start, end]), [[0, 2], [3, 5], [3, 5], [6, 11], [
    11,
    12,
  ]]);
  assertEquals(codePointRange(places[2]), { start: 2, end: 4 });
  assertEquals(sentencesOf(splittingBy(standIn(), true), "a. b,\nc").length, 2);
});

Deno.test("a word of a script without spaces goes on over a line break", () => {
  const [{ words }] = sentencesOf(splittingBy(standIn()), "去图书\n馆 看书.");
  assertEquals(words, ["去图书馆", "看书", "."]);
});

Deno.test("a long text streams in bounded windows, whose edges leave no trace", () => {
  for (const [unit, words] of [["abc de. ", "abc de ."], ["猫猫猫猫猫猫.", "猫猫猫猫猫猫 ."]]) {
    const batches = [];
    const found = sentencesOf(splittingBy(standIn((w) => batches.push(w))), unit.repeat(4000));
    assertEquals(found.map((sentence) => sentence.words.join(" ")), Array(4000).fill(words));
    assert(batches.length > 2 && batches.flat().every(({ words }) => words.length < 500));
  }
  const early = [];
  const reader = formatOf(splittingBy(standIn()))("text", (sentence) => early.push(sentence));
  reader.line("abc.", 1);
  reader.pause();
  assertEquals(early.length, 1);
  reader.part("abc de. ".repeat(4000), 2);
  assert(early.length > 2000);
});

Deno.test("whatever a network says, the tokens are the text's characters in order", () => {
  const pieces = [..."a1. \n\r\u00a0\u0301\u200d我😀\ud800", "www.a", "\n\n", "b".repeat(300)];
  const texts = fc.string({ unit: fc.constantFrom(...pieces), size: "medium" });
  fc.assert(
    fc.property(texts, fc.nat(), (text, seed) => {
      const random = new Random(seed);
      const cut = (windows) =>
        windows.map(({ words }) => ({ endings: words.map(() => random.below(6)) }));
      const sentences = sentencesOf(splittingBy({ ...standIn(), cut }), text);
      const words = sentences.flatMap(({ words }) => words);
      const slices = sentences.flatMap(({ places }) =>
        places.map((p) => text.slice(p.start, p.end))
      );
      // A line break between two Chinese characters is no space.
      const spelt = (text) => text.replace(/(?<=我\p{M}*)\s+(?=我)/gu, "").replace(/\s+/g, " ");
      assertEquals(slices.map((slice) => spelt(slice.trimEnd())), words.map(spelt));
      for (const { form } of sentences.flatMap(({ multiwords = [] }) => multiwords)) {
        assert(!form.includes(" "));
      }
      const visible = (text) => text.replace(/[\s\u200d]/g, "");
      assertEquals(visible(words.join("")), visible(text));
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("scores count the tokens, words and sentences that are found exactly", () => {
  const trees = conllu("# text = du a-b", "1-2 du", "1 de", "2 le", "3 a", "4 -", "5 b");
  // It finds du (de le) and a-b: 1 of 4 and of 2 tokens, 2 of 5 and of 3 words.
  const { paragraphs } = writtenText(trees);
  const found = sentencesOf(splittingBy(standIn()), textOf(paragraphs));
  const scores = scoreSplitting(found, paragraphs);
  assertEquals(scores, { tokens: 200 / 6, words: 400 / 8, sentences: 100 });
});

/** The English rules, and then a segmenter that ends a sentence wherever `ends` says. */
function afterRules(ends) {
  const cut = (windows) =>
    windows.map(({ words }) => ({ endings: words.map((c) => ends(c) ? TOKEN + SENTENCE : TOKEN) }));
  return withUnmarkedEnds(rules("en", "ud", false), { cut });
}

Deno.test("after the rules, a segmenter adds ends only at spaces that follow no mark", () => {
  const text = "1. Hi 😀 Dr. Lee didn't-go";
  const sentences = sentencesOf(afterRules(() => true), text);
  assertEquals(
    sentences.map(({ places }) => text.slice(places[0].start, places.at(-1).end)),
    ["1. Hi", "😀", "Dr. Lee", "didn't-go"],
  );
  assertEquals(sentences[3].multiwords, [{ first: 1, last: 2, form: "didn't" }]);
});

Deno.test("and none beside an address that lower case follows", () => {
  const found = sentencesOf(afterRules(() => true), "Read www.x.org first");
  assertEquals(found.map(({ words }) => words), [["Read", "www.x.org", "first"]]);
});

Deno.test("and it changes none of the rules' words or places", () => {
  const pieces = fc.constantFrom(..."a|B|can't|.|?| | |\n|\n\n|é|😀|-|(|\"|www.x.org".split("|"));
  const property = fc.property(fc.array(pieces, { maxLength: 40 }), (parts) => {
    const text = parts.join("");
    const byRules = splitText(text, "en");
    assertEquals(sentencesOf(afterRules(() => false), text), byRules);
    const cut = sentencesOf(afterRules((character) => character === "a "), text);
    for (const key of ["words", "places"]) {
      assertEquals(cut.flatMap((one) => one[key]), byRules.flatMap((one) => one[key]));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
