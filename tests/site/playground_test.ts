import { assert, assertEquals, assertStringIncludes } from "#assert";
import { pathToFileURL } from "node:url";
import { drawTree, formatConllu, formatTree, loadParser, parseConll } from "../../lib/mod.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { PLAYGROUND, writePlayground } from "../../lib/site/playground.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { scratch, testWith } from "../support/harness.ts";

const TEXT = "The ferry didn't wait for the children with the bicycles. Nobody minded.";
const filesOf = (folder) => ["model.json", "weights.safetensors"].map((f) => `${folder}/${f}`);

testWith(["chromium"], "the playground, in a phone's window with no network", async (t) => {
  await using folder = scratch();
  await writePlayground(folder.path("site"));
  await using browser = await browserPage({ offline: true, viewport: { width: 360, height: 740 } });
  const { page } = browser;
  page.setDefaultTimeout(120_000);
  using phrases = await loadParser("en-constituency");
  using arcs = await loadParser("en-dependency");

  const settled = () => page.locator("#status", { hasText: "shown" }).waitFor();
  const type = async (text) => {
    await page.fill("#text", text);
    await settled();
  };
  const saved = async (button) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return Deno.readTextFileSync(await download.path());
  };
  const first = (task) => page.locator(`figure[data-task=${task}]`).first();
  const save = (task, name) => saved(first(task).getByRole("button", { name }));
  const headings = () => page.locator("#figures h3").allTextContents();
  const credits = (text) => page.locator("#credits", { hasText: text }).waitFor();
  const fault = (text) => page.locator("#fault", { hasText: text }).waitFor();

  await page.goto(pathToFileURL(folder.path("site", PLAYGROUND)).href);
  await settled();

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
    assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  await t.step("it shows the least confidence", async () => {
    const [{ words }] = arcs.parse(TEXT, { confidence: true });
    const least = 100 * Math.min(...words.map(({ confidence }) => confidence));
    const shown = (await first("dependency").locator(".about").textContent()).match(/(\d+)%/)[1];
    assert(Math.abs(shown - least) < 1.1, `${shown} ${least}`);
  });

  await t.step("it steps through the k best, and saves the one that it shows", async () => {
    const [[, , { tree }]] = phrases.kBest(TEXT, 3);
    for (const rank of [2, 3]) {
      await first("constituency").getByLabel("The next best tree").click();
      await first("constituency").getByText(`Tree ${rank},`).waitFor();
    }
    assertEquals(await save("constituency", "Brackets"), `${formatTree(tree)}\n`);
    assertEquals(await save("constituency", "LaTeX"), (await drawTree(tree)).latex);
    const labels = (svg) => svg.match(/>[^<]+<\/text>/g);
    assertEquals(labels(await save("constituency", "SVG")), labels((await drawTree(tree)).svg));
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
      assertEquals(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
    await type(" \n ");
    assertEquals(await page.locator("figure").count(), 0);
  });

  await t.step("a sentence past the limit is refused, and the page goes on", async () => {
    await type("word ".repeat(1200));
    await fault("1000");
    assertEquals(await page.locator("figure").count(), 0);
  });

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
    await credits("your model");
    await page.selectOption("#language", { index: 1 });
    await settled();
    using own = await loadParser(joint);
    const language = own.languages[1].corpus;
    assertEquals(
      await saved(page.locator("#all-constituency")),
      own.parse(TEXT, { language }).map((tree) => `${formatTree(tree)}\n`).join(""),
    );
  });

  await t.step("so does an archive that is dropped on the page", async () => {
    const archive = folder.path("mine.tar.gz");
    const model = packagePath("tests/release/stored/models/graph-tags");
    await packModel(model, archive);
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.fromBase64(text)], "mine.tar.gz"));
      return transfer;
    }, Deno.readFileSync(archive).toBase64());
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await credits("mine.tar.gz");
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
      [[card, weights], "only adapters for FacebookAI/roberta-base"],
    ];
    for (const [files, message] of refusals) {
      await page.setInputFiles("#files", files);
      await fault(message);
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
  });
  assertEquals(browser.faults, []);
});
