/** The npm package, installed in an empty folder, against the library under Deno. */
import { assert, assertEquals, assertStringIncludes } from "#assert";
import * as library from "../../lib/mod.ts";
import { shippedFolder } from "../../lib/network/shipped.ts";
import { packModel } from "../../lib/parsing/shared_model.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { browserPage } from "../support/browser.ts";
import { run, sample, scratch, testWith, withVariables } from "../support/harness.ts";

const TEXT = "The ferry didn't wait for Zoë's children, who fled the U.S. Nobody minded 😀.";
const MODELS = ["en-constituency", "en-dependency"].flatMap((name) => [name, `${name}-tiny`]);
const GOLD = ["dev.mrg", "dev.conllu"].map((name) => Deno.readTextFileSync(sample(name)));

/** It runs here on the library, and as text on the package. */
async function use(p, models, text, [brackets, conllu]) {
  const results = [];
  for (const model of models) {
    const parser = await p.loadParser(model);
    const trees = parser.parse(text);
    const readings = parser.readings(text, 3).flat().map(({ tree }) => tree);
    if (parser.task === "constituency") {
      const gold = p.parseBrackets(brackets).slice(0, 10).map(p.prepareTree);
      const predicted = parser.parse(gold.map(p.wordsOf));
      const { scores } = p.scoreBrackets(gold, predicted, { conventions: "penn-historical" });
      results.push(readings.map(p.formatTree), (await p.drawTree(trees[0])).svg, scores);
    } else {
      const gold = p.parseConll(conllu).slice(0, 10);
      const predicted = parser.parse(gold, { predictAll: true });
      const scores = [p.scoreAttachments, p.scoreConll18].map((of) => of(gold, predicted).scores);
      results.push(readings.map(p.formatConllu), (await p.drawArcs(trees[0])).svg, scores);
    }
    parser[Symbol.dispose]();
  }
  return JSON.stringify(results);
}

const program = (models) =>
  `import * as p from "parselab";
  console.log(await (${use})(p, ...${JSON.stringify([models, TEXT, GOLD])}));`;

testWith(["npm", "node-24", "esbuild", "tsc", "chromium"], "the npm package", async (t) => {
  await using folder = scratch();
  using _ = withVariables({ PARSELAB_PRODUCTS: "single" });
  const cwd = folder.path();
  const output = async (program, ...args) => {
    const { code, out, err } = await run(program, args, { cwd });
    assertEquals(code, 0, out + err.slice(-2000));
    return out.trimEnd();
  };
  const packing = ["task", "pack", folder.path("parselab-npm.tgz")];
  const packed = await run(Deno.execPath(), packing, { cwd: packagePath() });
  assertEquals(packed.code, 0, packed.err);
  folder.file("package.json", '{ "type": "module" }');
  await output("npm", "install", "--offline", "--no-audit", "./parselab-npm.tgz");

  await t.step("under Node it parses, scores and draws as the library does", async () => {
    const own = packagePath("tests/release/stored/models/graph-companions");
    await packModel(own, folder.path("own.tar.gz"));
    const models = [...MODELS, own, folder.path("own.tar.gz")];
    assertEquals(
      await output("node-24", folder.file("all.js", program(models))),
      await use(library, models, TEXT, GOLD),
    );
  });

  await t.step("it can be required, so it awaits nothing as it loads", async () => {
    assertEquals(
      await output("node-24", "-p", 'typeof require("parselab").loadParser'),
      "function",
    );
  });

  await t.step("it says which models it has, and which it cannot open", async () => {
    const refusal = async (model) =>
      (await run("node-24", [folder.file("refused.js", program([model]))], { cwd })).err;
    assertStringIncludes(await refusal("en-dependency-large"), "en-dependency-tiny");
    assertStringIncludes(await refusal(shippedFolder("en-dependency-large")), "needs Deno");
  });

  await t.step(
    "through a bundler it does the same in a page, which fetches one model",
    async () => {
      const models = ["en-dependency-tiny"];
      folder.file("page.js", program(models));
      await output(
        "esbuild",
        "page.js",
        "--bundle",
        "--splitting",
        "--format=esm",
        "--outdir=dist",
      );
      // webpack takes a URL beside the module for a file to bundle, and fails if there is none.
      assert(!Deno.readTextFileSync(folder.path("dist/page.js")).includes("import.meta.url"));
      folder.file("dist/index.html", '<script type="module" src="page.js"></script>');
      await using browser = await browserPage();
      const fetched = [];
      // The browser is offline, and these answers come from the test.
      await browser.page.route("**", (route) => {
        fetched.push(route.request().url().split("/").at(-1));
        return route.fulfill({ path: folder.path("dist", fetched.at(-1)) });
      });
      const printed = browser.page.waitForEvent("console", { timeout: 120_000 });
      await browser.page.goto("http://example.invalid/index.html");
      assertEquals((await printed).text(), await use(library, models, TEXT, GOLD));
      assertEquals(fetched.filter((name) => name.startsWith("en-")).length, 1);
    },
  );

  await t.step("its types accept what is right, and refuse what is wrong", async () => {
    folder.file(
      "typed.ts",
      `import { drawTree, formatTree, loadParser, type Phrase, scoreBrackets } from "parselab";
      using parser = await loadParser("en-constituency");
      const trees: Phrase[] = parser.parse("Go.", { confidence: true });
      const svg: string = (await drawTree(trees[0])).svg;
      const f1: number = scoreBrackets(trees, trees).scores.f1;
      // @ts-expect-error: it is a number, inferred from a schema
      const temperature: string | undefined = parser.calibration?.temperature;
      // @ts-expect-error: these are dependency trees
      (await loadParser("en-dependency")).parse("Go.").map(formatTree);
      // @ts-expect-error: no such option
      parser.parse("Go.", { confidense: true });`,
    );
    await output(
      "tsc",
      ..."--strict --noEmit --target es2022 --module nodenext typed.ts".split(" "),
    );
  });

  await t.step(
    "its README's example runs, and the README credits the models' sources",
    async () => {
      const readme = Deno.readTextFileSync(folder.path("node_modules/parselab/README.md"));
      const example = folder.file("example.js", readme.match(/```js\n([^]*?)```/)[1]);
      assert((await output("node-24", example)).startsWith("(TOP (S"));
      assertStringIncludes(readme, "CC BY-SA 4.0");
    },
  );
});
