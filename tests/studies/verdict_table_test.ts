/** The rule, and the table of verdicts, against the committed records. */
import { assert, assertEquals } from "#assert";
import { parse } from "npm:csv-parse@7.0.3/sync";
import { estimate, intervalOf, pooledVariance } from "../../lib/evaluate/estimate.ts";
import { pool } from "../../lib/experiments/summary.ts";
import { recordedResults, verdictsCsv } from "../../lib/studies/registry.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";

Deno.test("the committed verdicts follow from the committed records", async () => {
  const committed = Deno.readTextFileSync(packagePath("results", "tables", "verdicts.csv"));
  assertEquals(await verdictsCsv(), committed, "run `deno task verdicts`");
});

Deno.test("each claim stands once, and a first round leads to the claim that settles it", () => {
  const text = Deno.readTextFileSync(packagePath("results", "tables", "verdicts.csv"));
  const lines = parse(text, { columns: true });
  const standing = lines.filter((line) => !line.first_round_of);
  assertEquals(new Set(lines.map(({ id }) => id)).size, lines.length);
  assertEquals(new Set(standing.map(({ claim }) => claim)).size, standing.length);
  for (const line of lines) {
    assert(["id", "paper", "source", "score", "corpus"].every((key) => line[key]), line.claim);
    if (!line.first_round_of) continue;
    const later = standing.find(({ id }) => id === line.first_round_of);
    assertEquals([later.source, later.published], [line.source, line.published]);
    assert(later.study !== line.study && later.verdict !== "not run", line.id);
  }
});

Deno.test("two seeds of one row are seldom told apart", async () => {
  const studies = [
    "pretraining_comparison",
    "joint_vs_monolingual",
    "dependency_ablations",
    "across_papers",
  ];
  const seen = new Set();
  const alone = [];
  const borrowing = [];
  for (const study of studies) {
    const rows = [...pool(await recordedResults(study)).values()];
    const countsOf = ({ test }) => test.map(({ counts }) => counts);
    for (const row of rows.filter(({ runs }) => !seen.has(runs[0]?.hash))) {
      seen.add(row.runs[0]?.hash);
      // The row lends itself nothing, as a row with one seed could not.
      const like = rows.filter((other) => other !== row && other.metric === row.metric);
      const lent = pooledVariance(like.map(countsOf), row.metric);
      const seeds = countsOf(row);
      for (const [a, b] of seeds.flatMap((a, i) => seeds.slice(i + 1).map((b) => [a, b]))) {
        const terms = [{ row: "a", weight: 1, seeds: [a] }, { row: "b", weight: -1, seeds: [b] }];
        const excludesZero = (borrowed) => {
          const [low, high] = intervalOf(estimate(terms, row.metric, borrowed));
          return Number(low > 0 || high < 0);
        };
        alone.push(excludesZero(undefined));
        borrowing.push(excludesZero(lent));
      }
    }
  }
  console.log(`Of ${alone.length}: ${sum(alone)} by sentences alone, ${sum(borrowing)} with seeds`);
  assert(sum(alone) > 0.1 * alone.length);
  assert(sum(borrowing) < 0.08 * alone.length);
});
