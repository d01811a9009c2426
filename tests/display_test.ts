import { Buffer } from "node:buffer";
import { JSDOM } from "npm:jsdom@26.1.0";
import { assert, assertEquals, assertRejects } from "#assert";
import { plotlySvg } from "../lib/display/plotly_svg.ts";
import { drawArcs, drawTree, learningCurves, ParselabError, table } from "../lib/mod.ts";
import { unparsed } from "../lib/treebank/dependency.ts";

const AWKWARD = ["<script>alert(1)</script>", "$x$", '"a"&b', "<b>c</b>"];

function texts(markup, selector, contentType = "image/svg+xml") {
  const { document } = new JSDOM(markup, { contentType }).window;
  assertEquals(document.querySelector("script, b"), null);
  return [...document.querySelectorAll(selector)].map((node) => node.textContent);
}

function pngSize({ bundle }) {
  const bytes = Buffer.from(bundle["image/png"], "base64");
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}

function withHeads(heads) {
  const tree = unparsed(AWKWARD, 1);
  return {
    ...tree,
    words: tree.words.map((word, i) => ({ ...word, head: heads[i], deprel: `r${i}` })),
  };
}

Deno.test("a drawn tree shows its words as text", async () => {
  const drawing = await drawTree({
    label: "<S>",
    children: AWKWARD.map((word) => ({ tag: "N", word })),
  });
  assertEquals(texts(drawing.svg, "text"), [...AWKWARD.flatMap((word) => ["N", word]), "<S>"]);
  assertEquals(
    pngSize(drawing),
    drawing.svg.match(/width="(\d+)" height="(\d+)"/).slice(1).map(Number),
  );
});

Deno.test("arcs that differ from the gold ones, and only those, are marked", async () => {
  const { svg } = await drawArcs(withHeads([2, 0, 2, 3]), withHeads([2, 0, 2, 2]));
  assertEquals(texts(svg, 'text[font-size="14"]'), AWKWARD);
  assertEquals(texts(svg, 'text[fill="#c62828"]'), ["r3", "r3"]);
  await assertRejects(
    () => drawArcs(withHeads([2, 0, 2, 3]), unparsed(["a"], 1)),
    ParselabError,
    "differs",
  );
});

Deno.test("a table shows every row, with names and values as text", async () => {
  const rows = Array.from({ length: 150 }, (_, i) => ({ [AWKWARD[0]]: AWKWARD[i % 4], F1: i / 4 }));
  const { bundle, data } = await table(rows, AWKWARD[3]);
  const cells = texts(bundle["text/html"], "p, th, td", "text/html");
  assertEquals(cells.slice(0, 7), [
    AWKWARD[3],
    AWKWARD[0],
    "F1",
    AWKWARD[0],
    "0.00",
    AWKWARD[1],
    "0.25",
  ]);
  assertEquals([cells.length, data.numRows()], [303, 150]);
});

Deno.test("a figure comes as Plotly's JSON, a picture and text, and names stay text", async () => {
  const record = { curve: [{ epoch: 1, dev: 50 }, { epoch: 2, dev: 70 }] };
  const figure = await learningCurves(AWKWARD.map((row) => ({ row, record })));
  const plot = figure.bundle["application/vnd.plotly.v1+json"];
  assertEquals([plot.data[0].y, pngSize(figure)], [[50, 70], [720, 380]]);
  assertEquals(texts(await plotlySvg(plot, 720, 380), ".legendtext"), AWKWARD);
  assert(figure.bundle["text/plain"].startsWith("Learning curves"));
});
