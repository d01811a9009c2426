import fc from "npm:fast-check@4.3.0";
import { assert, assertEquals, assertThrows } from "#assert";
import { loadCorpus } from "../../lib/corpora/corpus.ts";
import { scoreSplitting } from "../../lib/models/segmenter/scores.ts";
import { writtenText } from "../../lib/models/segmenter/written.ts";
import { leaves, loadParser, ParselabError } from "../../lib/mod.ts";
import { parseItems } from "../../lib/support/lines.ts";
import { formatConllu } from "../../lib/treebank/conll.ts";
import { unparsed } from "../../lib/treebank/dependency.ts";
import { lineFormat, splitText, textFormat } from "../../lib/treebank/raw_text.ts";
import { settingOf } from "../../lib/treebank/sentence.ts";
import { output, shared, testWith, withVariables } from "../support/harness.ts";

const split = (text, language = "en") =>
  splitText(text, language).map(({ words }) => words.join(" "));

Deno.test("English is split as its treebanks split it", () => {
  const cases = [
    ["She didn't go. Why?", "She did n't go .", "Why ?"],
    ["I can’t, and John's kids' dog cannot!", "I ca n’t , and John 's kids ' dog can not !"],
    [
      "Dr. J. Lee paid $1,200.50 (12%) at 9:30am.",
      "Dr. J. Lee paid $ 1,200.50 ( 12 % ) at 9:30 am .",
    ],
    ["A well-known co-author sent e-mail.", "A well - known co-author sent e-mail ."],
    ['"Why?" she asked. "Go." He went.', '" Why ? " she asked .', '" Go . "', "He went ."],
    [
      "See https://example.org/a?b=1, or ask a.b@example.org.",
      "See https://example.org/a?b=1 , or ask a.b@example.org .",
    ],
    [
      "U.S. Senate votes came from the U.S. The end... came",
      "U.S. Senate votes came from the U.S.",
      "The end ... came",
    ],
    ["So did I. Great!! :) Plan B.", "So did I .", "Great !! :)", "Plan B ."],
    ["1. Mix -- then 👩‍🍳 bake.", "1 . Mix -- then 👩‍🍳 bake ."],
    [" \n\t"],
  ];
  for (const [text, ...sentences] of cases) assertEquals(split(text), sentences);
});

Deno.test("a wrapped line goes on, and a heading, a list or a blank line ends a sentence", () => {
  const long = "The old ferry waited by the quay for a whole hour until";
  assertEquals(split(`Late Boats\n${long}\nMonday's crew came\nback\n\nno more\n- one\n- two`), [
    "Late Boats",
    `${long} Monday 's crew came back`,
    "no more",
    "- one",
    "- two",
  ]);
});

/** Each text is written with ‖ where a sentence ends. */
function assertEnds(...marked) {
  for (const one of marked) {
    const text = one.replaceAll("‖", "");
    const found = splitText(text, "en").map(({ places: p }) =>
      text.slice(p[0].start, p.at(-1).end)
    );
    assertEquals(found, one.split("‖").map((sentence) => sentence.trim()));
  }
}

Deno.test("an abbreviation ends a sentence only before what must open one", () =>
  assertEnds(
    "Ask the dept. head about it.",
    "It is in Eq. 4 and Figs. 2 and 3.‖ See Thm. 7, ch. 2 and the rqmt. list.",
    "She ate a fig.‖ Two were left.‖ He said no.‖ We left.",
    "We met at 5 p.m.‖ Nobody came.‖ Try 9 a.m.‖ Ravi is in then.",
    "It opens at 9 a.m. Friday and shuts at 6 p.m. GMT.",
    "By 7 a.m. Nora had left.",
    "They chose plan B.‖ It was by Ada K. Moss, not by Ann I. Roe or you and I.‖ Tom knew.",
    "He joined Acme Ltd.‖ How odd.‖ The U.K. Treasury paid.",
    "The numbers that matter most are all to be found in Fig.\n2 of the report.",
  ));

Deno.test("footnotes, speakers and pauses stay with their sentence", () =>
  assertEnds(
    "The mill closed in 1931.[4]‖ It reopened.[5][6]‖ Entry is free.²‖ Come. [7]‖ Do.",
    '"Is the gate shut?" Mara asked.‖ “Run!” Dr. Ito shouted.',
    '"Is it shut?"‖ Mara looked away.‖ "Why?"‖ He asked again.',
    '"Do you suppose that the gate by the mill is shut by now?"\nMara asked.',
    "It was . . . fine.‖ Then . . . I left . . . .‖ Nobody saw.",
    "We played Jeopardy! all night.",
  ));

Deno.test("a list's marker stays with its item", () =>
  assertEnds(
    "a. Boil the water.‖\nb. Add the rice.",
    "Steps‖\ni. boil it‖\nii. Salt it‖\n2.1. Stir‖\n(c) serve",
    "1.\nBoil the water.",
    "1) Wash 2) dry it.",
    "i. Wash‖ ii. Dry‖ iii. Fold",
    "1. Go to step 2.‖ Then stop.",
    "The longest chapter of the book was written in one night by\nJ. Moss.",
  ));

