/** The rule, and the table of verdicts, against the committed records. */
import { assert, assertEquals } from "#assert";
import { estimate, intervalOf, pooledVariance } from "../../lib/evaluate/estimate.ts";
import { pool } from "../../lib/experiments/summary.ts";
import { recordedResults, verdictsCsv } from "../../lib/studies/registry.ts";
import { sum } from "../../lib/support/arrays.ts";
import { packagePath } from "../../lib/support/paths.ts";

Deno.test("the committed verdicts follow from the committed records", async () => {
  const committed = Deno.readTextFileSync(packagePath("results", "tables", "verdicts.csv"));
  assertEquals(await verdictsCsv(), committed, "run `deno task verdicts`");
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
