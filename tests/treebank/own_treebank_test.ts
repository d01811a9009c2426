/** A user's own treebank: folders, conventions, function tags, ids, and trees that would be misread. */
import { gzipSync } from "node:zlib";
import { assert, assertEquals, assertRejects, assertThrows } from "#assert";
import { loadDomains } from "../../lib/corpora/domains.ts";
import { treebankFiles } from "../../lib/corpora/own_files.ts";
import {
  compare,
  formatTree,
  leaves,
  loadCorpus,
  parseBrackets,
  ParselabError,
  prepareTree,
  readTrees,
  scoreAttachments,
  scoreBrackets,
  wordsOf,
} from "../../lib/mod.ts";
import { parseItems } from "../../lib/support/lines.ts";
import { bracketFormat, formatIndented, withId } from "../../lib/treebank/brackets.ts";
import { converter } from "../../lib/treebank/conventions.ts";
import { resolveConventions } from "../../lib/treebank/named_conventions.ts";
import { prepareTreeWith } from "../../lib/treebank/prepare.ts";
import { recogniseTrees } from "../../lib/treebank/recognise.ts";
import {
  parselab,
  run,
  sample,
  scratch,
  shared,
  testWith,
  withVariables,
} from "../support/harness.ts";

const VOYAGE = sample("historical/dev/voyage.psd");
const HISTORICAL = { conventions: "penn-historical", functionTags: true };

/** What `work` tells the user. */
async function notes(work) {
  const { error } = console;
  const said = [];
  console.error = (message) => said.push(message);
  try {
    await work();
  } finally {
    console.error = error;
  }
  return said;
}

function converted(name, text) {
  const trees = parseBrackets(text);
  return trees.map(converter(resolveConventions(name), trees))
    .map((tree) => formatTree(prepareTreeWith(tree, { functionTags: true })).slice(5, -1));
}

Deno.test("a folder gives its treebank files in order, and names the rest", async () => {
  await using folder = scratch();
  const tree = (word) => `(S (N ${word}))\n`;
  for (const name of ["train/b", "train/.git", "empty"]) {
    Deno.mkdirSync(folder.path(name), { recursive: true });
  }
  folder.file("train/c.mrg", tree("c"));
  folder.file("train/a.txt", `# Mine\n${tree("a")}`);
  folder.file("train/b/1.gz", gzipSync(tree("b")));
  folder.file("train/.git/x.mrg", tree("hidden"));
  Deno.symlinkSync(folder.path("train"), folder.path("train/loop"));
  const others = { "README": tree("quoted"), "c.mrg~": tree("old"), "raw.txt": "(See) a text." };
  for (const [name, text] of Object.entries(others)) folder.file(`train/${name}`, text);
  const source = { train: [folder.path("train"), folder.file("d", tree("d"))] };
  const said = await notes(async () => {
    assertEquals((await loadCorpus("constituency", source)).train.flatMap(wordsOf), [..."abcd"]);
  });
  const names = Object.keys(others).map((name) => folder.path("train", name)).join(", ");
  assertEquals(said, [`Left out 3 file(s) that are no constituency treebank: ${names}`]);
  assertEquals((await treebankFiles(sample(""), "dependency")).length, 3);

  const refused = (train, message) =>
    assertRejects(() => loadCorpus("constituency", { train }), ParselabError, message);
  await refused(folder.path("empty"), "empty: no file there holds constituency trees");
  folder.file("empty/latin.txt", Uint8Array.from(tree("caf\xe9"), (c) => c.charCodeAt(0)));
  await refused(folder.path("empty"), "latin.txt:1: not UTF-8");
  await refused([folder.path("d"), folder.path("absent")], "absent: no such file");
});

