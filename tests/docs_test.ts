/** Runs each page's `sh` and `ts` examples, in order, in a copy of the package. */
import { assert, assertEquals } from "#assert";
import { exists } from "../lib/support/files.ts";
import { cachePath, packagePath } from "../lib/support/paths.ts";
import { run, scratch } from "./support/harness.ts";

const pages = [
  "README.md",
  ...Array.from(Deno.readDirSync(packagePath("docs")), ({ name }) => `docs/${name}`),
]
  .filter((page) => page.endsWith(".md")).map((
    page,
  ) => [page, Deno.readTextFileSync(packagePath(page))]);

/** `.ci/run` runs the first two itself, and the third waits for a browser. */
const ELSEWHERE = /^deno task (test|reproduce|lab)\b.*$/gm;

/** One for all pages, in the cache that goes when the tests end. */
const ARCHIVE = cachePath("examples.tar.gz");
let packed;

for (const [page, text] of pages) {
  const blocks = [...text.matchAll(/^```(sh|ts)\n([^]*?)^```/gm)];
  if (blocks.length === 0) continue;
  Deno.test(`the examples of ${page} run`, async () => {
    await using folder = scratch();
    packed ??= run(Deno.execPath(), ["task", "pack", ARCHIVE], { cwd: packagePath() });
    await packed;
    await run("tar", ["xzf", ARCHIVE], { cwd: folder.path() });
    const cwd = folder.path("parselab");
    Deno.mkdirSync(`${cwd}/tools`);
    Deno.copyFileSync(packagePath("tools", "pack.ts"), `${cwd}/tools/pack.ts`);
    const { denoDir } = JSON.parse((await run(Deno.execPath(), ["info", "--json"])).out);
    const env = {
      HOME: folder.path(),
      DENO_DIR: denoDir,
      XDG_DATA_HOME: "",
      JUPYTER_DATA_DIR: "",
      DENO_INSTALL_ROOT: folder.path(".deno"),
    };
    for (const [, language, code] of blocks) {
      const { code: status, err } = language === "sh"
        ? await run("bash", ["-eo", "pipefail", "-c", code.replace(ELSEWHERE, "")], { cwd, env })
        : await run(Deno.execPath(), ["run", "-A", folder.file("parselab/example.ts", code)], {
          cwd,
          env,
        });
      assertEquals(status, 0, `${code}\n${err}`);
    }
  });
}

Deno.test("every link between pages leads to a file, and to a heading there", () => {
  for (const [page, text] of pages) {
    for (
      const [, file, anchor] of text.replace(/`[^`\n]*`/g, "").matchAll(
        /\]\((?!http)([^)#]*)#?([^)]*)\)/g,
      )
    ) {
      const path = file ? packagePath(page, "..", file) : packagePath(page);
      assert(exists(path), `${page}: ${file}`);
      if (!anchor) continue;
      const headings = Deno.readTextFileSync(path).match(/(?<=^#+ ).*/gm);
      assert(
        headings.some((h) =>
          h.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-") === anchor
        ),
        `${page}: #${anchor}`,
      );
    }
  }
});
