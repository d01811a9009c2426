/** The tables and figures of `03_pair_matrix`. */
import { kit, published, table } from "../../mod.ts";
import type { PairTable } from "./table.ts";

/** Changes in dev F1, by tested language and then by auxiliary. The diagonal is empty. */
interface Changes {
  readonly source: string;
  readonly names: string[];
  readonly cells: (number | undefined)[][];
  readonly texts: string[][];
}

export function model(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [["tested language", "the batch that it has alone"], ["auxiliary language", "its own batch"]],
    [[
      "multilingual BERT and self-attention",
      "shared, so each language changes them for the other",
    ]],
    [["its head", "scored, and compared with training alone"], [
      "its head",
      "for the mirrored cell",
    ]],
  ]);
}

export function theirs(): Changes {
  const { rows } = published("kitaev-3");
  const names = rows.map(({ tested }) => `${tested}`);
  const cells = rows.map((row, t) =>
    names.map((name, a) => a === t ? undefined : Number(row[name]))
  );
  const texts = cells.map((row) => row.map((x) => x?.toFixed(2) ?? ""));
  return { source: "Published", names, cells, texts };
}

export function ours({ languages }: PairTable): Changes {
  const cells = languages.map(({ cells }, t) => cells.map((x, a) => a === t ? undefined : x));
  const texts = cells.map((row, t) =>
    row.map((x) => {
      if (x === undefined) return "";
      return Math.abs(x) > (languages[t].noise ?? Infinity) ? x.toFixed(2) : `(${x.toFixed(2)})`;
    })
  );
  return { source: "Ours", names: languages.map(({ language }) => language), cells, texts };
}

function measured({ cells }: Changes): number[] {
  return cells.flat().filter((x) => x !== undefined);
}

function titleOf(changes: Changes): string {
  const cells = measured(changes);
  const average = cells.length > 0 ? `, whose mean is ${kit.mean(cells).toFixed(2)}` : "";
  return `${changes.source}: change in dev F1, ${cells.length} cells${average}`;
}

/** The colours are those of a scale that also holds `other`. */
export function heatmap(changes: Changes, other: Changes): Promise<kit.Figure> {
  const reach = Math.max(...[changes, other].flatMap(measured).map(Math.abs));
  const { names, cells, texts } = changes;
  return kit.matrixPlot({
    title: titleOf(changes),
    rows: ["tested", names],
    columns: ["auxiliary", names],
    cells,
    texts,
    range: [-reach, reach],
  });
}

export function asTable(changes: Changes): Promise<kit.Table> {
  const { names, cells } = changes;
  const headings = names.map((name, a) => names.indexOf(name) === a ? name : `${name} ${a + 1}`);
  const lines = cells.map((row, t) => ({
    tested: names[t],
    ...Object.fromEntries(row.map((x, a) => [headings[a], x])),
  }));
  return table(lines, `${titleOf(changes)}; each column is an auxiliary`);
}

export function pilot({ pilot }: PairTable): Promise<kit.Table> | string {
  if (pilot.length === 0) return "The pilot has no records at this scale.";
  const lines = pilot.map(({ corpus, steps, alone, paired }) => {
    const { language } = kit.corpusFacts(corpus)!;
    return { language, steps, alone, paired, change: paired - alone };
  });
  return table(lines, "Dev F1 of one pair at two budgets, with one seed");
}

export function best({ languages }: PairTable): Promise<kit.Table> {
  const passes = (p?: number): string | undefined => {
    if (p !== undefined) return p < 0.05 ? "passes" : "no";
  };
  const lines = languages.map(({ language, alone, noise, gains, gives, best }) => ({
    tested: language,
    alone,
    noise,
    gains,
    gives,
    "best auxiliary": best &&
      (best.change > 0 ? kit.corpusFacts(best.auxiliary)!.language : "none"),
    "its change": best?.change,
    "paper's test": passes(best?.p),
    "corrected test": passes(best?.corrected),
  }));
  return table(lines, "Dev F1, language by language");
}