Deno.test("penn-historical removes traces and lemmas, and no real word or hyphen", () => {
  assertEquals(
    converted(
      "penn-historical",
      `( (IP-MAT=1 (NP-SBJ-2 *con*) (C 0) (TO *) (NP *T*-1) (VBD-3 saw-see) (NUM 0-0) (LB |)
        (NP-OB1-1 (ADJ well-built-well-built) (NS to-days-today)) (, ---) (. .-.)) (ID A,1))`,
    ),
    ["(IP-MAT (VBD saw) (NUM 0) (NP-OB1 (ADJ well-built) (NS to-days)) (, -) (. .))"],
  );
  const plain = "(NP (D a) (ADJ well-built) (N sea-wall) (NUM 0) (N too) (, --))";
  assertEquals(converted("penn-historical", plain), [plain]);
  assertEquals(converted("penn-historical", "(IP (N Ilm-Tal=Ilm-Tal) (V ist=sein) (. .=.))"), [
    "(IP (N Ilm-Tal) (V ist) (. .))",
  ]);
});

Deno.test("historical files are refused without conventions, wherever their traces start", async () => {
  await using folder = scratch();
  const source = { train: sample("historical/train"), dev: sample("historical/dev") };
  const refused = (call, message) => assertRejects(call, ParselabError, message);
  await refused(
    () => loadCorpus("constituency", source),
    "chronicle.psd:8: empty elements such as (NP-SBJ *con*) would be read as words. " +
      "To remove them, use --conventions penn-historical",
  );
  const late = folder.file("late.psd", `${"(S (VB Go))\n".repeat(600)}(S (NP *pro*) (VB Go))`);
  await refused(() => readTrees(late), "late.psd:601: empty elements");
  const lemmas = folder.file("lemmas.psd", "(NP (D the-the) (N shippe-ship))");
  await refused(() => readTrees(lemmas), "lemmas.psd:1: lemmas, as in word-lemma");
  await refused(() => compare(lemmas, { a: lemmas, b: lemmas }), "lemmas.psd:1: lemmas");
  assertEquals((await readTrees(lemmas, { conventions: "none" })).flatMap(wordsOf), [
    "the-the",
    "shippe-ship",
  ]);
  assertEquals(await notes(() => loadCorpus("constituency", { ...source, ...HISTORICAL })), []);
  assertEquals(await notes(() => [sample("dev.mrg")].map(readTrees)[0]), []);
});

Deno.test("conventions come from a file too, and a bad one is refused by name", async () => {
  await using folder = scratch();
  const read = (text) => readTrees(VOYAGE, { conventions: folder.file("mine.json", text) });
  const [tree] = await read('\ufeff{ "words": [["-.*", ""]], "labels": [["^IP", "S"]] }');
  assertEquals(formatTree(tree).slice(0, 33), "(TOP (S (NP (PRO We)) (VBD sailed");
  await assertRejects(
    () => read('{ "empty": "(" }'),
    ParselabError,
    "mine.json: empty: Invalid reg",
  );
  await assertRejects(() => read('{ "emtpy": "" }'), ParselabError, "mine.json: Unrecognized key");
  for (const [ofTrees, ofFile] of [["NFC", "NFD"], ["NFD", "NFC"]]) {
    const conventions = folder.file("mine.json", '{ "words": [["é", "e"]] }'.normalize(ofFile));
    const trees = await readTrees(folder.file("a", "(N café)".normalize(ofTrees)), { conventions });
    assertEquals(trees.flatMap(wordsOf), ["cafe"]);
  }
  await assertRejects(() => read("{"), ParselabError, "mine.json: not valid JSON");
  assertThrows(
    () => resolveConventions("penn"),
    ParselabError,
    "nor one of penn-historical, none, en-",
  );
});

Deno.test("MASC's brackets, slashes and references are mended, and its quotes get sides", () => {
  assertEquals(
    converted(
      "en-masc-3",
      `( (S (CODE <x>) (CODE -LRB-) (REF (NP (CC-1 9$$11))) (CODE -RRB-)))
      ( (S (V said) (, ,) (" ") (V Go) (. .))) ( (S (V Now) (, ,) (" ") (V said) (" ") (N go)))
      ( (S (" ") (N Again) (" ") (N and) (N on)))`,
    ),
    [
      "(S (-LRB- -LRB-) (NP (CC 9/11)) (-RRB- -RRB-))",
      '(S (V said) (, ,) (`` ") (V Go) (. .))',
      "(S (V Now) (, ,) ('' \") (V said) (`` \") (N go))",
      "(S (`` \") (N Again) ('' \") (N and) (N on))",
    ],
  );
});

