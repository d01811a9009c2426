/** Finds a table's header, which may stand below a title, and with it the table's delimiter. */
import { CsvError, parse } from "npm:csv-parse@7.0.3/sync";
import { errorAt, quote } from "../support/errors.ts";
import { fieldIndex, noSuchField } from "./records.ts";

/** No line holds the first, so in a table of one column each row is one cell, commas and all. */
const DELIMITERS = ["\0", ",", ";", "\t", "|"];
/** The header stands within this many lines that are not blank. */
export const HEADER_WITHIN = 20;

/** A line, read as the names of columns. */
export interface Header {
  readonly line: number;
  readonly delimiter: string;
  readonly names: readonly string[];
  /** The column of the text, or -1. */
  readonly at: number;
  /** Whether a space follows a delimiter, as in prose. */
  readonly spaced: boolean;
}

/** The cells of one row, or undefined if its quotes do not allow that reading. */
export function cellsOf(row: string, delimiter: string, relaxed: boolean): string[] | undefined {
  try {
    return parse(row, { delimiter, ltrim: true, relax_quotes: relaxed })[0];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
}

/** A line under the delimiter that finds `field` in it, or else the one that gives most names. */
export function asHeader(text: string, line: number, field: string): Header {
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
export function isSure({ names, at, spaced }: Header): boolean {
  return at >= 0 && !spaced && names.length > 1 && !names.slice(1).includes("");
}

/** A row of data may hold the field's name as a value, and a number gives it away. */
function mayReplace({ names, at }: Header): boolean {
  return at >= 0 && !names.some((name) => /^\d+$/.test(name));
}

/** The header, once the lines so far show it. `complete` says that no more are to be had. */
export function headerAmong(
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
