/** `parse` in this process, with the shipped models. */
import { gzipSync } from "node:zlib";
import { parse as parseCsv } from "npm:csv-parse@7.0.3/sync";
import { zipSync } from "npm:fflate@0.8.2";
import {
  assert,
  assertEquals,
  assertMatch,
  assertRejects,
  assertStringIncludes,
  assertThrows,
} from "#assert";
import { parse } from "../../lib/cli/parse/command.ts";
import { score } from "../../lib/cli/score.ts";
import { loadParser, readTrees, tabulate, treeConfidence } from "../../lib/mod.ts";
import { studiedFolder } from "../../lib/network/shipped.ts";
import { ParselabError } from "../../lib/support/errors.ts";
import { parseBrackets } from "../../lib/treebank/brackets.ts";
import { formatConllu, parseConll } from "../../lib/treebank/conll.ts";
import { formsOf } from "../../lib/treebank/dependency.ts";
import { openSource } from "../../lib/treebank/formats.ts";
import { prepareTree } from "../../lib/treebank/prepare.ts";
import { brackets, leaves, wordsOf } from "../../lib/treebank/tree.ts";
import { CLI, run, sample, scratch, testWith } from "../support/harness.ts";

const PHRASES = "en-constituency-tiny";
const ARCS = "en-dependency-tiny";

/** What the command prints, what it remarks, and the message with which it fails, if it does. */
async function parsed(model, paths, flags = {}) {
  const result = { out: "", notes: "", failure: undefined };
  const { error } = console;
  console.error = (note) => {
    // Progress comes by the clock.
    if (!note.startsWith("Parsed ")) result.notes += `${note}\n`;
  };
  try {
    await parse(model, [paths].flat(), flags, (text) => {
      result.out += text;
    });
  } catch (fault) {
    if (!(fault instanceof ParselabError)) throw fault;
    result.failure = fault.message;
  } finally {
    console.error = error;
  }
  return result;
}

const objects = ({ out }) => out.trim().split("\n").map((line) => JSON.parse(line));
const sentences = ({ out }) =>
  parseBrackets(out).map((tree) => wordsOf(prepareTree(tree)).join(" "));
const conll = (...rows) => `${rows.join("\n").replace(/(?<=^\d.*) /gm, "\t")}\n\n`;
const GOLD = conll(
  "# sent_id = my-7",
  "1 Dogs dog SYM FW Number=Plur 2 nsubj 2:nsubj _",
  "2 bark bark VERB VBP _ 0 root 0:root _",
);

Deno.test("an input's format is told by its first lines, and prose stays prose", async () => {
  await using folder = scratch();
  const inputs = [
    ["conllu", GOLD],
    ["conllu", gzipSync(`\ufeff\r\n${GOLD.replace(/#.*\n/, "")}`)],
    ["brackets", "(S (NP (NNS Dogs)) (VP (VBP bark)))"],
    ["brackets", "# Mine\n(ROOT\n  (S (VB Go)))\n"],
    ["jsonl", '{"id": 1, "text": "Go."}\n'],
    ["text", "(a) The tenant (see below) pays.\n"],
    ["text", "((door slams))\nWell, no.\n"],
    ["text", "# A heading\n\n1\tFirst point\n"],
    ["text", '["Hello," she said.]\n'],
    ["text", "[1] Smith, 2001.\n"],
    ["text", "1\n\nIt was 00:00:01,000 by the clock.\n"],
    ["text", "%% per cent\n"],
    ["text", "{Braces} open this.\n"],
    ["text", "Well, no\nYes, well\n"],
    ["text", ""],
    ["csv", "id,text,stars\n1,Go.,5\n"],
    ["csv", '"Text"\t"id"\nGo.\t1\n'],
    ["text", "Call, text, or write.\n"],
    ["text", "Text\n"],
    ["html", "\n<!DOCTYPE html>\n<p>Go."],
    ["text", "<b> marks bold.\n"],
    ["csv", "id,body\n1,Go.\n", { field: "body" }],
    ["text", GOLD, { input: "text" }],
  ];
  for (const [expected, content, flags = {}] of inputs) {
    const { format, bytes } = await openSource(folder.file("input.txt", content), flags);
    const text = await new Blob(await Array.fromAsync(bytes)).text();
    assertEquals(format, expected, text);
    if (typeof content === "string") assertEquals(text, content);
  }
});

