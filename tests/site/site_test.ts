import { assert, assertEquals, assertMatch, assertStringIncludes } from "#assert";
import { fileURLToPath, pathToFileURL } from "node:url";
import { csvParse, csvParseRows } from "npm:d3-dsv@3.0.1";
import { ourNotebooks } from "../../lib/cli/notebooks.ts";
import { VERDICT_COLOURS } from "../../lib/display/plots.ts";
import { PAPERS } from "../../lib/site/front.ts";
import { PLAYGROUND } from "../../lib/site/playground.ts";
import { writeSite } from "../../lib/site/site.ts";
import { exists } from "../../lib/support/files.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { scratch, testWith } from "../support/harness.ts";

/** In CSS pixels. A4 is less Chromium's margins. */
const [PHONE, A4, DESKTOP] = [390, 718, 1280];
const VERDICTS = csvParse(Deno.readTextFileSync(packagePath("results/tables/verdicts.csv")));

/** What shows beyond the right edge, or is hidden by scrolling. On a screen, a tree or an equation may be. */
function cutOff(mayScroll) {
  const scrolls = (element) => mayScroll && element.parentElement.closest("figure.wide, math");
  const beyond = [...document.querySelectorAll("main *")].filter((element) =>
    element.checkVisibility() && !element.parentElement.closest("svg") && !scrolls(element) &&
    element.getBoundingClientRect().right > globalThis.innerWidth + 1
  );
  const scrolled = [...document.querySelectorAll("div.wide")]
    .filter((box) => mayScroll && box.scrollWidth > box.clientWidth);
  const clipped = [...document.querySelectorAll(".live text")].filter((text) => {
    const [own, plot] = [text, text.closest(".live")].map((one) => one.getBoundingClientRect());
    return own.width > 0 && (own.left < plot.left - 1 || own.right > plot.right + 1 ||
      own.top < plot.top - 1 || own.bottom > plot.bottom + 1);
  });
  return [...beyond, ...scrolled, ...clipped].slice(0, 3).map((one) =>
    one.textContent.slice(0, 99)
  );
}

/** For each figure of a cell, the size on the screen of its smallest text. */
function smallestTexts() {
  return [...document.querySelectorAll(".output figure")].map((figure) => {
    const picture = figure.querySelector("img");
    if (picture.checkVisibility()) {
      const svg = decodeURIComponent(picture.src);
      const sizes = Array.from(svg.matchAll(/font-size="([\d.]+)"/g), ([, size]) => Number(size));
      return sizes.length && Math.min(...sizes) * picture.width / picture.naturalWidth;
    }
    const sizes = [...figure.querySelectorAll("text, tspan")].filter((text) => text.textContent)
      .map((text) => {
        const { a, b } = text.closest("text").getScreenCTM();
        return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      });
    return sizes.length && Math.min(...sizes);
  });
}