Deno.test("a word broken over lines is one word, whose place covers both parts", () => {
  for (const hyphen of ["-", "\u00ad", "\u2010"]) {
    const text = `the construc${hyphen}\r\n  tion's end`;
    const [{ words, places }] = splitText(text, "en");
    assertEquals(words, ["the", "construction", "'s", "end"]);
    assertEquals(places.slice(1, 3), [{ start: 4, end: 21 }, { start: 21, end: 23 }]);
  }
  const cases = {
    "a well-\nread Anglo-\nSaxon e-\nmail": "a well - read Anglo - Saxon e-mail",
    "state-of-\nthe-art": "state - of - the - art",
    "ten-\nand six-inch": "ten - and six - inch",
    "see www.example.org/red-\ndoor": "see www.example.org/red-door",
  };
  for (const [text, words] of Object.entries(cases)) assertEquals(split(text), [words]);
});

Deno.test("a clitic is split with any apostrophe, and makes a multiword token", () => {
  for (const mark of "'’´ʼ`′") assertEquals(split(`I don${mark}t`), [`I do n${mark}t`]);
  const [first, second] = splitText("We cannot see the kids' dog's 'toys'. Go.", "en");
  assertEquals(first.multiwords, [
    { first: 2, last: 3, form: "cannot" },
    { first: 6, last: 7, form: "kids'" },
    { first: 8, last: 9, form: "dog's" },
  ]);
  assertEquals(second.multiwords, undefined);
});

Deno.test("Penn's tokens keep a hyphenated word whole", () => {
  const [{ words }] = splitText("A well-known son-in-law's 40-foot boat--gone.", "en", "penn");
  assertEquals(words.join(" "), "A well-known son-in-law 's 40-foot boat -- gone .");
});

Deno.test("a line can be one sentence, whatever it holds", () => {
  for (const language of ["en", "fr"]) {
    const found = parseItems("Go. Now,\n\nor not", lineFormat(language));
    assertEquals(found.map(({ words, line }) => [words.join(" "), line]), [
      ["Go . Now ,", 1],
      ["or not", 3],
    ]);
    assertEquals(found[1].places[0], { start: 10, end: 12 });
  }
});

Deno.test("a sentence that would pass the limit is cut at its line breaks", () => {
  const line = "so we went on talking for hours";
  for (const language of ["en", "fr"]) {
    const found = split(`${`${line}\n`.repeat(200)}\nThen we\nslept.`, language);
    assertEquals(found, [...Array(200).fill(line), "Then we slept ."]);
    assertEquals(split(`Hi.\n\n${"la ".repeat(1500)}\n\nBye.`, language).length, 3);
  }
});

Deno.test("an address of any length is one word", () => {
  for (const length of [6000, 3_000_000]) {
    const address = `https://example.org/${"a.B?c=d-".repeat(length / 8)}e`;
    for (const language of ["en", "fr"]) {
      const found = splitText(`See ${address} now. Go.`, language).map(({ words }) => words.length);
      assertEquals(found, [4, 2]);
    }
  }
});

Deno.test("a line that arrives in pieces streams, and is split as the whole line is", () => {
  const unit = 'Dr. Li saw Fig. 2 at 5 p.m. "Why 😀?" Mara asked. It was . . . fine.[4] ';
  const line = unit.repeat(300);
  for (const language of ["en", "fr"]) {
    const whole = parseItems([line, "End."], textFormat(language));
    const each = split(unit, language);
    if (language === "en") assertEquals(whole.length, 300 * each.length + 1);
    for (const pattern of [/(?<= )/, /(?<=\] )/]) {
      const found = [];
      const reader = textFormat(language)("text", (sentence) => found.push(sentence));
      for (const piece of line.split(pattern)) reader.part(piece, 1);
      assert(found.length > whole.length * 0.7);
      reader.line("", 1);
      reader.line("End.", 2);
      reader.end(2);
      assertEquals(found, whole);
    }
  }
  assertEquals(split("Il pleut fort. ".repeat(900), "fr"), Array(900).fill("Il pleut fort ."));
});

Deno.test("other languages are split by Unicode's rules", () => {
  assertEquals(split("Il pleut. Où es-tu ?", "fr"), ["Il pleut .", "Où es - tu ?"]);
  assertEquals(split("我们喜欢音乐。你呢？", "zh"), ["我们 喜欢 音乐 。", "你 呢 ？"]);
  assertThrows(() => split("a", "English"), ParselabError, "is not a language code");
});

Deno.test("a script without capitals goes on over short lines, but not after a heading", () => {
  assertEquals(split("我们喜欢\n音乐，\n也喜欢\n跳舞。\n你呢？", "zh").length, 2);
  assertEquals(split("הילדים\nאכלו את התפוחים\nבגן.\nהם שמחו.", "he"), [
    "הילדים אכלו את התפוחים בגן .",
    "הם שמחו .",
  ]);
  assertEquals(split("חדשות\nהילדים אכלו את כל התפוחים בגן הגדול.", "he")[0], "חדשות");
});

