/** Texts in one column of a CSV table. Import it on demand: its library takes time to load. */
import { Parser } from "npm:csv-parse@7.0.3";
import { errorAt, notify } from "../support/errors.ts";
import type { Format, LineReader } from "../support/lines.ts";
import { asHeader, cellsOf, type Header, HEADER_WITHIN, headerAmong } from "./csv_header.ts";
import type { TextRecord } from "./records.ts";

const MAX_ROW_LENGTH = 64 * 2 ** 20;
/** The parser holds back its last three bytes. With these after it, a row is given at once. */
const LINE_END = "\n\n\n\n";
const HOW_TO_QUOTE = 'put the whole cell in quotes, and write each " inside it as ""';

const isBlank = (text: string): boolean => text.trim() === "";

/** The record of a row. A row of empty cells has none, nor has the header of a joined file. */
function recordsOf(cells: string[], line: number, { names, at }: Header): TextRecord[] {
  if (cells.every(isBlank) || `${cells.map((cell) => cell.trim())}` === `${names}`) return [];
  const fields = new Map<string, string>();
  // One cell too many may be a comma in the text, even if the last is empty.
  const many = cells.length > names.length;
  if (many || cells.length <= names.findLastIndex((name) => name !== "")) {
    const hint = many ? "; put a cell that holds the delimiter in quotes" : "";
    const fault = `the row has ${cells.length} cell(s), and the header ${names.length}${hint}`;
    return [{ line, fields, fault }];
  }
  names.forEach((name, i) => {
    if (i === at || (name === "" && !cells[i])) return;
    const key = name === "" || fields.has(name) ? `${name || "column"}_${i + 1}` : name;
    fields.set(key, JSON.stringify(cells[i]));
  });
  return [{ line, fields, text: cells[at] }];
}

/** The kinds of character in a cell, in which the ids or labels of one column agree. */
function shapeOf(cell: string): string {
  return `${[/\d/, /[a-z]/i, /\P{ASCII}/u, /\S\s+\S/].map((kind) => kind.test(cell))}`;
}

/**
 * Whether the lines that one quote spans look like rows of their own: they have the header's number
 * of cells, and the cells beside the text are alike. A comma before a space is taken for prose.
 */
function areRows(lines: readonly string[], { delimiter, names, at, spaced }: Header): boolean {
  const tabs = delimiter === "\t";
  const gap = new RegExp(tabs || spaced ? `[${delimiter}]` : `[${delimiter}](?! )`);
  const [first, ...later] = lines.filter((line) => !isBlank(line)).map((line) => line.split(gap));
  const beside = first.findIndex((cell, i) => i !== at && !cell.includes('"'));
  if (beside < 0) return false;
  // Few texts hold tabs, so less evidence will do.
  const shape = tabs ? isBlank : shapeOf;
  const fits = (cells: string[]): boolean =>
    cells.length === names.length && !cells[beside].includes('"') &&
    shape(cells[beside]) === shape(first[beside]);
  return fits(first) && later.filter(fits).length > later.length / 2;
}

/** Tab-separated files often have no quoting at all, so that a quote is a character of the text. */
function unquotedRecords(lines: string[], first: number, header: Header): TextRecord[] | undefined {
  if (header.delimiter !== "\t" || !areRows(lines, header)) return;
  return lines.flatMap((text, i) => recordsOf(text.split("\t"), first + i, header));
}

/** The records of lines that a quote joins. It may be a stray one, which has swallowed rows. */
function joinedRecords(lines: string[], first: number, header: Header): TextRecord[] {
  const last = first + lines.length - 1;
  const refused = (fault: string): TextRecord[] => [{ line: first, fields: new Map(), fault }];
  const cells = cellsOf(lines.join("\n"), header.delimiter, false);
  if (!cells) {
    return unquotedRecords(lines, first, header) ??
      refused(`the quotes from here to line ${last} do not pair; ${HOW_TO_QUOTE}`);
  }
  if (!areRows(lines, header)) return recordsOf(cells, first, header);
  return refused(
    `a quote opens here and closes on line ${last}, but those lines look like rows. ` +
      `If they are, ${HOW_TO_QUOTE}; if they are one text, give it as JSON Lines`,
  );
}

/** The rows below a header. */
function rowReader(header: Header, source: string, emit: (record: TextRecord) => void): LineReader {
  const parser = new Parser({
    delimiter: header.delimiter,
    record_delimiter: "\n",
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
  });
  /** The lines of the row that is being read. */
  const lines: string[] = [];
  let length = 0;
  let first = 0;
  const unclosed = (where: string): Error =>
    errorAt(source, first, `a quote that opens in this row is not closed ${where}`);
  return {
    line(text, line): void {
      if (lines.length === 0) {
        if (isBlank(text)) return;
        first = line;
        length = 0;
      }
      lines.push(text);
      length += text.length + 1;
      if (length > MAX_ROW_LENGTH) throw unclosed("within 64 MB");
      parser.write(text + LINE_END);
      const cells: string[] | null = parser.read();
      if (!cells) return;
      const row = lines.splice(0);
      const records = row.length === 1
        ? recordsOf(cells, first, header)
        : joinedRecords(row, first, header);
      for (const record of records) emit(record);
    },
    end(): void {
      if (lines.length === 0) return;
      const records = unquotedRecords(lines, first, header);
      if (!records) throw unclosed("before the file ends");
      for (const record of records) emit(record);
    },
  };
}

/** CSV with commas, semicolons, tabs or bars, under a header that names `field`. */
export function csvFormat(field: string): Format<TextRecord> {
  return (source, emit) => {
    let rows: LineReader | undefined;
    /** Until the header is known: each line, and those with cells as they would be as the header. */
    const held: string[] = [];
    const candidates: Header[] = [];
    const start = (complete: boolean): void => {
      const header = headerAmong(candidates, complete, field, source);
      if (!header) return;
      if (header !== candidates[0]) {
        notify(`${source}:${header.line}: this is the header; the lines above it are left out`);
      }
      rows = rowReader(header, source, emit);
      for (let i = header.line; i < held.length; i++) rows.line(held[i], i + 1);
    };
    return {
      line(text, line): void {
        if (rows) return rows.line(text, line);
        held.push(text);
        if (/^[\s,;|"]*$/.test(text)) return;
        candidates.push(asHeader(text, line, field));
        start(candidates.length === HEADER_WITHIN);
      },
      end(lines): void {
        if (!rows && candidates.length > 0) start(true);
        rows?.end?.(lines);
      },
    };
  };
}