Deno.test("files and folders are parsed in order, each as what it is", async () => {
  await using folder = scratch();
  Deno.mkdirSync(folder.path("in", "b"), { recursive: true });
  folder.file("in/a.txt", "It rained. We left.");
  folder.file("in/b/trees.txt", "( (S (VB Go)) (ID tale,1.2))");
  folder.file("in/c.conllu.gz", gzipSync(GOLD));
  folder.file("in/.hidden", "No.");
  folder.file("in/README.md", "No.");
  Deno.symlinkSync(folder.path("in"), folder.path("in", "b", "loop"));
  const paths = [folder.file("first.txt", "Hello"), folder.path("in")];
  const result = await parsed(PHRASES, paths, { json: true });
  assertEquals(
    objects(result).map(({ file, words, sent_id }) => [file, words.join(" "), sent_id]),
    [
      [paths[0], "Hello", undefined],
      [folder.path("in/a.txt"), "It rained .", undefined],
      [folder.path("in/a.txt"), "We left .", undefined],
      [folder.path("in/b/trees.txt"), "Go", "tale,1.2"],
      [folder.path("in/c.conllu.gz"), "Dogs bark", "my-7"],
    ],
  );
  assertMatch(result.notes, /^Left out .*README.md.\n$/);
  const comments = parseConll((await parsed(ARCS, paths)).out).map(({ comments }) => comments);
  assertEquals(
    comments.map((lines) => lines.join("\n").match(/sent_id = (.*)/)[1]),
    ["1", "2", "3", "tale,1.2", "my-7"],
  );
  assertEquals(comments[1][0], `# newdoc id = ${folder.path("in/a.txt")}`);
});

Deno.test("--input lines gives one tree a line, and offsets come in either unit", async () => {
  await using folder = scratch();
  const text = "I 😀 it. Don't you?\n\nand then 😀 more\n";
  const file = folder.file("lines.txt", text);
  for (const [offsets, units] of [["utf-16", text.split("")], ["code-points", [...text]]]) {
    const all = objects(await parsed(PHRASES, file, { input: "lines", json: true, offsets }));
    assertEquals(all.map(({ line, words }) => [line, words.length]), [[1, 8], [3, 4]]);
    for (const { words, offsets } of all) {
      assertEquals(offsets.map((range) => units.slice(...range).join("")), words);
    }
  }
});

const RECORDS = [
  { id: 1, body: "It rained.\r\nWe left.", tags: ["x"], "a b": "two\n# lines", text: "cafe\u0301" },
  { id: 2, body: " " },
  { id: 3, body: ["New York", "sleeps"], sent_id: "=1+1" },
];
const JSONL = RECORDS.map((record) => JSON.stringify(record)).join("\n");

Deno.test("each result carries its record's other fields", async () => {
  await using folder = scratch();
  const file = folder.file("in.jsonl", JSONL);
  const result = await parsed(PHRASES, file, { field: "body" });
  const all = objects(result);
  assertEquals(all.map(({ id, words }) => [id, words.length]), [[1, 3], [1, 3], [2, 0], [3, 2]]);
  assertEquals([all[1].input_tags, all[1]["a b"], all[1].tags.length], [["x"], "two\n# lines", 3]);
  assertEquals(all[1].offsets.map((range) => RECORDS[0].body.slice(...range)), all[1].words);
  assertStringIncludes(result.notes, 'The field "tags" is written as "input_tags".');

  const { out, notes } = await parsed(ARCS, file, { field: "body" });
  const [first, second, third] = parseConll(out);
  assertEquals(second.comments, [
    "# sent_id = 2",
    "# text = We left.",
    "# id = 1",
    '# tags = ["x"]',
    '# a_b = "two\\n# lines"',
    '# input_text = "cafe\\u0301"',
  ]);
  assertEquals(first.comments[0], "# newdoc id = line:1");
  assertEquals([formsOf(third), third.comments.at(-1)], [
    RECORDS[2].body,
    "# input_sent_id = =1+1",
  ]);
  assertStringIncludes(notes, "Records with no text are left out");

  const [row] = objects(await parsed(PHRASES, folder.file("in.csv", 'zip;text\n01234;"Go; now"')));
  assertEquals([row.zip, row.line, row.words], ["01234", 2, ["Go", ";", "now"]]);
});

const OVERLONG = `Go .\n${"a ".repeat(1500)}\n${"-".repeat(6000)}\nStop .\n`;

