import { assert, assertEquals, assertStringIncludes } from "#assert";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isNumbered } from "../../lib/site/notebooks.ts";
import { PLAYGROUND } from "../../lib/site/playground.ts";
import { writeSite } from "../../lib/site/site.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { scratch, testWith } from "../support/harness.ts";

/** A4 less Chromium's margins, in CSS pixels. */
const A4 = 718;
const namesIn = (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name).sort();
const NOTEBOOKS = namesIn(packagePath("notebooks"))
  .filter((name) => isNumbered(name.replace(/\.ipynb$/, "")))
  .map((name) => packagePath("notebooks", name));

/** Chromium over a fresh site. */
async function browse(folder, notebooks) {
  await writeSite(folder.path("site"), notebooks, "compact");
  const browser = await browserPage();
  const open = (name) => browser.page.goto(pathToFileURL(folder.path("site", name)).href);
  return { ...browser, open };
}

/** What shows beyond the right edge. On a screen, a table or an equation may scroll instead. */
function cutOff(mayScroll) {
  const scrolls = (element) => mayScroll && element.parentElement.closest(".wide, math");
  const beyond = [...document.querySelectorAll("main *")].filter((element) =>
    element.checkVisibility() && !element.parentElement.closest("svg") && !scrolls(element) &&
    element.getBoundingClientRect().right > globalThis.innerWidth + 1
  );
  const clipped = [...document.querySelectorAll(".live")].filter((plot) =>
    plot.scrollWidth > plot.clientWidth
  );
  return [...beyond, ...clipped].slice(0, 2).map((element) => element.outerHTML.slice(0, 200));
}

/** The least contrast, as WCAG defines it, between a text and the ground behind it. */
function leastContrast() {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((x) => x / 255)
      .map((x) => x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(element.parentElement) : colour;
  };
  const texts = [...document.querySelectorAll("body :not(script, figure *)")]
    .filter(({ firstChild }) => firstChild?.nodeType === Node.TEXT_NODE);
  return Math.min(...texts.map((element) => {
    const pair = [getComputedStyle(element).color, ground(element)].map(luminance);
    return Math.max(...pair) / Math.min(...pair);
  }));
}

testWith(["chromium"], "the site, in a browser with no network", async (t) => {
  await using folder = scratch();
  await using site = await browse(folder, NOTEBOOKS);
  const { page, open } = site;
  const ids = new Map();
  const links = [];

  for (const name of namesIn(folder.path("site")).filter((name) => name.endsWith(".html"))) {
    await t.step(`${name} is legible, and fits a phone and A4`, async () => {
      await page.setViewportSize({ width: 390, height: 800 });
      await page.emulateMedia({ media: "screen" });
      await open(name);
      await page.$$eval("details", (all) => all.forEach((one) => one.open = true));
      ids.set(
        folder.path("site", name),
        await page.$$eval("[id]", (all) => all.map(({ id }) => id)),
      );
      links.push(...await page.$$eval("a[href]", (all) => all.map(({ href }) => href)));
      assertEquals(
        await page.$$eval(
          "main a:not([href], svg *, figure *)",
          (all) => all.map((a) => a.textContent),
        ),
        [],
      );
      assertEquals(await page.evaluate(cutOff, true), []);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        assert(await page.evaluate(leastContrast) >= 4.5, colorScheme);
      }
      await page.setViewportSize({ width: A4, height: 1000 });
      await page.emulateMedia({ media: "print" });
      assertEquals(await page.evaluate(cutOff, false), []);
    });
  }

  await t.step("every link leads to a file, and to a heading there", () => {
    // The playground is written apart, and has its own test.
    const local = links.filter((link) => link.startsWith("file:") && !link.endsWith(PLAYGROUND));
    const broken = local.filter((link) => {
      const [path, id] = [fileURLToPath(link), decodeURIComponent(new URL(link).hash.slice(1))];
      return id ? !ids.get(path)?.includes(id) : !exists(path);
    });
    assert(local.length > ids.size);
    assertEquals(broken, []);
  });

  await page.setViewportSize({ width: 1200, height: 900 });
  await page.emulateMedia({ media: "screen" });

  await t.step("the front page has every claim with its verdict", async () => {
    await open("index.html");
    const [, ...lines] = Deno.readTextFileSync(packagePath("results/tables/verdicts.csv")).trimEnd()
      .split("\n");
    const verdicts = await page.locator(".claims b").allTextContents();
    assertEquals(verdicts.length, lines.length);
    verdicts.forEach((verdict, i) => assertStringIncludes(lines[i], `,${verdict},`));
  });

  await t.step("code is folded, equations are set, and a table downloads", async () => {
    await open("00_tour.html");
    assert(!await page.locator("details pre").first().isVisible());
    assert((await page.locator("math").first().boundingBox()).width > 0);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator(".download").first().click(),
    ]);
    const headings = await page.locator(".output table").first().locator("th").allTextContents();
    assertEquals(
      Deno.readTextFileSync(await download.path()).split(/\r?\n/)[0],
      headings.join(","),
    );
  });

  await t.step("a plot's hover text names its axes, and no button sends it away", async () => {
    await open("01_pretraining_comparison.html");
    const plot = page.locator(".fits .live").first();
    await plot.scrollIntoViewIfNeeded();
    await plot.locator(".point").first().hover({ force: true });
    const hovered = await plot.locator(".hovertext").first().textContent();
    for (const title of await plot.locator(".xtitle, .ytitle").allTextContents()) {
      assertStringIncludes(hovered, title);
    }
    const buttons = await page.$$eval(
      ".modebar-btn",
      (all) => all.map(({ dataset }) => dataset.title),
    );
    assert(buttons.length > 0);
    assertEquals(buttons.filter((title) => /share|cloud|studio|upload/i.test(title)), []);
  });
  assertEquals(site.faults, []);
});

testWith(["chromium"], "what a cell prints stays text", async () => {
  await using folder = scratch();
  const text = '</pre></title>"><img src=x onerror="throw 1"> $& $x$';
  const outputs = [{ text: [text] }, { data: { "text/plain": text } }];
  const cells = [
    { cell_type: "markdown", source: "# `</title>` $&\n\n[far](../../beyond.txt)" },
    { cell_type: "code", source: `// ${text}`, outputs },
  ];
  await using site = await browse(folder, [
    folder.file("my notes.ipynb", JSON.stringify({ cells })),
  ]);
  await site.open("my notes.html");
  assertEquals(await site.page.title(), "</title> $&");
  assertEquals(await site.page.locator("pre").allTextContents(), [`// ${text}`, text, text]);
  assertEquals(await site.page.locator("main img, main a[href]").count(), 0);
  assertEquals(site.faults, []);
});
