import * as aq from "./arquero.ts";

/** CSV in which text that a spreadsheet would run as a formula is led by an apostrophe. */
export function toCsv(data: aq.ColumnTable): string {
  const inert = (cell: unknown): unknown =>
    typeof cell === "string" && /^\s*[-=+@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  // Arquero does not quote its header, so the names go in as a row.
  const columns = data.columnNames()
    .map((name, i) => [`c${i}`, [name, ...Array.from(data.array(name))].map(inert)]);
  return aq.table(Object.fromEntries(columns)).toCSV({ header: false });
}
