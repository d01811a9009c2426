import { assert, assertEquals } from "#assert";
import { parse } from "npm:csv-parse@7.0.3/sync";
import { runExperiment } from "../../lib/mod.ts";
import { packagePath } from "../../lib/support/paths.ts";
import { scratch, withVariables } from "../support/harness.ts";

const read = (...path) => Deno.readTextFileSync(packagePath(...path));
const VERDICTS = parse(read("results", "tables", "verdicts.csv"), { columns: true });
const STUDIES = Array.from(Deno.readDirSync(packagePath("notebooks")), ({ name }) => name)
  .filter((name) => /^0[1-68]_\w+\.ipynb$/.test(name));

/**
 * A figure in prose is a link to its claim in the table of verdicts. Its title is the verdict,
 * "longer: verdict" if it is of the longer runs, or "published".
 */
const FIGURE =
  /\[([\d.]+)\]\(\.\.\/results\/tables\/verdicts\.csv#([\w-]+) "(longer: )?([a-z ]+)"\)/g;
const CODE = /```ts\n([^]*?)```/g;

for (const name of STUDIES) {
  const prose = JSON.parse(read("notebooks", name)).cells
    .filter(({ cell_type }) => cell_type === "markdown")
    .map(({ source }) => source.join("")).join("\n");

  Deno.test(`every decimal figure in the prose of ${name} is the table's`, () => {
    for (const [_, figure, claim, isLonger, verdict] of prose.matchAll(FIGURE)) {
      const line = VERDICTS.find((line) => line.id === claim);
      const [ours, judged] = isLonger ? [line.longer_ours, line.longer] : [line.ours, line.verdict];
      const value = verdict === "published" ? line.published : ours;
      assertEquals(figure, Math.abs(value).toFixed(figure.split(".")[1].length), claim);
      assert([judged, "published"].includes(verdict), `${claim}: ${judged}`);
    }
    const rest = prose.replace(FIGURE, "").replace(CODE, "").replace(/\$+[^$]+\$+/g, "");
    assertEquals(rest.match(/\d+\.\d+/g), null);
  });

  for (const [_, code] of prose.matchAll(CODE)) {
    Deno.test(`the grid that ${name} suggests can be planned`, async () => {
      await using folder = scratch();
      using _ = withVariables({ PARSELAB_RESULTS: folder.path() });
      const suggest = new Function(
        "runExperiment",
        `return (async () => { ${code} return mine })()`,
      );
      const { missing } = await suggest((grid) => runExperiment(grid, { train: "nothing" }));
      assert(missing.length > 0);
    });
  }
}
