import * as aq from "./arquero.ts";

/** A lone hyphen or plus is no formula, and is a common word. */
const FORMULA = /^\s*(=|[-+@].)|^[\t\r]/s;
/** A signed figure, perhaps with its spread or interval. It can call nothing. */
const FIGURE = /^[-+]\d[\d,.]*(e-?\d+)?%?\*?( ± [\d.]+| \([-+\d.]+ to [-+\d.]+\))?$/;

function inert(cell: unknown): unknown {
  return typeof cell === "string" && FORMULA.test(cell) && !FIGURE.test(cell) ? `'${cell}` : cell;
}

/** CSV in which text that a spreadsheet would run as a formula is led by an apostrophe. */
export function toCsv(data: aq.ColumnTable, header = true): string {
  // Arquero does not quote its header, so the names go in as a row.
  const columns = data.columnNames().map((name, i) => {
    const cells = Array.from(data.array(name));
    return [`c${i}`, (header ? [name, ...cells] : cells).map(inert)];
  });
  return aq.table(Object.fromEntries(columns)).toCSV({ header: false });
}
