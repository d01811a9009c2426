import { csvParse, csvParseRows } from "npm:d3-dsv@3.0.1";
import { assert, assertEquals, assertRejects, assertStringIncludes, assertThrows } from "#assert";
import { escapeLatex } from "../../lib/display/escape.ts";
import {
  judge,
  ParselabError,
  runExperiment,
  summarise,
  table,
  verdictRows,
} from "../../lib/mod.ts";
import { Random } from "../../lib/support/random.ts";
import { run, scratch, testWith } from "../support/harness.ts";

async function shown(name, values) {
  const { bundle } = await table(values.map((value) => ({ [name]: value })));
  return bundle["text/plain"].split("\n").slice(1).map((line) => line.trim());
}

Deno.test("no number but zero shows as zero", async () => {
  assertEquals(await shown("rate", [0.00003, 0.01, 0]), ["0.00003", "0.0100", "0.0000"]);
  assertEquals(await shown("gain", [12.5, -0.004, 3.21e-9]), ["12.50", "-0.004", "3.2e-9"]);
  const sizes = Array.from({ length: 300 }, (_, i) => (-1) ** i * 0.83 ** i);
  for (const values of [sizes, sizes.slice(20)]) {
    assert((await shown("x", values)).every((text, i) => Number(text) * values[i] > 0));
  }
});

Deno.test("a p of zero is a bound, and a year has no comma", async () => {
  for (const name of ["p", "papers' p", "p-value", "pValue"]) {
    assertEquals(await shown(name, [0, 0.0496, 1]), ["< 0.001", "0.0496", "1.0000"]);
  }
  for (const name of ["P", "step", "gap"]) assertEquals(await shown(name, [0, 1]), ["0", "1"]);
  assertEquals(await shown("value", [2019, 39832]), ["2019", "39,832"]);
});

Deno.test("objects and lists in cells show their contents", async () => {
  const loop = { a: 1 };
  loop.self = loop;
  const rows = [{ dev: { f1: 1.5, range: [1, 2.25] }, items: [{ a: 1 }] }, {
    dev: "not run",
    loop,
  }];
  const nested = await table(rows);
  const [first, second] = csvParse(nested.toCSV());
  assertEquals([first["dev f1"], first["dev range"], second.dev], ["1.5", "1, 2.25", "not run"]);
  assertStringIncludes(nested.bundle["text/plain"], "1.00, 2.25");
  assert(!JSON.stringify(nested.bundle).includes("[object"));
  assertEquals(nested.data.get("dev", 0), rows[0].dev);
});

Deno.test("a summary exports to LaTeX with mean ± sd and its caption", async () => {
  const results = await runExperiment("across_papers", { scale: "compact", train: "nothing" });
  const summary = summarise(results);
  const latex = (await table(summary)).toLatex();
  const { row, test } = summary.find(({ seeds, test }) => seeds > 1 && "f1" in test.scores);
  const seeds = results.rows.filter((run) => run.row.split("@")[0] === row)
    .map(({ record }) => record.test.scores.f1);
  const mean = seeds.reduce((a, b) => a + b) / seeds.length;
  const sd = Math.hypot(...seeds.map((x) => x - mean)) / Math.sqrt(seeds.length - 1);
  const lines = latex.split("\n").filter((line) => line.startsWith(`${row} &`));
  assertStringIncludes(lines.join(), `${mean.toFixed(2)} $\\pm$ ${sd.toFixed(2)}`);
  assert(/^\\begin\{table\}[^]*\\caption\{Scores.*standard deviation/.test(latex), latex);

  const mine = await table(summary, "Mine & yours");
  assertStringIncludes(mine.toLatex({ label: "t:a" }), "\\caption{Mine \\& yours}\n\\label{t:a}");
  assert(!mine.toLatex({ float: false }).includes("{table}"));
  assertThrows(() => mine.toLatex({ label: "a}b" }), ParselabError, "label");
  const exported = csvParse(mine.toCSV()).find((line) => line.row === row);
  assertEquals(Number(exported["test scores recall"]), test.scores.recall);
  await assertRejects(() => table(results), ParselabError, "summarise(results)");
});

Deno.test("a table saves in the format of its file's name", async () => {
  await using folder = scratch();
  const one = await table([{ a: 1 }], "One");
  for (
    const [end, text] of [["csv", one.toCSV()], ["md", one.toMarkdown()], ["TEX", one.toLatex()]]
  ) {
    await one.save(folder.path(`t.${end}`));
    assertEquals(Deno.readTextFileSync(folder.path(`t.${end}`)), text);
  }
  await assertRejects(() => one.save(folder.path("t.xlsx")), ParselabError, ".csv, .md, .tex");
});

Deno.test("Markdown leaves numbers as they are, and no caption becomes a list", async () => {
  const markdown = (await table([{ a: 91.25, b: -3.5 }], "1. One")).toMarkdown();
  assertEquals(markdown, "1\\. One\n\n| a | b |\n| --: | --: |\n| 91.25 | -3.50 |\n");
});

testWith(["pdflatex"], "a table fits the line of a LaTeX article, and loses no cell", async () => {
  await using folder = scratch();
  const results = await runExperiment("across_papers", { scale: "compact", train: "nothing" });
  const random = new Random(1);
  const words = ["WWW", "mammoth", "illicit", "(95%)", "Q&A", "a_b", "BERT-large,", "1,024", "±"];
  const phrase = () =>
    Array.from({ length: 1 + random.below(6) }, () => words[random.below(words.length)]).join(" ");
  const drawn = Array.from({ length: 30 }, (_, n) => {
    const names = Array.from({ length: 1 + n % 12 }, (_, c) => `${phrase()} ${c}`);
    const row = () =>
      names.map((name, c) => [name, (c + n) % 3 ? random.below(9e4) / 7 : phrase()]);
    return [0, 1].map(() => Object.fromEntries(row()));
  });
  const verdicts = judge(results);
  const all = [summarise(results), verdicts, verdictRows(verdicts), ...drawn];
  const tables = await Promise.all(all.map((rows) => table(rows)));
  for (const one of tables) {
    const latex = one.toLatex();
    for (const cell of csvParseRows(one.bundle["text/csv"]).flat()) {
      assertStringIncludes(latex, escapeLatex(cell));
    }
  }
  for (const size of [10, 11, 12]) {
    folder.file(
      "paper.tex",
      `\\documentclass[${size}pt]{article}
      \\usepackage[T1]{fontenc}\\usepackage{booktabs}
      \\begin{document}\n${tables.map((one) => one.toLatex()).join("\n")}\\end{document}`,
    );
    const options = ["-halt-on-error", "-draftmode", "paper.tex"];
    const { code, out } = await run("pdflatex", options, { cwd: folder.path() });
    assertEquals([code, out.match(/^Overfull \\hbox.*/gm)], [0, null], out);
  }
});

Deno.test("a page's download has the cells as they are shown", async () => {
  const rows = [{ change: "-12.9%*", p: 0, dev: { F1: -1.2345 }, word: "=1+1" }];
  const { bundle } = await table(rows);
  assertEquals(csvParseRows(bundle["text/csv"]), [
    ["change", "p", "dev F1", "word"],
    ["-12.9%*", "< 0.001", "-1.23", "'=1+1"],
  ]);
});
