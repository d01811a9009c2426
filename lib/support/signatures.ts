/** Files that users take for text, told by their first bytes so that a refusal can name them. */

const SHEET = "save the sheet as CSV in UTF-8";
const DOCUMENT = "save its text as a plain file in UTF-8";
const UNPACK = "unpack it first (of compressed files, only gzip is read)";

/** Patterns over bytes read as Latin-1. An office file is a zip archive, whose members tell. */
const SIGNATURES: [pattern: RegExp, kind: string, advice: string][] = [
  [/^PK[^ -~]{2}.*xl\/(_rels|theme|workbook|worksheets)/s, "an Excel workbook (.xlsx)", SHEET],
  [/^PK[^ -~]{2}.*word\/(_rels|document)/s, "a Word document (.docx)", DOCUMENT],
  [/^PK[^ -~]{2}.{26}mimetype.{0,40}\.spreadsheet/s, "an OpenDocument spreadsheet (.ods)", SHEET],
  [/^PK[^ -~]{2}.{26}mimetype.{0,40}\.text/s, "an OpenDocument text (.odt)", DOCUMENT],
  [/^PK[^ -~]{2}.{26}mimetype.{0,40}\/epub/s, "an EPUB book", DOCUMENT],
  [/^PK[^ -~]{2}.{0,24}\0/s, "a zip archive", UNPACK],
  [/^\xd0\xcf.\xe0\xa1\xb1/s, "an Office file (.doc or .xls)", "save it as text or CSV in UTF-8"],
  [/^%PDF-\d/, "a PDF document", "extract its text, as pdftotext does"],
  [/^\{\\rtf1/, "a rich text document (.rtf)", DOCUMENT],
  [/^\xfd7zXZ\0/, "compressed with xz", UNPACK],
  [/^BZh\d1AY&SY/, "compressed with bzip2", UNPACK],
  [/^\(\xb5\/\xfd/, "compressed with zstd", UNPACK],
  [/^7z\xbc\xaf/, "a 7z archive", UNPACK],
  [/^.{99}\0.{157}ustar/s, "a tar archive", "unpack it first"],
  [/^PAR1[^ -~]/, "a Parquet table", "write it as CSV or JSON Lines"],
  [/^.{0,200}([^\0]\0){4}/s, "not UTF-8 text, and may be UTF-16", "save or convert it as UTF-8"],
];

/** What a file that starts with these bytes is, and what to do, if it is a known kind. */
export function binaryFault(start: string): string | undefined {
  const [, kind, advice] = SIGNATURES.find(([pattern]) => pattern.test(start)) ?? [];
  return kind && `the file is ${kind}; ${advice}`;
}
