import type { ColumnTable } from "../support/arquero.ts";
import { type Displayable, displayable, escapeMarkup } from "./notebook.ts";

export interface Table extends Displayable {
  /** The Arquero table, for further queries. */
  readonly data: ColumnTable;
}

/**
 * An Arquero table, or a list of rows, shown whole: Arquero's own HTML stops at 100 rows and does
 * not escape column names. Columns with fractions get two decimals; a missing value is a dash.
 */
export async function table(rows: ColumnTable | readonly object[], caption = ""): Promise<Table> {
  const aq = await import("../support/arquero.ts");
  const data = rows instanceof aq.ColumnTable
    ? rows
    : aq.from([...rows], [...new Set(rows.flatMap(Object.keys))]);
  const columns = data.columnNames().map((name) => {
    const values: unknown[] = Array.from(data.array(name));
    const numbers = values.filter((value) => typeof value === "number");
    const digits = numbers.every(Number.isInteger) ? 0 : 2;
    const format = new Intl.NumberFormat("en", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
    const cells = [
      name,
      ...values.map((v) => typeof v === "number" ? format.format(v) : `${v ?? "–"}`),
    ];
    const width = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
    return { cells, width, numeric: numbers.length > 0 };
  });
  const lines = [...columns[0]?.cells.keys() ?? []];
  const html = lines.map((i) => {
    const tag = i === 0 ? "th" : "td";
    return `<tr>${
      columns.map(({ cells, numeric }) =>
        `<${tag} style="text-align:${numeric ? "right" : "left"}">${
          escapeMarkup(cells[i])
        }</${tag}>`
      ).join("")
    }</tr>`;
  });
  const plain = lines.map((i) =>
    columns.map(({ cells, width, numeric }) => cells[i][numeric ? "padStart" : "padEnd"](width))
      .join("  ").trimEnd()
  );
  return displayable({
    "text/plain": [caption, ...plain].join("\n").trimStart(),
    "text/html": `<div class="tex2jax_ignore mathjax_ignore"><p>${escapeMarkup(caption)}</p>` +
      `<table style="margin-left:0"><thead>${html[0] ?? ""}</thead>` +
      `<tbody>${html.slice(1).join("")}</tbody></table></div>`,
  }, { data });
}