Deno.test("a refusal ends the output, unless --keep-going marks its place", async () => {
  await using folder = scratch();
  const file = folder.file("in.txt", OVERLONG);
  const stopped = await parsed(PHRASES, file, { input: "tokens" });
  assertEquals(sentences(stopped), ["Go ."]);
  assertMatch(stopped.failure, /in.txt:2: sentence 2 has 1500 words.*--keep-going/);

  const flags = { input: "tokens", keepGoing: true };
  const lines = OVERLONG.trim().split("\n").map((line) => line.trim());
  const result = await parsed(PHRASES, file, flags);
  assertEquals(sentences(result), lines);
  assertEquals(parseBrackets(result.out).map((tree) => tree.children[0].label === "REFUSED"), [
    false,
    true,
    true,
    false,
  ]);
  assertMatch(
    result.notes,
    /^Refused: .*:2: .*1500 words.*\nRefused: .*:3: .*6000 characters.*\n$/,
  );
  assertEquals(result.failure, "2 of 4 sentence(s) refused");
  const trees = parseConll((await parsed(ARCS, file, flags)).out);
  assertEquals(trees.map((tree) => formsOf(tree).join(" ")), lines);
  assertMatch(trees[1].comments.at(-1), /^# error = sentence 2 has 1500 words/);
});

Deno.test("--keep-going passes a broken record, and the rest of a broken file", async () => {
  await using folder = scratch();
  const paths = [
    folder.file("a.mrg", "(S (VB Go))\n(S (VB Stop)"),
    folder.file("b.jsonl", '{"id": 1}\n{"id": 2, "text": "Go."}'),
  ];
  const result = await parsed(PHRASES, paths, { keepGoing: true });
  assertEquals(
    objects(result).map(({ id, tree, error }) => [id, Boolean(tree), Boolean(error)]),
    [[undefined, true, false], [1, false, true], [2, true, false]],
  );
  assertMatch(result.notes, /a.mrg:2: .*\n.*b.jsonl:1: no field is called "text"/);
  assertEquals(result.failure, "1 of 3 sentence(s) refused, and 1 file(s) not read to the end");
});

Deno.test("--keep-going passes broken CoNLL sentences", async () => {
  await using folder = scratch();
  const cyclic = GOLD.replace("0\troot", "1\troot");
  const file = folder.file(
    "in.conllu",
    GOLD.replace("\tSYM", "") + GOLD + cyclic + GOLD + cyclic.trim(),
  );
  const { out, notes, failure } = await parsed(ARCS, file, { keepGoing: true });
  assertEquals(parseConll(out).map((tree) => formsOf(tree)[0]), ["_", "Dogs", "_", "Dogs", "_"]);
  assertEquals(notes.match(/(?<=^Refused: \S*in.conllu:)\d+: \w+/gm), [
    "2: 9",
    "10: the",
    "18: the",
  ]);
  assertEquals(failure, "3 of 5 sentence(s) refused");
});

const LOOK_ALIKES = '{"body": "Go.", "sent_id2": "a b", "parallel_ids": "x", "text_en": "Go."}';

Deno.test("a field whose name starts as one of UD's comments does is renamed", async () => {
  await using folder = scratch();
  const { out } = await parsed(ARCS, folder.file("in.jsonl", LOOK_ALIKES), { field: "body" });
  assertEquals(parseConll(out)[0].comments.slice(4), [
    "# input_sent_id2 = a b",
    "# input_parallel_ids = x",
    "# text_en = Go.",
  ]);
});

Deno.test("a large field goes out piece by piece, and --carry chooses the fields", async () => {
  await using folder = scratch();
  const record = { id: 7, text: "Go. ".repeat(200), page: "x".repeat(100_000) };
  const file = folder.file("in.jsonl", JSON.stringify(record));
  for (const [model, flags] of [[PHRASES, {}], [ARCS, {}], [ARCS, { kBest: 2 }]]) {
    const sizes = [];
    await parse(model, [file], flags, (text) => sizes.push(text.length));
    assert(sizes.reduce((a, b) => a + b) > 200 * 100_000);
    assert(Math.max(...sizes) < 2e6, `${Math.max(...sizes)} characters at once`);
  }
  const fieldsWith = async (carry) =>
    parseConll((await parsed(ARCS, file, { carry })).out)[1].comments.slice(2);
  assertEquals([await fieldsWith(["ID"]), await fieldsWith([])], [["# id = 7"], []]);
  const sparse = folder.file("sparse.jsonl", '{"text": "Go."}\n{"text": "Go.", "id": 2, "x": 1}');
  const all = objects(await parsed(PHRASES, sparse, { carry: ["id"] }));
  assertEquals(all.map(({ id, x }) => [id, x]), [[undefined, undefined], [2, undefined]]);
  assertMatch((await parsed(PHRASES, sparse, { carry: ["di"] })).failure, /names "di".*"id", "x"/);
});

Deno.test("--keep-going names a dangling link, and passes over it", async () => {
  await using folder = scratch();
  folder.file("a.txt", "Go.");
  folder.file("c.txt", "Stop.");
  for (const name of ["b.txt", "README"]) Deno.symlinkSync("gone", folder.path(name));
  const stopped = await parsed(PHRASES, folder.path());
  const message = `${folder.path("b.txt")}: a link to gone, which does not exist`;
  assertEquals([stopped.out, stopped.failure], ["", message]);
  const result = await parsed(PHRASES, folder.path(), { keepGoing: true });
  assertEquals(sentences(result), ["Go .", "Stop ."]);
  assertStringIncludes(result.notes, `Refused: ${message}`);
  assertEquals(result.failure, "1 file(s) not read to the end");
});

Deno.test("standard input is refused if the output is added to it", async () => {
  await using folder = scratch();
  const file = folder.file("in.txt", "Go.\n");
  const shell = ["-c", 'timeout 60 "$@" < "$0" >> "$0"', file, Deno.execPath(), ...CLI];
  const { code, err } = await run("sh", [...shell, "parse", PHRASES]);
  assertEquals([code, err], [1, "parselab: standard input is both input and output\n"]);
  assertEquals(Deno.readTextFileSync(file), "Go.\n");
});

const NEGRA = "%% word tag morph edge parent\n#FORMAT 3\n#BOS 1 0 0 1\nGeh\tVVIMP\t--\tHD\t500\n";
const SUBRIP = "1\r\n00:00:01,000 --> 00:00:02,500\r\nWe left.\r\n";

Deno.test("a format that is not read is refused by its name, whatever the file's", async () => {
  await using folder = scratch();
  const bytes = (text) => Uint8Array.from(text, (c) => c.charCodeAt(0));
  const office = (member) =>
    zipSync({ "[Content_Types].xml": bytes("<a/>"), [member]: bytes("a") });
  const files = [
    ['[{"text": "Go."}]', "a JSON array"],
    ['[\n  {\n    "text": "Go."\n  }\n]\n', "a JSON array"],
    ['["Go.", "Stop."]\n', "a JSON array"],
    ['{\n  "text": "Go."\n}\n', "indented JSON"],
    [NEGRA, "NEGRA's export format"],
    [SUBRIP, "subtitles"],
    ["\ufeffWEBVTT\n\n00:01.000 --> 00:02.000\nWe left.\n", "subtitles"],
    ['<?xml version="1.0"?>\n<corpus/>', "XML"],
    [office("xl/workbook.xml"), "an Excel workbook (.xlsx); save the sheet as CSV"],
    [office("word/document.xml"), "a Word document (.docx)"],
    [office("a.txt"), "a zip archive"],
    ["%PDF-1.4\n1 0 obj\n", "a PDF document"],
    [gzipSync("%PDF-1.4\n1 0 obj\n"), "a PDF document"],
    [bytes("\xfd7zXZ\0\0\x04"), "compressed with xz"],
  ];
  const paths = files.map(([content], i) => folder.file(`${i}.txt`, content));
  const { out, notes } = await parsed(PHRASES, paths, { keepGoing: true });
  const refusals = notes.trim().split("\n");
  assertEquals([out, refusals.length], ["", files.length]);
  files.forEach(([, kind], i) => assertStringIncludes(refusals[i], kind));

  assertMatch((await parsed(PHRASES, folder.file("a.srt", "We left."))).failure, /subtitles/);
  const forced = await parsed(PHRASES, folder.path("a.srt"), { input: "text" });
  assertEquals(sentences(forced), ["We left ."]);
  await assertRejects(
    () => score(paths[4], paths[4], {}),
    ParselabError,
    "4.txt:1: the file holds trees in NEGRA",
  );
  await assertRejects(() => readTrees(paths.at(-1)), ParselabError, "compressed with xz; unpack");
});

Deno.test("a language that the model does not have is refused, with the way to get it", async () => {
  const { out, failure } = await parsed(ARCS, sample("dev.conllu"), { language: "fr" });
  assertEquals([out, failure], [
    "",
    "the model parses English, not French. multi-dependency parses French",
  ]);
  using parser = await loadParser(PHRASES);
  assertThrows(
    () => parser.parse("Va.", { language: "fr-CA" }),
    ParselabError,
    "multi-constituency parses French",
  );
  assertThrows(() => parser.kBest([["Ga"]], 1, { language: "nl" }), ParselabError, "--train FILE");
  for (const language of ["en-GB", "English"]) {
    assertEquals(parser.parse("Don't go.", { language }), parser.parse("Don't go."));
  }
});

testWith(["udvalidate"], "fields and refused sentences pass UD's validator", async () => {
  await using folder = scratch();
  const file = folder.file("in.jsonl", `${JSONL}\nbroken\n{"body": ["", "a\\tb"]}\n${LOOK_ALIKES}`);
  const { out } = await parsed(ARCS, file, { field: "body", keepGoing: true });
  assertEquals(parseConll(out).length, 6);
  const check = await run("udvalidate", ["--lang=en", "--level=2", folder.file("out.conllu", out)]);
  assertEquals(check.code, 0, check.out + check.err);
});

const HISTORICAL = `( (IP-MAT (NP-SBJ *con*) (VBD saw-see) (NP-OB1 (D the-the) (NS ships-ship)))
  (ID tale,1.2))`;

Deno.test("a historical tree is cleaned by its conventions, and keeps its id", async () => {
  await using folder = scratch();
  const file = folder.file("tale.psd", HISTORICAL);
  const lemmas = "(NP (D the-the) (NS ships-ship))\n";
  for (const text of [HISTORICAL, lemmas, lemmas.repeat(300)]) {
    const { out, failure } = await parsed(PHRASES, folder.file("bare.psd", text));
    assertEquals(out, "");
    assertMatch(failure, /bare.psd:1: .*--conventions penn-historical/);
  }
  const hyphens = "(NP (JJ well-known) (NN co-author))\n(S (PRP We) (VBD left))";
  assertEquals(sentences(await parsed(PHRASES, folder.file("hyphens.mrg", hyphens))), [
    "well-known co-author",
    "We left",
  ]);
  const flags = { conventions: "penn-historical" };
  const result = await parsed(PHRASES, file, flags);
  assertEquals([sentences(result), result.notes], [["saw the ships"], ""]);
  assertMatch(result.out, /^\( \(.* \(ID tale,1\.2\)\)\n$/);
  const pretty = await parsed(PHRASES, file, { ...flags, pretty: true });
  assertMatch(pretty.out, /\n {2,}\(NP /);
  assertEquals(parseBrackets(pretty.out), parseBrackets(result.out));
});

Deno.test("one note names the columns that were copied, and gold DEPS go", async () => {
  await using folder = scratch();
  const { out, notes } = await parsed(ARCS, folder.file("gold.conllu", GOLD + GOLD));
  const [{ lemma, upos, deps }] = parseConll(out)[0].words;
  assertEquals([lemma, upos === "SYM", deps], ["dog", false, "_"]);
  assertEquals(notes, "Copied from the input, not predicted: FEATS, LEMMA, XPOS.\n");
});

Deno.test("flags that cannot apply are refused", async () => {
  await using folder = scratch();
  const text = folder.file("in.txt", "Go.");
  const mistakes = [
    [ARCS, text, { pretty: true }, "--pretty needs a constituency parser"],
    [ARCS, sample("dev.mrg"), { given: ["brackets"] }, "--given brackets needs a constituency"],
    [PHRASES, sample("dev.mrg"), { given: ["brackets"], kBest: 2 }, "cannot be used with"],
    [PHRASES, text, { given: ["tags"] }, "is read as text, and --given tags needs"],
    [PHRASES, sample("dev.mrg"), { conventions: "mine" }, "neither a file nor one of"],
    [PHRASES, text, { conventions: "none" }, "applies to brackets, and the input is read as text"],
    [PHRASES, sample("dev.mrg"), { field: "body" }, "--field applies to csv or jsonl"],
    [PHRASES, text, { carry: ["id"] }, "--carry applies to csv or jsonl"],
    [PHRASES, folder.file("in.csv", "id,text\n1,Go."), { carry: ["di"] }, '--carry names "di"'],
    [PHRASES, sample("dev.mrg"), { functionTags: true }, "--function-tags needs --given brackets"],
    [
      PHRASES,
      sample("dev.conllu"),
      { predictAll: true },
      "--predict-all needs a dependency parser",
    ],
    [PHRASES, text, { output: "conllu" }, "--output conllu needs a dependency parser"],
    [PHRASES, text, { output: "brackets", confidence: true }, "no place for --confidence"],
    [ARCS, text, { output: "csv", readings: 2 }, "one tree for each sentence"],
    [ARCS, text, { predictAll: true }, "--predict-all applies to conllu"],
    [ARCS, text, { offsets: "utf-16" }, "--offsets needs --json"],
    [ARCS, sample("dev.conllu"), { offsets: "utf-16", json: true }, "--offsets applies to text"],
    [PHRASES, [text, folder.path("absent")], {}, "absent: no such file"],
  ];
  for (const [model, paths, flags, message] of mistakes) {
    const { out, failure } = await parsed(model, paths, flags);
    assertEquals(out, "");
    assertStringIncludes(failure, message);
  }
  const mixed = [text, folder.file("tale.txt", HISTORICAL)];
  const result = await parsed(PHRASES, mixed, { conventions: "penn-historical" });
  assertEquals([sentences(result), result.notes], [["Go .", "saw the ships"], ""]);
});

Deno.test("--given tags keeps the input's tags, and a model that reads tags uses them", async () => {
  await using folder = scratch();
  const file = folder.file("gold.conllu", GOLD);
  const flags = { given: ["tags"], json: true };
  assertEquals(objects(await parsed(PHRASES, file, flags))[0].tags, ["FW", "VBP"]);
  const result = await parsed(ARCS, file, flags);
  assertEquals(objects(result)[0].tags, ["SYM", "VERB"]);
  assertStringIncludes(result.notes, "not predicted: FEATS, LEMMA, UPOS, XPOS.");

  const reader = studiedFolder(ARCS); // The earlier one, which reads a tagger's tags.
  const { out } = await parsed(reader, sample("dev.conllu"));
  const headsWith = async (name, tagOf) => {
    const retagged = parseConll(out)
      .map((tree) => ({
        ...tree,
        words: tree.words.map((word) => ({ ...word, upos: tagOf(word) })),
      }));
    const file = folder.file(name, retagged.map(formatConllu).join(""));
    return objects(await parsed(reader, file, flags)).map(({ heads }) => heads.join());
  };
  const heads = parseConll(out).map(({ words }) => words.map(({ head }) => head).join());
  assertEquals(await headsWith("open.conllu", ({ upos }) => upos === "NOUN" ? "_" : upos), heads);
  const misled = await headsWith("wrong.conllu", () => "PUNCT");
  assert(misled.some((sentence, i) => sentence !== heads[i]));
});

Deno.test("Penn tags go to a dependency parser's XPOS, and it reads no tag that it lacks", async () => {
  await using folder = scratch();
  const wordsFrom = async (file, flags?) =>
    parseConll((await parsed(ARCS, file, flags)).out).flatMap(({ words }) => words);
  const given = { given: ["tags"] };
  const trees = Deno.readTextFileSync(sample("dev.mrg")) + "(S (SYM *) (VB Go))";
  const file = folder.file("in.mrg", trees);
  const tags = (await readTrees(file)).flatMap(leaves).map(({ tag }) => tag);
  const plain = await wordsFrom(file);
  assertEquals(await wordsFrom(file, given), plain.map((word, i) => ({ ...word, xpos: tags[i] })));

  const odd = folder.file("odd.mrg", "(S (SYM Dogs) (CONJ and) (_ cats) (VERB play))");
  assertEquals((await wordsFrom(odd, given)).map(({ upos, xpos }) => `${upos} ${xpos}`), [
    "SYM NNS",
    "CCONJ CONJ",
    "NOUN NNS",
    "VERB VBP",
  ]);
});

Deno.test("--given brackets holds the input's brackets, and adds the parser's own", async () => {
  await using folder = scratch();
  const words = (text) => text.split(" ").map((word) => `(_ ${word})`).join(" ");
  const tree = (label) =>
    `( ${words("The old")} (${label} ${words("man saw")}) ${words("the dog .")})\n`;
  const file = folder.file("in.mrg", ["_", "", "PP-LOC", "MINE"].map(tree).join(""));
  const labelsOver = ({ out }) =>
    parseBrackets(out).map((tree) =>
      brackets(tree).filter(({ start, end }) => start === 2 && end === 4).map(({ label }) => label)
    );
  assertEquals(labelsOver(await parsed(PHRASES, file)), [[], [], [], []]);
  const result = await parsed(PHRASES, file, { given: ["brackets", "tags"] });
  const [open, blank, known, unknown] = labelsOver(result);
  assert(open.length > 0 && !open.includes("_") && known.includes("PP"));
  assertEquals([blank, unknown], [open, ["MINE"]]);
  for (const tree of parseBrackets(result.out)) {
    assert(
      brackets(tree).some(({ start, end, label }) => start === 4 && end === 6 && label === "NP"),
    );
    assertEquals(leaves(tree)[0].tag, "DT");
  }
  const kept = await parsed(PHRASES, file, { given: ["brackets"], functionTags: true });
  assertEquals(labelsOver(kept)[2], ["PP-LOC"]);
});

const MARKED_UP = {
  "a.md": `---
title: No
---
# A _big_ day 😀

> She didn&#39;t see [https://a.org](https://b.org "No") or
> Tom, **ever**.<br/>Not \\* \`once\`![No](no.png).

\`\`\`
No
\`\`\`

- One
- Two
`,
  "a.html": `<html><title>No</title><style>no {}</style>
<h1>A <i>big</i> day &#x1F600;</h1><!-- No -->
<p>She didn&#39;t see <a href="https://b.org" title="No">https://a.org</a> or
Tom,&nbsp;<b>ever</b>.<br/>Not * <code>once</code><img alt="No">.<script>no()</script>
<pre><code>No</code></pre><p hidden>No</p><ul><li>One<li>Two</ul>`,
};

Deno.test("Markdown and HTML give their prose, with offsets into the file", async () => {
  await using folder = scratch();
  for (const [name, text] of Object.entries(MARKED_UP)) {
    const file = folder.file(name, `\ufeff${text.replaceAll("\n", "\r\n")}`);
    const comments = parseConll((await parsed(ARCS, file)).out).flatMap(({ comments }) => comments);
    assertEquals(
      comments.filter((line) => !line.includes("sent_id")).join(" ").replaceAll("# text = ", "")
        .split("# newpar "),
      [
        "",
        "A big day 😀 ",
        "She didn't see https://a.org or Tom, ever. Not * once. ",
        "One ",
        "Two",
      ],
    );
    const input = name === "a.md" ? "markdown" : "html";
    for (const [offsets, units] of [["utf-16", text.split("")], ["code-points", [...text]]]) {
      const flags = { input, offsets, json: true };
      for (
        const { words, offsets, line } of objects(
          await parsed(PHRASES, folder.file("a", text), flags),
        )
      ) {
        const slices = offsets.map((range) => units.slice(...range).join(""));
        assertEquals(
          slices.map((one) => one.replace("&#39;", "'").replace("&#x1F600;", "😀")),
          words,
        );
        assertEquals(line, units.slice(0, offsets[0][0]).join("").split("\n").length);
      }
    }
  }
  const long = folder.file("long.md", "Go on.\n".repeat(300_000));
  assertMatch((await parsed(PHRASES, long)).failure, /long.md:\d+: markdown may have 2 million/);
});

Deno.test("a NUL in prose is a space, and UTF-16 is still refused", async () => {
  await using folder = scratch();
  assertEquals(sentences(await parsed(PHRASES, folder.file("a.txt", "We\0left."))), ["We left ."]);
  const wide = folder.file("b.txt", [..."We left.\n"].map((c) => `${c}\0`).join(""));
  assertMatch((await parsed(PHRASES, wide)).failure, /UTF-16/);
});

const rowsOf = ({ out }) => parseCsv(out, { columns: true });
const COLUMNS = ["form", "lemma", "upos", "xpos", "feats", "head", "deprel"];

Deno.test("JSON, CSV and the library's table have the columns and confidences of CoNLL-U", async () => {
  await using folder = scratch();
  const text = 'She said, "We didn\'t sail."\n\nOld men man boats - well.';
  const file = folder.file("in.txt", text);
  const confidence = true;
  const trees = parseConll((await parsed("en-dependency", file, { confidence })).out);
  const words = trees.flatMap(({ words }) =>
    words.map((word) => COLUMNS.map((name) => `${word[name]}`))
  );
  const json = objects(await parsed("en-dependency", file, { confidence, output: "json" }));
  const keys = ["words", "lemmas", "tags", "xpos", "features", "heads", "labels"];
  assertEquals(
    json.flatMap((one) => one.words.map((_, i) => keys.map((key) => `${one[key][i]}`))),
    words,
  );
  const rows = rowsOf(await parsed("en-dependency", file, { confidence, output: "csv" }));
  assertEquals(Object.keys(rows[0]), [
    "file",
    "sentence",
    "id",
    ...COLUMNS,
    "confidence",
    "tree_confidence",
  ]);
  assertEquals(rows.map((row) => COLUMNS.map((name) => row[name])), words);
  for (const [i, { confidence, confidences }] of json.entries()) {
    assertEquals(confidence, confidences.reduce((a, b) => a * b));
    assertEquals(trees[i].comments.at(-1), `# confidence = ${confidence.toFixed(6)}`);
    assertEquals(
      rows.find(({ sentence }) => sentence === `${i + 1}`).tree_confidence,
      `${confidence}`,
    );
  }
  for (const name of ["en-dependency", PHRASES]) {
    using parser = await loadParser(name);
    const own = parser.parse(text, { confidence });
    const table = await tabulate({ [file]: own });
    const csv = await parsed(name, file, { confidence, output: "csv" });
    assertEquals(rowsOf({ out: table.toCSV() }), rowsOf(csv));
    const all = objects(await parsed(name, file, { confidence, json: true }));
    assertEquals(all.map(({ confidence }) => confidence), own.map(treeConfidence));
  }
});

Deno.test("CSV has every record's fields, and no cell that a spreadsheet would run", async () => {
  await using folder = scratch();
  const records = [
    { text: "", id: 0 },
    { text: ["=1+1", "@a", "-"], id: "=A1", n: -1.5 },
    { text: "Go", "=late": "two\nlines" },
  ];
  const file = folder.file(
    "in.jsonl",
    `${records.map((one) => JSON.stringify(one)).join("\n")}\nbroken`,
  );
  const rows = rowsOf(await parsed(PHRASES, file, { output: "csv", keepGoing: true }));
  assertEquals(
    rows.map((
      row,
    ) => [row.sentence, row.form, row.input_id, row.n, row["'=late"], row.error !== ""]),
    [
      ["2", "'=1+1", "'=A1", "-1.5", "", false],
      ["2", "'@a", "'=A1", "-1.5", "", false],
      ["2", "-", "'=A1", "-1.5", "", false],
      ["3", "Go", "", "", "two\nlines", false],
      ["4", "_", "", "", "", true],
    ],
  );
  const carried = rowsOf(await parsed(PHRASES, file, { output: "csv", carry: ["N"] }));
  assertEquals(Object.keys(carried[0]), ["file", "sentence", "id", "form", "xpos", "n"]);
});

Deno.test("a table of phrases names each one's parent and words", async () => {
  const trees = parseBrackets(
    "(S (NP (NP (NN Rain))) (VP (VBD hit) (NP (PRP us))))\n(TOP (NP (NN Sun)))",
  );
  const table = await tabulate(trees, { rows: "phrases" });
  assertEquals(table.objects().map((row) => Object.values(row).join("|")), [
    "|1|1|S|0|1|3|Rain hit us",
    "|1|2|NP|1|1|1|Rain",
    "|1|3|NP|2|1|1|Rain",
    "|1|4|VP|1|2|3|hit us",
    "|1|5|NP|4|3|3|us",
    "|2|1|NP|0|1|1|Sun",
  ]);
  const arcs = parseConll(GOLD);
  assertEquals((await tabulate(arcs)).array("sentence"), ["my-7", "my-7"]);
  await assertRejects(() => tabulate(arcs, { rows: "phrases" }), ParselabError, "has no phrases");
  await assertRejects(() => tabulate([...trees, ...arcs]), ParselabError, "item 3");
  await assertRejects(() => tabulate(trees[0]), ParselabError, "one constituency tree");
});

Deno.test("--readings prints the library's readings", async () => {
  await using folder = scratch();
  const text = "She saw the man with the telescope.";
  using parser = await loadParser(PHRASES);
  const { out } = await parsed(PHRASES, folder.file("in.txt", text), { readings: 3 });
  assertEquals(
    parseBrackets(out).map(brackets),
    parser.readings(text, 3)[0].map(({ tree }) => brackets(tree)),
  );
});
