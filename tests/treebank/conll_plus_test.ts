/** CoNLL-U Plus, and the CoNLL-U that is written for parsed text. */
import { assertEquals, assertThrows } from "#assert";
import { formatConllu, parseConll, ParselabError } from "../../lib/mod.ts";
import { unparsed, withArcs } from "../../lib/treebank/dependency.ts";
import { placeOf } from "../../lib/treebank/sentence.ts";
import { run, scratch, testWith } from "../support/harness.ts";

const conll = (...lines) =>
  `${lines.map((line) => line[0] === "#" ? line : line.replaceAll(" ", "\t")).join("\n")}\n\n`;
const TEN = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";
const arcs = (...heads) => heads.map((head) => ({ head, label: head ? "dep" : "root" }));

Deno.test("CoNLL-U Plus is read by its header, and written back whole", () => {
  const text = conll(
    `# global.columns = ${TEN} PARSEME:MWE SEM:NE`,
    "1-2 zum _ _ _ _ _ _ _ _ * *",
    "1 zu zu ADP _ _ 2 case _ _ 1:VID O",
    "2 dem der DET _ Case=Dat 0 root _ _ 1 O",
    "2.1 ist _ _ _ _ _ _ 2:cop _ * O",
  ) + conll("1 Ja ja INTJ _ _ 0 root _ _ * B-X");
  const trees = parseConll(text);
  assertEquals(trees[0].words.map((w) => [w.head, w.feats]), [[2, "_"], [0, "Case=Dat"]]);
  assertEquals(trees[1].words[0].extra, { "PARSEME:MWE": "*", "SEM:NE": "B-X" });
  assertEquals(trees.map(formatConllu).join(""), text);
});

Deno.test("a parsed CoNLL-U Plus sentence gains the columns that it lacked", () => {
  const text = conll("# global.columns = ID X:NE FORM", "1 B Oslo", "2 O won");
  const [tree] = parseConll(text);
  assertEquals(formatConllu(tree), text);
  assertEquals(
    formatConllu(withArcs(tree, arcs(2, 0), ["PROPN", "VERB"])),
    conll(
      `# global.columns = ${TEN} X:NE`,
      "1 Oslo _ PROPN _ _ 2 dep _ _ B",
      "2 won _ VERB _ _ 0 root _ _ O",
    ),
  );
});

Deno.test("rows that do not fit their header are refused by line", () => {
  const refused = (names, row, message) =>
    assertThrows(
      () => parseConll(conll(`# global.columns = ${names}`, row)),
      ParselabError,
      message,
    );
  refused("ID FORM HEAD", "1 a", "text:2: 2 tab-separated column(s), and global.columns names 3");
  refused("ID HEAD", "1 0", "text:1: global.columns names no FORM");
  refused("ID FORM FORM", "1 a b", "text:1: global.columns names a column twice");
  const cut = conll(`# global.columns = ${TEN} X:NE`, "1 a _ _ _ _ 0 root _ _");
  assertEquals(parseConll(cut)[0].words[0].head, 0);
});

const ENHANCED = conll(
  "# sent_id = 1",
  "# text = Tea too",
  "1 Tea tea NOUN _ _ 0 root 1.1:nsubj Confidence=0.500|Gloss=tea",
  "1.1 is be AUX _ _ _ _ 0:root _",
  "2 too too ADV _ _ 1 advmod 1.1:advmod _",
);

Deno.test("new arcs leave nothing of the old ones", () => {
  assertEquals(
    formatConllu(withArcs(parseConll(ENHANCED)[0], arcs(2, 0))),
    conll(
      "# sent_id = 1",
      "# text = Tea too",
      "1 Tea tea NOUN _ _ 2 dep _ Gloss=tea",
      "2 too too ADV _ _ 0 root _ _",
    ),
  );
});

/** "😀 du don't." */
function fromText() {
  const ranges = [[0, 2], [3, 5], [3, 5], [6, 8], [8, 11], [11, 12]];
  const places = ranges.map(([start, end], i) =>
    placeOf(start, end, {
      codePoints: [Math.max(0, start - 1), end - 1],
      joined: end === ranges[i + 1]?.[0],
      opensParagraph: false,
    })
  );
  const multiwords = [{ first: 2, last: 3, form: "du" }, { first: 4, last: 5, form: "don't" }];
  return unparsed(["😀", "de", "le", "do", "n't", "."], 7, places, multiwords);
}

Deno.test("spacing and code-point ranges belong to written tokens", () => {
  assertEquals(
    formatConllu(fromText()),
    conll(
      "# sent_id = 7",
      "# text = 😀 du don't.",
      "1 😀 _ X _ _ _ _ _ TokenRange=0:1",
      "2-3 du _ _ _ _ _ _ _ TokenRange=2:4",
      "2 de _ X _ _ _ _ _ _",
      "3 le _ X _ _ _ _ _ _",
      "4-5 don't _ _ _ _ _ _ _ SpaceAfter=No|TokenRange=5:10",
      "4 do _ X _ _ _ _ _ _",
      "5 n't _ X _ _ _ _ _ _",
      "6 . _ X _ _ _ _ _ TokenRange=10:11",
    ),
  );
});

testWith(["udvalidate"], "UD's validator passes multiword tokens and reparsed trees", async () => {
  await using folder = scratch();
  const trees = [
    withArcs(fromText(), arcs(0, 1, 1, 1, 1, 1)),
    withArcs(parseConll(ENHANCED)[0], arcs(2, 0)),
  ];
  const file = folder.file("a.conllu", trees.map(formatConllu).join(""));
  const { code, out, err } = await run("udvalidate", ["--lang", "en", "--level", "2", file]);
  assertEquals(code, 0, out + err);
});
