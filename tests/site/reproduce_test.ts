import { assert, assertEquals, assertMatch } from "#assert";
import { pathToFileURL } from "node:url";
import { figure } from "../../lib/mod.ts";
import { sharedPage } from "../../lib/site/site.ts";
import { remove } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { CLI, run, scratch, testWith } from "../support/harness.ts";

const prose = (source) => ({ cell_type: "markdown", metadata: {}, source });
const code = (source, outputs = []) => (
  { cell_type: "code", metadata: {}, execution_count: null, source, outputs }
);
const notebook = (cells, metadata = {}) =>
  JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells });
const reproduce = (folder, ...args) =>
  run(Deno.execPath(), [...CLI, "reproduce", ...args], { cwd: folder.path() });

testWith(["chromium"], "a user's notebook becomes one page, wherever it lies", async () => {
  await using folder = scratch();
  const cells = [
    prose("# Mine\n\n![a tree](my%20tree.svg) [private](words.txt)"),
    code(`import { table } from "${pathToFileURL(packagePath("lib", "mod.ts"))}";
      import { notify } from "${pathToFileURL(packagePath("lib", "support", "errors.ts"))}";
      notify("a note");
      await table([{ word: Deno.readTextFileSync("words.txt") }], "Words");`),
  ];
  const text = `\ufeff${notebook(cells, { kernelspec: { name: "other", display_name: "Other" } })}`;
  const path = folder.file("index.ipynb", text);
  folder.file("words.txt", "beside");
  folder.file("my tree.svg", Deno.readFileSync(packagePath("docs", "tree.svg")));
  folder.file("index.html", "mine");

  const { code: status, out, err } = await reproduce(folder, "index.ipynb");
  assertEquals(status, 0, err);
  assertMatch(err, /^a note$/m);
  assertMatch(out, /^\S+shared\/\w+\/index\.html\n$/);
  assertEquals(Deno.readFileSync(path), new TextEncoder().encode(text));
  assertEquals(Deno.readTextFileSync(folder.path("index.html")), "mine");

  await remove(folder.path("my tree.svg"));
  await using browser = await browserPage();
  const { page } = browser;
  await page.goto(pathToFileURL(out.trim()).href);
  assertEquals(await page.locator(".output :is(td, pre)").allTextContents(), ["beside"]);
  assert(await page.$eval("img", (picture) => picture.naturalWidth) > 0);
  assertEquals(await page.locator("a[href]").count(), 1);
  assertEquals(await page.getAttribute("a[href]", "download"), "index-1-words.csv");
  assertEquals(browser.faults, []);
});

Deno.test("reproduce writes a notebook's own file only when it is asked to", async () => {
  await using folder = scratch();
  const path = folder.file("data.ipynb", notebook([code("console.log(6 * 7)")]));
  assertEquals((await reproduce(folder, "data.ipynb", "--save")).code, 0);
  assertEquals(JSON.parse(Deno.readTextFileSync(path)).cells[0].outputs[0].text, ["42\n"]);
});

Deno.test("a broken notebook gets a plain message", async () => {
  await using folder = scratch();
  const failing = [prose("# A"), code('throw new Error("no")'), code('Deno.mkdirSync("ran")')];
  const cases = [
    ["{", /a\.ipynb: damaged, not valid JSON/],
    ['{ "cells": 1 }', /a\.ipynb: not a notebook: cells/],
    ['{ "cells": [] }', /a\.ipynb: not a notebook/],
    [notebook([], { kernelspec: { language: "python" } }), /a\.ipynb: its language is "python"/],
    [notebook(failing), /a\.ipynb: cell 2: Error: no$/m],
  ];
  for (const [text, message] of cases) {
    folder.file("a.ipynb", text);
    const { code, err } = await reproduce(folder, "a.ipynb");
    assertEquals(code, 1);
    assertMatch(err, message);
    assert(err.trim().split("\n").length <= 3, err);
  }
  assertEquals(Array.from(Deno.readDirSync(folder.path()), ({ name }) => name), ["a.ipynb"]);
});

testWith(["chromium"], "what a cell prints stays text", async () => {
  await using folder = scratch();
  const text = '</pre></title>"><img src=x onerror="throw 1"> $& $x$';
  const outputs = [{ text: [text] }, { data: { "text/plain": text } }];
  const cells = [prose("# `</title>` $&\n\n[far](../100%.txt)"), code(`// ${text}`, outputs)];
  const path = folder.file("my notes.ipynb", notebook(cells));
  await using browser = await browserPage();
  const { page } = browser;
  await page.setContent(await sharedPage(path, path));
  assertEquals(await page.title(), "</title> $&");
  assertEquals(await page.locator("pre").allTextContents(), [`// ${text}`, text, text]);
  assertEquals(await page.locator("main img, main a[href]").count(), 0);
  assertEquals(browser.faults, []);
});

testWith(
  ["chromium"],
  "a user's plot keeps its axis on a phone, and its hover its value",
  async () => {
    await using folder = scratch();
    const yaxis = { title: { text: "share" }, tickvals: [0, 1], ticktext: ["none", "all"] };
    const data = [{ mode: "markers", x: ["a", "b"], y: [1 / 3, 0.9] }];
    const { bundle } = await figure({ data, layout: { yaxis } }, "Shares");
    const path = folder.file("a.ipynb", notebook([code("plot", [{ data: bundle }])]));
    await using browser = await browserPage({
      offline: true,
      viewport: { width: 390, height: 800 },
    });
    const { page } = browser;
    await page.setContent(await sharedPage(path, path));
    await page.waitForSelector("body[data-fitted]");
    const [low, high] = await page.locator(".point").all();
    assert((await low.boundingBox()).y > (await high.boundingBox()).y);
    await low.hover({ force: true });
    await page.waitForSelector(".hovertext");
    assertEquals(await page.locator(".hovertext .line").allTextContents(), [
      "Shares",
      "share: 0.33",
      "a",
    ]);
  },
);