Deno.test("swapping subject and object loses points only where function tags count", async () => {
  await using folder = scratch();
  const text = Deno.readTextFileSync(VOYAGE);
  const swapped = text.replace(/NP-(SBJ|OB1)/g, (_, tag) => tag === "SBJ" ? "NP-OB1" : "NP-SBJ");
  const file = folder.file("swapped.psd", swapped);
  const [gold, predicted] = [text, swapped].map(parseBrackets);
  const { conventions } = HISTORICAL;
  assertEquals(scoreBrackets(gold, predicted, "collins", { conventions }).scores.f1, 100);
  const { scores, rule, counts } = scoreBrackets(gold, predicted, HISTORICAL);
  assertEquals(rule, "collins, with function tags");
  const overt = text.match(/NP-(SBJ|OB1) \(/g).length;
  const all = counts.gold.reduce((a, b) => a + b);
  assertEquals(scores.recall, 100 * (all - overt) / all);

  // As a parser would write them, with the words already clean.
  const clean = await readTrees(file, HISTORICAL);
  const found = await compare(VOYAGE, { file, clean }, HISTORICAL);
  assertEquals(found.scores.data.array("f1"), [scores.f1, scores.f1]);
  assertEquals(found.confusions.data.array("predicted"), ["NP-OB1", "NP-SBJ"]);
  const flags = ["--conventions", conventions, "--function-tags", "--json"];
  const { out, err } = await parselab(["score", VOYAGE, "-", ...flags], {
    stdin: clean.map(formatTree).join("\n"),
  });
  assertEquals([JSON.parse(out).f1, JSON.parse(out).rule, err], [scores.f1, rule, ""]);
});

Deno.test("a parser's tag does not make an empty element of a real 0", () => {
  const [gold, predicted] = ["(NP (NUM 0) (C 0) (N men))", "(NP (D 0) (N men))"].map(parseBrackets);
  assertEquals(scoreBrackets(gold, predicted, HISTORICAL).scores.f1, 100);
});

Deno.test("NML is removed from predictions alone", () => {
  const [flat, nested] = ["(NP (N a) (N b) (N c))", "(NP (NML (N a) (N b)) (N c))"].map(
    parseBrackets,
  );
  const { scores, rule } = scoreBrackets(flat, nested, { removeNml: true });
  assertEquals([scores.f1, rule], [100, "collins, predicted NML removed"]);
  assertEquals(scoreBrackets(flat, nested).scores.precision, 50);
  assertEquals(scoreBrackets(nested, nested, { removeNml: true }).scores.recall, 50);
});

Deno.test("a sentence's id is read, and written back on one line or indented", () => {
  const [{ tree, id }] = parseItems(
    "( (IP (NP (D a) (N b)) (V c) (. .)) (ID X,1.2))",
    bracketFormat,
  );
  const written = withId(prepareTree(tree), id);
  assertEquals(written, tree);
  assertEquals(
    formatIndented(written),
    "( (IP\n    (NP (D a) (N b))\n    (V c) (. .))\n  (ID X,1.2))",
  );
  const trees = parseBrackets(Deno.readTextFileSync(VOYAGE));
  assertEquals(parseBrackets(trees.map(formatIndented).join("\n")), trees);
});

const BACKSLASH = { label: "NP", children: [{ tag: "NN", word: "C:\\" }] };

Deno.test("a word's last backslash is not written as the escape of a bracket", () => {
  for (const format of [formatTree, formatIndented]) {
    assertEquals(format(BACKSLASH), "(NP (NN C:\\ ))");
    // After an escaped bracket, our own reader too takes \) for one.
    assertEquals(parseBrackets(`(P \\() ${format(BACKSLASH)}`)[1], BACKSLASH);
  }
});

testWith(["nltk-python"], "NLTK reads a word that ends in a backslash", async () => {
  const program = "import nltk; print(*nltk.Tree.fromstring(input()).leaves())";
  const { out, err } = await run("nltk-python", ["-c", program], { stdin: formatTree(BACKSLASH) });
  assertEquals(out, "C:\\\n", err);
});

Deno.test("a word is kept or refused by line, and never dropped or misread", () => {
  const [tree] = parseBrackets("# A note\n*x* Copyright *x*\n(S (NP ) (# #) (V Go) (,) (!))");
  assertEquals(formatTree(prepareTree(tree)), "(TOP (S (# #) (V Go) (, ,) (. !)))");
  assertEquals(parseBrackets("(()) (TOP) (TOP (X ))").map(leaves), [[], [], []]);
  assertEquals(parseBrackets("(NP (NUM 1=1)) (X (N 2=two) (N 4=four))").length, 2);
  const refused = (text, message) =>
    assertThrows(() => parseBrackets(text), ParselabError, message);
  refused("(NP (N a)\n (HYPH ) (N b))", "text:2: (HYPH ) has no word");
  refused("(NP (N a) (. ))", "text:1: (. ) has no word");
  refused("(NP (P () (N a) (P )))", "write a bracket in the text as -LRB-");
  refused(
    "\n(S (VP (VB 0=Wake) (PRT 2=up)) (NP (PRP 1=him)))",
    "text:2: the words carry positions",
  );
});

Deno.test("trees are told from prose that starts as they do", () => {
  const row = "1\ta\t_\t_\t_\t_\t0\troot\t_\t_";
  const cases = {
    brackets: ["(S (N a))", "\n# Mine\n(\n (S", "(())", "(S (N a) (N b) c)", "(sn (n a))"],
    conll: [row, `# text = (a)\n${row}`, "# global.columns = ID FORM\n1\ta"],
    undefined: [
      "",
      "# Title\nText.",
      "1. Boil it.",
      "(See (a) below) and go.",
      "((laughs)) So.",
      "1\tText",
    ],
  };
  for (const [format, texts] of Object.entries(cases)) {
    for (const text of texts) assertEquals(`${recogniseTrees(text.split("\n"))}`, format, text);
  }
});

Deno.test("the wrong kind of argument gets a message that says what to pass", async () => {
  const trees = parseBrackets("(S (N a))");
  const refused = (call, message) => assertThrows(call, ParselabError, message);
  refused(
    () => scoreBrackets("a.mrg", "b.mrg"),
    'as readTrees gives for a file, and was given the text "a.mrg"',
  );
  refused(() => scoreBrackets(trees[0], trees[0]), "was given one constituency tree");
  refused(() => scoreBrackets(trees, Promise.resolve(trees)), "a promise (await it)");
  refused(() => scoreBrackets(trees, trees, "evalb"), 'bracket rules are "collins", "spmrl"');
  refused(() => scoreAttachments(trees, trees), "item 1 is one constituency tree");
  refused(() => scoreAttachments([], [], { punctuation: "tags" }), 'and not the text "tags"');
  refused(() => formatTree(trees), "formatTree takes one constituency tree, and was given a list");
  await assertRejects(() => loadCorpus("sample"), ParselabError, 'takes "constituency" or');
  await assertRejects(
    () => compare(trees, { a: trees, b: 1 }),
    ParselabError,
    "(for b) takes lists",
  );
});

testWith(["../shared"], "catalogued corpora keep their function tags if asked", async () => {
  using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
  const { dev } = await loadCorpus("constituency", "en-masc", { functionTags: true });
  const text = dev.map(formatTree).join("\n");
  assert(text.includes("(NP-SBJ ") && !/\([A-Z-]+[-=]\d/.test(text));
  assertEquals(dev.map(prepareTree), (await loadCorpus("constituency", "en-masc")).dev);
});

testWith(["../shared"], "MCTB's peers have the gold words in every domain", async () => {
  using _ = withVariables({ PARSELAB_MIRROR: shared("data") });
  const gold = await loadDomains("en-mctb");
  const peer = await loadDomains("en-mctb", "in-order-bert");
  const scores = Object.keys(gold).map((domain) =>
    `${domain} ${scoreBrackets(gold[domain], peer[domain]).scores.f1.toFixed(2)}`
  );
  assertEquals(scores, [
    "dialogue 85.56",
    "forum 86.33",
    "law 91.50",
    "literature 84.96",
    "review 83.89",
  ]);
});