/** The hover of every point of every plot, as the lines that Plotly draws. */
function hovers() {
  const all = [];
  for (const plot of document.querySelectorAll(".live")) {
    for (const [curveNumber, trace] of plot.data.entries()) {
      const points = trace.z
        ? trace.z.flatMap((row, r) => row.flatMap((z, c) => z === null ? [] : [[r, c]]))
        : trace.x.flatMap((x, i) => x === null || trace.y[i] === null ? [] : [i]);
      for (const pointNumber of points) {
        globalThis.Plotly.Fx.unhover(plot);
        // Plotly would put off a hover that follows another so soon.
        plot._fullLayout._uid = crypto.randomUUID();
        const axes = `${trace.xaxis ?? "x"}${trace.yaxis ?? "y"}`;
        const place = trace.z
          ? { yval: pointNumber[0], xval: pointNumber[1] }
          : [{ curveNumber, pointNumber }];
        globalThis.Plotly.Fx.hover(plot, place, axes);
        const lines = [...plot.querySelectorAll(".hovertext tspan.line")];
        const series = trace.name ?? plot.parentElement.querySelector("img").alt;
        const isListed = !trace.z && Boolean(plot.layout.yaxis.ticktext);
        all.push({
          series: new DOMParser().parseFromString(series, "text/html").body.textContent,
          item: isListed ? plot.layout.yaxis.ticktext[Math.round(trace.y[pointNumber])] : "",
          lines: lines.map(({ textContent }) => textContent),
        });
      }
    }
  }
  return all;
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
  await writeSite(folder.path(), ourNotebooks());
  await using browser = await browserPage();
  const { page } = browser;
  const open = async (name, width) => {
    await page.goto("about:blank");
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ media: "screen", colorScheme: "light" });
    await page.goto(pathToFileURL(folder.path(name)).href);
    await page.waitForSelector("body[data-fitted]");
  };
  const names = Array.from(Deno.readDirSync(folder.path()), ({ name }) => name)
    .filter((name) => name.endsWith(".html")).sort();
  const ids = new Map();
  const links = [];
  const sizes = [];

  for (const name of names) {
    await t.step(`${name} is legible, and fits a phone and A4`, async () => {
      await open(name, PHONE);
      await page.$$eval("details", (all) => all.forEach((one) => one.open = true));
      ids.set(folder.path(name), await page.$$eval("[id]", (all) => all.map(({ id }) => id)));
      links.push(...await page.$$eval("a[href]:not([download])", (all) => all.map((a) => a.href)));
      assertEquals(await page.locator("main a:not([href], .live *)").allTextContents(), []);
      assertEquals(await page.evaluate(cutOff, true), []);
      const own = await page.evaluate(smallestTexts);
      assertEquals(own.filter((size) => size < 9.999), []);
      sizes.push(...own);
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        assert(await page.evaluate(leastContrast) >= 4.5, colorScheme);
      }
      await page.emulateMedia({ media: "print" });
      await page.setViewportSize({ width: A4, height: 1000 });
      assertEquals(await page.evaluate(cutOff, false), []);
    });
  }

  await t.step("every link leads to a page, and to a heading there", () => {
    // The playground is written apart, and has its own test.
    const local = links.filter((link) => link.startsWith("file:") && !link.endsWith(PLAYGROUND));
    const broken = local.filter((link) => {
      const [path, id] = [fileURLToPath(link), decodeURIComponent(new URL(link).hash.slice(1))];
      return id ? !ids.get(path)?.includes(id) : !exists(path) || path.endsWith(".csv");
    });
    assert(local.length > ids.size && sizes.length > 30);
    assertEquals([...new Set(broken)], []);
  });

  const files = [];
  let hovered = 0;
  for (const name of names.filter((name) => /^\d\d_/.test(name))) {
    await open(name, DESKTOP);
    await t.step(`${name} fits a desktop, with its code folded and no notes of ours`, async () => {
      assertEquals(await page.evaluate(cutOff, true), []);
      assertEquals(await page.locator("details:has(+ .output) pre:visible").count(), 0);
      const logs = page.locator(".output pre", { hasText: /^Run \w{16}|no record|words\/s/ });
      assertEquals(await logs.allTextContents(), []);
      const buttons = await page.$$eval(".modebar-btn", (all) => all.map((b) => b.dataset.title));
      assertEquals(buttons.filter((title) => /share|cloud|studio|upload/i.test(title)), []);
    });

    await t.step(`every hover of ${name} names its series, and rounds`, async () => {
      const letters = (text) => text.replace(/<br>|&#\d+;|[\s"&<>$]/g, "");
      for (const { series, item, lines } of await page.evaluate(hovers)) {
        const text = lines.join(" ");
        assertStringIncludes(letters(text), letters(series));
        assertStringIncludes(letters(text), letters(item));
        assert(/\d|best/.test(text.slice(series.length)), text);
        assert(
          !/[1-9]\.\d{3}|\.0*[1-9]\d{2}|%\{|NaN|undefined/.test(text.slice(series.length)),
          text,
        );
        assert(!lines.some((line) => /^[xy]:/.test(line)), text);
        hovered++;
      }
    });

    await t.step(`every download of ${name} has the cells that are shown`, async () => {
      const saved = async (button) => {
        // Chromium refuses more than ten downloads a second.
        await page.waitForTimeout(120);
        const [file] = await Promise.all([
          page.waitForEvent("download"),
          button.dispatchEvent("click"),
        ]);
        files.push(file.suggestedFilename());
        return Deno.readTextFileSync(await file.path());
      };
      for (const output of await page.locator(".output:has(table)").all()) {
        const shown = await output.locator("tr").evaluateAll((rows) =>
          rows.map((row) => Array.from(row.cells, (cell) => cell.textContent))
        );
        assertEquals(csvParseRows(await saved(output.locator(".download"))), shown);
      }
      for (const camera of await page.locator('.modebar-btn[data-title^="Download"]').all()) {
        await saved(camera);
      }
    });
  }

  await t.step("each download has a name of its own", () => {
    assert(files.length > 50 && hovered > 500);
    assertEquals(files.filter((file, i) => files.indexOf(file) !== i), []);
    for (const file of files) assertMatch(file, /^\d\d_\w+-\d+-.+\.(csv|png)$/);
  });

  await t.step("the front page answers in under 600 words, as the verdicts stand", async () => {
    await open("index.html", DESKTOP);
    const words = (await page.innerText("main")).match(/\S+/g).length;
    assert(words < 600, `${words} words`);
    for (const { asked, claims } of PAPERS.flatMap(({ questions }) => questions)) {
      const shown = page.locator("section", { hasText: asked }).locator("figure b");
      assertEquals(await shown.allTextContents(), claims.map(([, , verdict]) => verdict), asked);
    }
    assertEquals(await page.locator("section").last().locator("figure svg").count(), 6);
  });

  await t.step("each claim stands once, with its paper, score, corpus and colour", async () => {
    await open("claims.html", DESKTOP);
    const items = await page.$$eval(".claims li", (all) =>
      all.map((item) => ({
        id: item.id,
        text: item.textContent,
        verdict: item.querySelector("b").textContent,
        colour: getComputedStyle(item.querySelector("svg")).color.match(/\d+/g).map(Number),
      })));
    const standing = VERDICTS.filter((line) => !line.first_round_of);
    assertEquals(items.map(({ id }) => id).sort(), standing.map(({ id }) => id).sort());
    for (const line of VERDICTS) {
      const { text, verdict, colour } = items.find(({ id }) =>
        id === (line.first_round_of || line.id)
      );
      const figure = line.ours && Math.abs(line.ours).toFixed(2);
      for (const fact of [line.paper, line.score, line.corpus, line.note, figure]) {
        assertStringIncludes(text, fact);
      }
      if (line.first_round_of || verdict === "not run") continue;
      assertEquals(verdict, line.verdict);
      assertEquals(`#${Uint8Array.from(colour).toHex()}`, VERDICT_COLOURS[verdict]);
    }
  });
  assertEquals(browser.faults, []);
});
