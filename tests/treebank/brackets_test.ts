import { gzipSync } from "node:zlib";
import fc from "npm:fast-check@4.3.0";
import { assert, assertEquals, assertRejects, assertThrows } from "#assert";
import { collapse, expand } from "../../lib/models/span/chains.ts";
import {
  formatTree,
  leaves,
  parseBrackets,
  ParselabError,
  prepareTree,
  readTrees,
  wordsOf,
} from "../../lib/mod.ts";
import { sample, scratch, shared, testWith } from "../support/harness.ts";

const prepared = (text) => parseBrackets(text).map((tree) => formatTree(prepareTree(tree)));
const CLEAN = "(TOP (S (NP (NN Rain)) (VP (VBD fell))))";

const LAYOUTS = {
  "no wrapper": "(S (NP (NN Rain)) (VP (VBD fell)))",
  "an unlabelled wrapper, over several lines": "( (S\n\t(NP (NN Rain))\n\n  (VP (VBD\nfell))) )\n",
  "ROOT, and no spaces": "(ROOT(S(NP(NN Rain))(VP(VBD fell))))",
  "function tags and indices": "((S-TPC=2 (NP-SBJ-1 (NN Rain)) (VP (VBD fell))))",
  "empty elements": "((S (NP (NN Rain)) (VP (VBD fell) (S (NP (-NONE- *T*-1))))))",
  "SPMRL features": "(VROOT (S (NP (NN##lem=rain (a b)|n=s## Rain)) (VP (VBD##_## fell))))",
  "markup and an id": "( (S (CODE <x y>) (NP (NN Rain)) (VP (VBD fell))) (ID a,1))",
  "no-break spaces between brackets": "(S\u00a0(NP (NN Rain))\u00a0\u00a0(VP (VBD fell)))",
};
for (const [name, text] of Object.entries(LAYOUTS)) {
  Deno.test(`a tree reads with ${name}`, () => assertEquals(prepared(text), [CLEAN]));
}

Deno.test("an unlabelled root keeps its several children, and round-trips", () => {
  const [tree] = parseBrackets("( (S (VB Go)) (. !) )");
  assertEquals(tree.children.length, 2);
  assertEquals(parseBrackets(formatTree(tree)), [tree]);
  assertEquals(formatTree(prepareTree(tree)), "(TOP (S (VB Go)) (. !))");
});

Deno.test("words keep their no-break spaces, backslashes and brackets", () => {
  const [tree] = parseBrackets("(X (CD 10\u00a0000) (SYM \\) (NN pen-LRB-s-RRB-))");
  assertEquals(wordsOf(tree), ["10\u00a0000", "\\", "pen(s)"]);
});

Deno.test("broken brackets are refused with their line and cause", () => {
  const refused = (text, message) =>
    assertThrows(() => parseBrackets(text), ParselabError, message);
  refused("(A (B c))\n(A (B c)\n", 'text:2: the tree that starts here lacks 1 closing ")"');
  refused("( (A (B c))\n( (A (B c)))\n", "text:1: the tree that starts here lacks");
  refused("\n(A (B c)))", 'text:2: a ")" closes nothing');
  refused("Rain fell", 'text:1: "Rain" is outside any bracket');
  refused("(A (B c) d)", 'the word "d" in (A …) has no tag');
  refused("(NP the cat)", "holds several words");
});

Deno.test("a tree nested 100,000 deep reads and writes", () => {
  const text = `(TOP ${"(X ".repeat(1e5)}(NN a)${")".repeat(1e5)})`;
  assert(prepared(text)[0] === text);
});

Deno.test("a file reads alike however it was saved", async () => {
  await using folder = scratch();
  const text = Deno.readTextFileSync(sample("dev.mrg"));
  const expected = await readTrees(sample("dev.mrg"));
  assertEquals(expected.length, 16);
  const saved = [
    text.replaceAll("\n", "\r\n"),
    text.replaceAll("\n", "\r"),
    `\ufeff${text.trimEnd()}`,
    `\n \n${text.replaceAll("\n", "\n\n")}`,
    text.replaceAll("\n", " "),
    gzipSync(text),
  ];
  for (const content of saved) {
    assertEquals(await readTrees(folder.file("trees", content)), expected);
  }
  const refused = (content, message) =>
    assertRejects(() => readTrees(folder.file("trees", content)), ParselabError, message);
  await refused(
    Uint8Array.from("(A b)\n(A caf\xe9)", (c) => c.charCodeAt(0)),
    "trees:2: not UTF-8",
  );
  await refused(gzipSync(text).subarray(0, 200), "trees: ");
  await assertRejects(
    () => readTrees(folder.path("absent")),
    ParselabError,
    "absent: no such file",
  );
});

const word = fc.string({ unit: fc.constantFrom(..."ab()#-=*'é字😀<&\u200b"), minLength: 1 });
const { phrase } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 5 },
    fc.record({ tag: fc.constantFrom("N", ",", "-LRB-"), word }, { noNullPrototype: true }),
    tie("phrase"),
  ),
  phrase: fc.record({
    label: fc.constantFrom("S", "NP", "A+B"),
    children: fc.array(tie("tree"), { minLength: 1, maxLength: 3 }),
  }, { noNullPrototype: true }),
}));

Deno.test("any tree survives writing and reading, and collapsing and expanding", () => {
  fc.assert(
    fc.property(phrase, ({ children }) => {
      const tree = { label: "TOP", children };
      assertEquals(parseBrackets(formatTree(tree)), [tree]);
      assertEquals(expand(collapse(tree), leaves(tree)), tree);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("any text gives trees or a clear error", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."(((())))  \n\\#aA\u00a0") }), (text) => {
      try {
        prepared(text);
      } catch (error) {
        assert(error instanceof ParselabError && /^text:\d+: /.test(error.message), error);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

testWith(["../shared"], "published bracket files read with every word", async () => {
  const folder = shared("samples", "brackets");
  for (const { name } of Deno.readDirSync(folder)) {
    const path = `${folder}/${name}`;
    if (name.endsWith(".md")) continue;
    if (name.includes("enron")) {
      await assertRejects(
        () => readTrees(path),
        ParselabError,
        `${name}:349: a ")" closes nothing`,
      );
      continue;
    }
    // Counted apart from the reader: innermost brackets, or Greynir's one lemma a word.
    const pattern = name.startsWith("greynir")
      ? /\((lemma|grm) /g
      : /\((?!-NONE-|CODE\s|ID\s)[^\s()]+\s+[^\s()]+\s*\)/g;
    const expected = Deno.readTextFileSync(path).match(pattern).length;
    const trees = await readTrees(path, { conventions: "none" });
    assertEquals(trees.flatMap(wordsOf).length, expected, name);
  }
});