Deno.test("control characters are spaces, and U+2029 ends a paragraph", () => {
  for (const language of ["en", "fr"]) {
    assertEquals(split("\x1b[1ma\x1b[0m\x85b \x1c c\0d \u200b e\u2029f", language), [
      "a b c d e",
      "f",
    ]);
  }
});

Deno.test("a text is rebuilt from its CoNLL-U, with accents composed", () => {
  const texts = {
    en: "Hello.  It's a cafe\u0301 (see https://a.org/e\u0301).\r\n \r\nGo!\nNow.\u2029Bye",
    zh: "我们喜欢音乐。你呢？\n\n好。",
  };
  const rebuilt = Object.entries(texts).map(([language, text]) =>
    splitText(text, language).map(({ words, places, multiwords }, i) => {
      const conllu = formatConllu(unparsed(words, i, places, multiwords));
      assertEquals(conllu, conllu.normalize());
      const joined = conllu.trimEnd().split("\n").at(-1).includes("SpaceAfter=No");
      return `${conllu.startsWith("# newpar\n") ? "¶" : ""}${/# text = (.*)/.exec(conllu)[1]}${
        joined ? "" : " "
      }`;
    }).join("")
  );
  assertEquals(rebuilt, [
    "¶Hello. It's a café (see https://a.org/é). ¶Go! Now. ¶Bye ",
    "¶我们喜欢音乐。你呢？ ¶好。 ",
  ]);
});

Deno.test("any text's words are its characters, in order, each at its offsets", () => {
  const pieces = [
    ..."aI1.!?'’\"()-:@/&_ \n\r\t\u00a0\u200b\ufeff\u0301\u2028\u2029\x85\x1c\0é我😀\ud800",
    "n't",
    "Dr",
    "www.",
    "ab-\n",
    "[1]",
    "\r\n",
  ];
  const texts = fc.oneof(
    fc.string({ unit: fc.constantFrom(...pieces), size: "medium" }),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(texts, fc.constantFrom("en", "fr"), (text, language) => {
      const sentences = splitText(text, language);
      const words = sentences.flatMap(({ words }) => words);
      assert(words.every((word) => /[^\s\p{Cc}]/u.test(word)));
      const places = sentences.flatMap(({ places }) => places);
      const slices = places.map((p) => text.slice(p.start, p.end));
      const seen = (some) => some.replace(/[\s\p{Cc}\p{Cf}]/gu, "");
      assertEquals(seen(slices.join("")), seen(text));
      slices.forEach((slice, i) => {
        // Only a word that is broken over lines differs from its slice.
        const bare = (word) =>
          /[\r\n]/.test(slice) ? word.replace(/[-\s\p{Cc}\p{Cf}]/gu, "") : word;
        assertEquals(bare(words[i]), bare(slice));
        const { codePoints, joined } = settingOf(places, i);
        assertEquals([...text].slice(...codePoints).join(""), slice);
        assertEquals(joined, places[i].end === places[i + 1]?.start);
      });
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("both parsers take text, and give each word's offsets, however lines end", async () => {
  const text = "\ufeff😀 She didn't go.\r\n\r\nWhy?";
  const expected = [["😀", "She", "did", "n't", "go", "."], ["Why", "?"]];
  for (const name of ["en-constituency", "en-dependency"]) {
    using parser = await loadParser(name);
    const found = parser.parse(text).map((tree) =>
      (tree.words ?? leaves(tree)).map((w) => text.slice(w.start, w.end))
    );
    assertEquals(found, expected);
    assertThrows(() => parser.parse("a,".repeat(500) + "a"), ParselabError, "has 1001 words");
    const clean = text.slice(1).replaceAll("\r", "");
    const lines = (await output(["parse", name, "--json"], { stdin: text })).trim().split("\n");
    assertEquals(
      lines.map((line) => JSON.parse(line).offsets.map((p) => clean.slice(...p))),
      expected,
    );
  }
});

testWith(
  ["../shared"],
  "the web text of ud-en-ewt's dev set is split nearly as the treebank has it",
  async () => {
    using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
    const { dev } = await loadCorpus("dependency", "ud-en-ewt");
    const written = ({ comments }) =>
      (comments.some((line) => /^# new(par|doc)/.test(line)) ? "\n\n" : " ") +
      comments.find((line) => line.startsWith("# text = ")).slice("# text = ".length);
    const found = splitText(dev.map(written).join(""), "en");
    const { words, sentences } = scoreSplitting(found, writtenText(dev).paragraphs);
    assert(words > 99 && sentences > 86, `${words}, ${sentences}`);
  },
);

Deno.test("hosts stay whole, and a missing space or apostrophe is seen where it is sure", () => {
  const text = "Its a host, mail.example.org, and its name is good.The rest is on Amazon.Com.";
  assertEquals(splitText(text, "en").map(({ words }) => words.join(" ")), [
    "It s a host , mail.example.org , and its name is good .",
    "The rest is on Amazon . Com .",
  ]);
});
