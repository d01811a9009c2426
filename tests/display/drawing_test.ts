import { JSDOM } from "npm:jsdom@26.1.0";
import { assert, assertEquals, assertRejects, assertStringIncludes } from "#assert";
import {
  compare,
  drawArcs,
  drawConnections,
  drawTree,
  figure,
  learningCurves,
  parseBrackets,
  ParselabError,
  reliabilityDiagram,
} from "../../lib/mod.ts";
import { unparsed } from "../../lib/treebank/dependency.ts";
import { scratch } from "../support/harness.ts";

const phrase = (words) => ({ label: "S", children: words.map((word) => ({ tag: "N", word })) });

/** Each word's head is the word before it. */
function chain(forms) {
  const tree = unparsed(forms, 1);
  return { ...tree, words: tree.words.map((word, i) => ({ ...word, head: i, deprel: `r${i}` })) };
}

const parse = (svg) => new JSDOM(svg, { contentType: "image/svg+xml" }).window.document;

function leftToRight({ svg }) {
  return [...parse(svg).querySelectorAll('text[font-size="14"]')]
    .sort((a, b) => a.getAttribute("x") - b.getAttribute("x")).map((text) => text.textContent);
}

Deno.test("a sentence in a right-to-left script has its first word rightmost", async () => {
  for (
    const [text, fromRight] of [
      ["הכלב אכל לחם", true],
      ["Google اشترت الشركة -LRB- 2019 -RRB- .", true],
      ["שלום means peace", false],
      ["1 2 3", false],
    ]
  ) {
    const words = text.split(" ");
    for (const drawing of [await drawTree(phrase(words)), await drawArcs(chain(words))]) {
      const expected = fromRight ? words.toReversed() : words;
      assertEquals(leftToRight(drawing), expected);
      assertEquals(drawing.latex.indexOf(words[0]) > drawing.latex.indexOf(words[1]), fromRight);
    }
  }
  const { latex } = await drawArcs(chain(["הכלב", "אכל", "לחם"]));
  assertStringIncludes(latex, "\\deproot{3}{r0}\n  \\depedge{3}{2}{r1}\n  \\depedge{2}{1}{r2}");
});

Deno.test("what cannot be drawn is refused, with what to pass", async () => {
  const [tree, arcs] = [phrase(["a"]), chain(["a"])];
  let deep = tree;
  for (let i = 0; i < 100_000; i++) deep = { label: "X", children: [deep] };
  const many = Array(20_000).fill("a");
  for (
    const [draw, advice] of [
      [() => drawTree([tree]), "trees[0]"],
      [() => drawTree(arcs), "use drawArcs"],
      [() => drawTree(tree, [tree]), "as gold"],
      [() => drawTree("(S (N a))"), "parseBrackets"],
      [() => drawTree(undefined), "given undefined"],
      [() => drawTree({ tree, score: 1 }), ".tree"],
      [() => drawTree(Promise.resolve(tree)), "await"],
      [() => drawTree({ label: "S", children: ["a"] }), "{ tag, word }"],
      [() => drawArcs(tree), "use drawTree"],
      [() => drawArcs([arcs]), "trees[0]"],
      [() => drawArcs({ ...arcs, words: [{ ...arcs.words[0], head: 7 }] }), "the head 7"],
      [() => drawConnections(arcs), "1 × 1"],
      [() => drawTree(phrase(many)), "up to 2,000 words, and this tree has 20,000"],
      [() => drawArcs(chain(many)), "up to 2,000 words"],
      [() => drawTree(deep), "up to 6,000 phrases"],
      [() => drawArcs(chain(["a".repeat(1e6)])), "up to 100,000 characters"],
      [() => figure([{ y: [1] }]), "{ data"],
      [() => learningCurves({ rows: [] }), "results.rows"],
      [() => reliabilityDiagram({ bins: [], error: 0 }), "by name"],
    ]
  ) await assertRejects(draw, ParselabError, advice);
});

Deno.test("every figure and drawing saves as SVG and as PNG", async () => {
  await using folder = scratch();
  const record = { curve: [{ epoch: 1, dev: 50 }] };
  const tree = await drawTree(phrase(["a<b"]));
  const gold = [chain(["a<b", "c"])];
  const wrong = [{ ...gold[0], words: gold[0].words.map((word) => ({ ...word, deprel: "x" })) }];
  const both = await compare(gold, { "a<b": gold, wrong });
  const bins = [{ count: 1, confidence: 1, accuracy: 1 }];
  for (
    const picture of [
      await both.figure("label"),
      await both.differences(),
      await reliabilityDiagram({ "a<b": { bins, error: 0 } }),
      tree,
      await drawConnections(chain(["a<b", "c"]), [[0, 1], [1, 0]]),
      await figure({ data: [{ type: "heatmap", z: [[1]], x: ["a&lt;b"] }], layout: {} }),
      await learningCurves([{ row: "a<b", record }, { row: "c", record }]),
    ]
  ) {
    await picture.save(folder.path("new", "p.svg"));
    await picture.save(folder.path("p.png"));
    const { documentElement } = parse(Deno.readTextFileSync(folder.path("new", "p.svg")));
    assertEquals(documentElement.namespaceURI, "http://www.w3.org/2000/svg");
    assertStringIncludes(documentElement.textContent, "a<b");
    assert(Deno.readTextFileSync(folder.path("p.png")).startsWith("PNG", 1));
  }
  await tree.save(folder.path("t.tex"));
  assertEquals(Deno.readTextFileSync(folder.path("t.tex")), tree.latex);
  await assertRejects(() => tree.save(folder.path("t.pdf")), ParselabError, ".svg, .png, .tex");
});

Deno.test("beside a gold tree, the lines to what hangs elsewhere are marked", async () => {
  const [high, low, unary] = parseBrackets(`
    (VP (V saw) (NP (D the) (N man)) (PP (P with) (N it)))
    (VP (V saw) (NP (NP (D the) (N man)) (PP (P with) (N it))))
    (S (VP (V saw) (NP (D the) (N man)) (PP (P with) (NP (N it)))))`);
  const marked = async (tree, gold) =>
    (await drawTree(tree, gold)).svg.split("dasharray").length - 1;
  // The noun phrase and the prepositional one move. Unary phrases move nothing.
  assertEquals(
    [
      await marked(high, low),
      await marked(low, high),
      await marked(unary, high),
      await marked(low),
    ],
    [2, 2, 0, 0],
  );
});
