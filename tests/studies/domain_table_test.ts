import { assert, assertEquals } from "#assert";
import { byDomain } from "../../lib/studies/shipped/figures.ts";

Deno.test("domains are scored apart, and their mean weighs them alike", () => {
  const scored = (matched) => ({
    counts: { gold: [10, 10, 10, 50], predicted: [10, 10, 10, 50], matched },
  });
  const record = {
    spec: { shipped: "ours" },
    test: scored([5, 5, 5, 25]),
    withoutNml: scored([10, 9, 8, 25]),
    domains: { a: 3, b: 1 },
  };
  const lines = byDomain({ evaluations: [{ record }, { record: { spec: {} } }] });
  assertEquals(lines.map(({ domain, f1, plain }) => [domain, f1, plain]), [
    ["a", 90, 50],
    ["b", 50, 50],
    ["mean", 70, 50],
  ]);
  const [a, b, mean] = lines;
  assert(80 <= a.low && a.low < 90 && 90 < a.high);
  assertEquals([b.low, b.high, mean.low], [50, 50, (a.low + 50) / 2]);
});
