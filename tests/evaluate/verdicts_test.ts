import { assert, assertAlmostEquals, assertEquals } from "#assert";
import {
  chanceBeyond,
  criticalValue,
  estimate,
  intervalOf,
  judgeEffects,
  pooledVariance,
} from "../../lib/evaluate/estimate.ts";
import { judge, summarise } from "../../lib/mod.ts";
import { mean, range } from "../../lib/support/arrays.ts";
import { Random } from "../../lib/support/random.ts";

/** Sentences of one word, right where `right` says so. */
function system(right, n = 400) {
  const labelled = range(n).map((i) => Number(right(i)));
  return { words: labelled.map(() => 1), attached: labelled, labelled };
}
const first = (k) => system((i) => i < k);
const difference = (better, worse, borrowed?) =>
  estimate(
    [{ row: "a", weight: 1, seeds: better }, { row: "b", weight: -1, seeds: worse }],
    "las",
    borrowed,
  );
const verdicts = (contests, family?) =>
  judgeEffects(
    contests.map(({ better, worse, published }) => ({ ...difference(better, worse), published })),
    family,
  ).map(({ verdict }) => verdict);

Deno.test("Student's t gives the printed tables' values", () => {
  const tables = [[0.05, 1, 12.706], [0.05, 2, 4.303], [0.01, 10, 3.169], [0.05, 1e6, 1.96]];
  for (const [chance, freedom, t] of tables) {
    assertAlmostEquals(criticalValue(chance, freedom), t, 2e-3);
    assertAlmostEquals(chanceBeyond(-t, freedom), chance, 2e-4);
  }
});

Deno.test("one seed's interval is the binomial one, and seeds that differ widen it", () => {
  const intervalFor = (seeds) => intervalOf(estimate([{ row: "", weight: 1, seeds }], "las"));
  const [low, high] = intervalFor([first(200)]);
  const half = 1.96 * 100 * Math.sqrt(0.25 / 400);
  assertAlmostEquals(low, 50 - half, 0.05);
  assertAlmostEquals(high, 50 + half, 0.05);
  const wide = intervalFor([first(140), first(200), first(260)]);
  assert(wide[1] - wide[0] > 4 * half);
});

Deno.test("a claim holds, fails or cannot be told, by its interval alone", () => {
  const level = { better: [system((i) => i % 2)], worse: [first(200)] };
  assertEquals(
    verdicts([
      { better: [first(260)], worse: [first(200)] },
      { better: [first(260)], worse: [first(200)], published: 50 },
      { better: [first(200)], worse: [first(260)] },
      { ...level, published: 2 },
      { ...level, published: 20 },
    ]),
    ["holds", "holds", "fails", "cannot be told", "fails"],
  );
});

Deno.test("the gain of one lucky seed is not told", () => {
  const lucky = { better: [260, 190, 195].map(first), worse: [first(200)] };
  assertEquals(verdicts([lucky]), ["cannot be told"]);
});

Deno.test("Holm's correction tightens with the family, and loosens after each clear claim", () => {
  // 60 wins and 37 losses: z is 2.35, between the bounds for one claim and for eight.
  const slight = { better: [system((i) => i < 60)], worse: [system((i) => i >= 363)] };
  const clear = range(7).map(() => ({ better: [first(300)], worse: [first(200)] }));
  assertEquals(verdicts([slight]), ["holds"]);
  assertEquals(verdicts([slight], 8), ["cannot be told"]);
  assertEquals(verdicts([slight, ...clear])[0], "holds");
});

/** The share of 600 comparisons of two equal systems whose interval excludes zero. */
function falseAlarms({ seeds, luck, borrows = true }) {
  const random = new Random("null", seeds, luck);
  return mean(
    range(600).map(() => {
      const ease = range(100).map(() => 60 + 10 * random.normal());
      // A system suits some sentences better than others, and a seed is lucky on all of them.
      const row = (count) => {
        const suits = ease.map((x) => x + 3 * random.normal());
        return range(count).map(() => {
          const shift = luck * random.normal();
          const labelled = suits.map((x) => x + shift + 4 * random.normal());
          return { words: ease.map(() => 100), attached: labelled, labelled };
        });
      };
      const lent = seeds === 1 && borrows ? pooledVariance([3, 3, 3].map(row), "las") : undefined;
      const [low, high] = intervalOf(difference(row(seeds), row(seeds), lent));
      return Number(low > 0 || high < 0);
    }),
  );
}

Deno.test("about one interval in twenty excludes a true zero, with one seed or three", () => {
  for (const seeds of [1, 3]) {
    for (const luck of [0, 0.5, 2]) {
      const share = falseAlarms({ seeds, luck });
      console.log(`${seeds} seeds, luck ${luck}: ${(100 * share).toFixed(1)}%`);
      assert(share > 0.01 && share < 0.08);
    }
  }
  assert(falseAlarms({ seeds: 1, luck: 2, borrows: false }) > 0.4);
});

Deno.test("a table pools a row's seeds, and a claim without runs says so", () => {
  const row = (row, right) => {
    const scored = { rule: "", scores: { las: right / 4 }, counts: first(right) };
    const spec = { task: "dependency", corpus: "c" };
    return {
      row,
      name: row.split("@")[0],
      record: { spec, parameters: 5, seconds: right, steps: 4, dev: scored, test: scored },
    };
  };
  const results = {
    rows: [row("a", 300), row("a@2", 304), row("b", 200), row("c", 200)],
    evaluations: [],
    claims: [["a", "b"], ["b", "a"], ["c", "a"], ["a", "z"]].map(([better, worse]) => ({
      claim: "",
      better,
      worse,
    })),
  };
  const [a] = summarise(results);
  assertEquals([a.row, a.seeds, a.seconds, a.test.scores.las], ["a", 2, 302, 75.5]);
  assertAlmostEquals(a.test.spread, 0.5 * Math.SQRT2);
  assertEquals(judge(results).map(({ verdict }) => verdict), [
    "holds",
    "fails",
    "fails",
    "not run",
  ]);
  assertEquals(judge(results)[0]["papers' p"], 1e-4);
});
