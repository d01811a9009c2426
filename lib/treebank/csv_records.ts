/** Texts in one column of a CSV table. Import it on demand: its library takes time to load. */
import { Parser } from "npm:csv-parse@7.0.3";
import { CsvError, parse } from "npm:csv-parse@7.0.3/sync";
import { errorAt, notify, quote } from "../support/errors.ts";
import type { Format, LineReader } from "../support/lines.ts";
import { fieldIndex, noSuchField, type TextRecord } from "./records.ts";

/** No line holds the first, so in a table of one column each row is one cell, commas and all. */
const DELIMITERS = ["\0", ",", ";", "\t", "|"];
/** The header stands within this many lines that are not blank. */
const HEADER_WITHIN = 20;

/** A line, read as the names of columns. */
interface Header {
  readonly line: number;
  readonly delimiter: string;
  readonly names: readonly string[];
  /** The column of the text, or -1. */
  readonly at: number;
  /** Whether a space follows a delimiter, as in prose. */
  readonly spaced: boolean;
}

/** The cells of one row, or undefined if its quotes do not allow that reading. */
function cellsOf(row: string, delimiter: string, relaxed: boolean): string[] | undefined {
  try {
    return parse(row, { delimiter, ltrim: true, relax_quotes: relaxed })[0];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
}

/** A line under the delimiter that finds `field` in it, or else the one that gives most names. */
function asHeader(text: string, line: number, field: string): Header {
  const readings = DELIMITERS.map((delimiter) => {
    const names = cellsOf(text, delimiter, true)?.map((cell) => cell.trim()) ?? [];
    const spaced = text.trimEnd().includes(`${delimiter} `);
    return { line, delimiter, names, at: fieldIndex(names, field), spaced };
  }).sort((a, b) => b.names.length - a.names.length);
  return readings.find(({ at }) => at >= 0) ?? readings[0];
}

/**
 * Whether a line names the text as no title would. A title is one cell, or prose, or is padded to
 * the table's width. The first column may have no name, as an index does.
 */
function isSure({ names, at, spaced }: Header): boolean {
  return at >= 0 && !spaced && names.length > 1 && !names.slice(1).includes("");
}

/** A row of data may hold the field's name as a value, and a number gives it away. */
function mayReplace({ names, at }: Header): boolean {
  return at >= 0 && !names.some((name) => /^\d+$/.test(name));
}

/** The header, once the lines so far show it. `complete` says that no more are to be had. */
function headerAmong(
  lines: readonly Header[],
  complete: boolean,
  field: string,
  source: string,
): Header | undefined {
  const first = lines.find(({ at }) => at >= 0);
  if (!first) {
    if (!complete) return;
    const { names, line } = lines.find(({ names }) => names.length > 1) ?? lines[0];
    throw errorAt(source, line, noSuchField(names, field));
  }
  const rivals = lines.filter((other) =>
    mayReplace(other) && `${other.names}` !== `${first.names}`
  );
  const sure = [first, ...rivals].find(isSure);
  if (!sure && !complete) return;
  if (!sure && rivals.length > 0) {
    const cause = `this line and line ${rivals[0].line} both name ${quote(field)}, ` +
      "so either may be the header; remove any title, and any spaces or empty cells in the header";
    throw errorAt(source, first.line, cause);
  }
  const header = sure ?? first;
  const name = header.names[header.at];
  if (header.names.lastIndexOf(name) === header.at) return header;
  throw errorAt(source, header.line, `two columns are called ${quote(name)}`);
}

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
