import { assert, assertEquals, assertStringIncludes } from "#assert";
import { pathToFileURL } from "node:url";
import { treeConfidence } from "../../lib/evaluate/calibration.ts";
import { drawTree, formatConllu, formatTree, loadParser, parseConll } from "../../lib/mod.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { PLAYGROUND, writePlayground } from "../../lib/site/playground.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { scratch, testWith, withVariables } from "../support/harness.ts";

const TEXT = "The ferry didn't wait for the children with the bicycles. Nobody minded.";
const LONG = "After the long meeting on Tuesday, we discussed the plan to build a school near " +
  "the river with the mayor of the town and his wife.";
const PHONE = { width: 390, height: 740 };
const filesOf = (folder) => ["model.json", "weights.safetensors"].map((f) => `${folder}/${f}`);

testWith(["chromium"], "the playground, in a phone's window with no network", async (t) => {
  await using folder = scratch();
  await writePlayground(folder.path("site"), { onSite: true });
  const alone = folder.path("alone.html");
  Deno.copyFileSync(folder.path("site", PLAYGROUND), alone);
  await using browser = await browserPage({ offline: true, viewport: PHONE });
  const { page } = browser;
  page.setDefaultTimeout(120_000);
  using _ = withVariables({ PARSELAB_PRODUCTS: "single" });
  using phrases = await loadParser("en-constituency-tiny");
  using arcs = await loadParser("en-dependency-tiny");

  const settled = () => page.locator("#status", { hasText: "shown" }).waitFor();
  const type = async (text) => {
    await page.fill("#text", text);
    await settled();
  };
  const names = [];
  const saved = async (button) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    names.push(download.suggestedFilename());
    return Deno.readTextFileSync(await download.path());
  };
  const first = (task) => page.locator(`figure[data-task=${task}]`).first();
  const save = (task, name) => saved(first(task).getByRole("button", { name }));
  const headings = () => page.locator("#figures h3").allTextContents();
  const fault = (text) => page.locator("#fault", { hasText: text }).waitFor();
  const parsedBy = async (task, name) => {
    await first(task).locator(".model").getByText(name, { exact: true }).waitFor();
    await settled();
  };
  const stepTo = async (task, rank) => {
    await first(task).getByLabel("The next reading").click();
    await first(task).getByText(`Reading ${rank} of`).waitFor();
  };
  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.fromBase64(text)], name));
      return transfer;
    }, [name, bytes.toBase64()]);
    await page.dispatchEvent("h1", "drop", { dataTransfer });
  };

  /** Of the page's own example, the first three readings have both, and mark what differs. */
  const showsBothAttachments = async () => {
    const marks = (task) => first(task).locator('path[stroke="#c62828"]').count();
    for (
      const [task, format, both] of [
        ["constituency", "Brackets", [
          "(NP (NP (DT the) (NN man)) (PP",
          "saw) (NP (DT the) (NN man)) (PP",
        ]],
        ["dependency", "CoNLL-U", ["\t4\tnmod\t", "\t2\tobl\t"]],
      ]
    ) {
      const shown = [await save(task, format)];
      assertEquals(await marks(task), 0);
      for (const rank of [2, 3]) {
        await stepTo(task, rank);
        shown.push(await save(task, format));
        assert(await marks(task) > 0);
      }
      for (const one of both) assertStringIncludes(shown.join(""), one);
    }
  };

  await t.step("on the site it takes the default parsers, and links to the site", async () => {
    await page.goto(pathToFileURL(folder.path("site", PLAYGROUND)).href);
    await parsedBy("dependency", "en-dependency");
    await parsedBy("constituency", "en-constituency");
    assertEquals(await page.locator("a").getAttribute("href"), "index.html");
    await showsBothAttachments();
    using full = await loadParser("en-dependency");
    await type(LONG);
    assertEquals(await saved(page.locator("#all-dependency")), formatConllu(full.parse(LONG)[0]));
    await page.selectOption("#model-dependency", "en-dependency-tiny");
    await parsedBy("dependency", "en-dependency-tiny");
  });

  await t.step(
    "alone it is under 20 MB, names its parsers and sources, and has no link",
    async () => {
      assert(Deno.statSync(alone).size < 20e6);
      await page.goto(pathToFileURL(alone).href);
      await parsedBy("constituency", "en-constituency-tiny");
      await parsedBy("dependency", "en-dependency-tiny");
      names.length = 0;
      await showsBothAttachments();
      assertEquals(new Set(names).size, 6);
      assertEquals(names[1], "1-i-saw-the-man-phrases-reading-2.mrg");
      assertStringIncludes(await page.textContent("#credits"), "ud-en-ewt");
      const credits = await page.getByText("Credit: ").allTextContents();
      assert(credits.length > 1);
      assertEquals(credits, [...new Set(credits)]);
      assertEquals(await page.locator("a").count(), 0);
    },
  );

  await t.step("it gives the native trees, from a worker, and fits the window", async () => {
    await type(TEXT);
    assertEquals(page.workers().length, 1);
    assertEquals(await page.evaluate(() => "_tfGlobals" in globalThis), false);
    assertEquals(await headings(), TEXT.split(/(?<=\.) /));
    assertEquals(
      await saved(page.locator("#all-constituency")),
      phrases.parse(TEXT).map((tree) => `${formatTree(tree)}\n`).join(""),
    );
    assertEquals(
      await saved(page.locator("#all-dependency")),
      arcs.parse(TEXT).map(formatConllu).join(""),
    );
    assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  });

  await t.step("it shows the tree's confidence", async () => {
    const expected = 100 * treeConfidence(arcs.parse(TEXT, { confidence: true })[0]);
    const shown = (await first("dependency").locator(".about").textContent()).match(/(\d+)%/)[1];
    assert(Math.abs(shown - expected) < 1.1, `${shown} ${expected}`);
  });

  await t.step("it saves the reading that it shows, as the library draws it", async () => {
    const [[best, , { tree }]] = phrases.readings(TEXT, 3);
    for (const rank of [2, 3]) await stepTo("constituency", rank);
    assertEquals(await save("constituency", "Brackets"), `${formatTree(tree)}\n`);
    const { latex, svg } = await drawTree(tree, best.tree);
    assertEquals(await save("constituency", "LaTeX"), latex);
    assertEquals(await save("constituency", "SVG"), svg);
    assertStringIncludes(latex, "\\usepackage{forest}");
    assertStringIncludes(await save("dependency", "LaTeX"), "\\usepackage{tikz-dependency}");
  });

  await t.step("a long tree fits the window and zooms, and › stays under the pointer", async () => {
    for (const window of [{ width: 1280, height: 600 }, PHONE]) {
      await page.setViewportSize(window);
      await type(LONG);
      for (const task of ["constituency", "dependency"]) {
        const size = () => first(task).locator("svg").boundingBox();
        const fitted = await size();
        assert(fitted.width <= window.width && fitted.height <= window.height);
        assert(fitted.width > 0.8 * window.width);
        for (const _ of [1, 2]) await first(task).getByLabel("Zoom in").click();
        assert((await size()).width > 1.5 * fitted.width);
        assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), window.width);
        await first(task).getByRole("button", { name: "Fit" }).click();
        assertEquals((await size()).width, fitted.width);

        const onward = first(task).getByLabel("The next reading");
        await onward.scrollIntoViewIfNeeded();
        const place = await onward.boundingBox();
        for (const rank of [2, 3, 4, 5, 6]) {
          await page.mouse.click(place.x + 5, place.y + 5);
          await first(task).getByText(`Reading ${rank} of`).waitFor();
          assertEquals(await onward.boundingBox(), place);
        }
      }
    }
  });

  await t.step("awkward text stays text, and none is lost", async () => {
    const texts = [
      '</script><img src=x onerror="throw 1"> $& \\end{forest} (a) &amp;',
      "\ufeffשלום עולם 😀👩‍👩‍👧 日本語\r\n\r\n\tZoë\u0007 ran",
      "x".repeat(3000),
    ];
    for (const text of texts) {
      await type(text);
      const trees = parseConll(await saved(page.locator("#all-dependency")));
      const forms = (some) => some.flatMap(({ words }) => words.map(({ form }) => form));
      assertEquals(forms(trees), forms(arcs.parse(text)));
      assertEquals(await page.locator("figure").count(), phrases.parse(text).length + trees.length);
      assertEquals(await page.locator("#figures img, #figures script").count(), 0);
      assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
    }
    await type(" \n ");
    assertEquals(await page.locator("figure").count(), 0);
  });

  await t.step(
    "a sentence past the limit is refused in its place, and hides no other",
    async () => {
      await type(`Dogs bark.\n\n${"x".repeat(6000)}\n\nCats sleep.`);
      assertEquals(await page.locator("figure").count(), 4);
      assertStringIncludes(
        await page.locator(".refused").first().textContent(),
        "sentence 2: word 1 has 6000 characters",
      );
    },
  );

  await t.step("a long text is shown a part at a time, and the last text wins", async () => {
    await page.fill("#text", "Cats sleep. ".repeat(300));
    await type("Dogs bark. ".repeat(7));
    assertEquals(await headings(), Array(5).fill("Dogs bark."));
    assertEquals(await page.textContent("#fault"), "");
    await page.click("#more");
    await page.getByText("7 of 7").waitFor();
    assert(await page.locator("#more").isHidden());
  });

  await t.step("a model's two files replace the parser of their kind", async () => {
    await type(TEXT);
    const joint = packagePath("tests/release/stored/models/joint");
    await page.setInputFiles("#files", filesOf(joint));
    await parsedBy("constituency", "your model");
    await page.selectOption("#language-constituency", { index: 1 });
    await settled();
    using own = await loadParser(joint);
    const language = own.languages[1].corpus;
    assertEquals(
      await saved(page.locator("#all-constituency")),
      own.parse(TEXT, { language }).map((tree) => `${formatTree(tree)}\n`).join(""),
    );
  });

  await t.step("so does an archive, though it is dropped during a parse", async () => {
    const archive = folder.path("mine.tar.gz");
    const model = packagePath("tests/release/stored/models/graph-tags");
    await packModel(model, archive);
    const bytes = Deno.readFileSync(archive);
    // The second replaces a model that is at work.
    for (const name of ["old.tar.gz", "mine.tar.gz"]) {
      await page.fill("#text", `${LONG.slice(0, -1)} and ${LONG.repeat(9)}`);
      await drop(name, bytes);
      await parsedBy("dependency", name);
      assert(await page.locator("#notice").isHidden());
      assertEquals(await page.locator(".refused").count(), 0);
    }
    await type(TEXT);
    using own = await loadParser(model);
    assertEquals(
      await saved(page.locator("#all-dependency")),
      own.parse(TEXT).map(formatConllu).join(""),
    );
  });

  await t.step("what cannot be opened is refused, and the parsers stay", async () => {
    const [card, weights] = filesOf(shippedFolder("en-dependency-large"));
    const refusals = [
      [[card], "one model.json and one weights.safetensors"],
      [[folder.file("cut.tar.gz", "not an archive")], "not a whole .tar.gz"],
      [[filesOf(shippedFolder("en-dependency-tiny"))[0], weights], "damaged"],
      [[card, weights], "only adapters for FacebookAI/roberta"],
    ];
    await page.locator("#choose").scrollIntoViewIfNeeded();
    for (const [files, message] of refusals) {
      await page.setInputFiles("#files", files);
      await fault(message);
      const { y, height } = await page.locator("#notice").boundingBox();
      assert(y >= 0 && y + height <= PHONE.height);
      // An empty picker takes the same name again as a change.
      assertEquals(await page.inputValue("#files"), "");
    }
    await type("Dogs bark.");
    assertStringIncludes(await save("dependency", "CoNLL-U"), "\tbark\t");
  });

  await t.step("the manual's page parses with the module", async () => {
    const manual = Deno.readTextFileSync(packagePath("docs", "web.md"));
    const files = {
      "": folder.file("own.html", manual.match(/```html\n([^]*?)```/)[1]),
      "parselab.js": folder.path("site", "parselab.js"),
      "model.json": filesOf(shippedFolder("en-constituency-tiny"))[0],
      "weights.safetensors": filesOf(shippedFolder("en-constituency-tiny"))[1],
    };
    // The browser is offline, and these answers come from the test.
    const own = await page.context().browser().newPage({ offline: true });
    await own.route("**", (route) => {
      return route.fulfill({ path: files[route.request().url().split("/").at(-1)] });
    });
    await own.goto("http://example.invalid/");
    await own.locator("svg").waitFor();
    assert((await own.locator("svg text").allTextContents()).includes("ferry"));

    await own.setContent('<input type="file" multiple>');
    await own.setInputFiles("input", filesOf(shippedFolder("en-dependency-tiny")));
    const task = await own.evaluate(`import("./parselab.js").then(async ({ modelIn, openParser }) =>
      (await openParser(await modelIn(document.querySelector("input").files))).task)`);
    assertEquals(task, "dependency");
  });
  assertEquals(browser.faults, []);
});
