/** Tells from a file's first lines whether it holds trees, or is of a kind that is not read. */
import { errorAt, ParselabError } from "../support/errors.ts";
import { bracketFormat, COMMENT_LINE } from "./brackets.ts";

export type TreeFormat = "brackets" | "conll";

/** The lines, after any comments, that are looked at. */
const LOOKED_AT = 50;

const CONLL_ROW = /^ *(1|1-\d+|0\.1) *(\t[^\t]*){9}/;
const CONLL_COMMENT = /^#\s*(global\.columns|sent_id)\s*=/;
const NESTED_BRACKETS = /^\s*\(\s*[^\s()]*\s*\(/;
const TAGGED_WORD = /\([^\s()a-z]+ [^\s()]+\)/g;

/** Whether nothing is wrong up to the line on which the first tree ends. */
function firstTreeReads(lines: readonly string[]): boolean {
  const trees: unknown[] = [];
  const reader = bracketFormat("", (tree) => trees.push(tree));
  try {
    for (let i = 0; i < lines.length && trees.length === 0; i++) reader.line(lines[i], i + 1);
    return true;
  } catch (error) {
    if (error instanceof ParselabError) return false;
    throw error;
  }
}

/**
 * The format of a file that starts with these lines, or undefined for anything else, such as prose
 * that opens with a bracket, a number or a heading. Give it the comments and some lines after them.
 */
export function recogniseTrees(lines: readonly string[]): TreeFormat | undefined {
  const found = lines.findIndex((line) => line.trim() !== "" && !COMMENT_LINE.test(line));
  const start = found < 0 ? lines.length : found;
  const body = lines.slice(start, start + LOOKED_AT).map((line) => line.slice(0, 10_000));
  const text = body.join("\n");
  if (NESTED_BRACKETS.test(text)) {
    // A broken tree is still a tree, and its reader will say what is wrong with it.
    if ((text.match(TAGGED_WORD)?.length ?? 0) >= 2 || firstTreeReads(body)) return "brackets";
  }
  const declared = lines.slice(0, start).some((line) => CONLL_COMMENT.test(line));
  if (declared || CONLL_ROW.test(body[0] ?? "")) return "conll";
}

/** Whether a file that must hold trees, though perhaps broken ones, is in a CoNLL format. */
export function isConll(lines: readonly string[]): boolean {
  const format = recogniseTrees(lines);
  if (format) return format === "conll";
  const first = lines.find((line) => line.trim() !== "" && !COMMENT_LINE.test(line));
  return /^\s*\d/.test(first ?? "");
}

/** A format that parselab does not read, and whose markup would pass for prose. */
interface Foreign {
  readonly kind: string;
  readonly advice: string;
  /** Matches the start of such a file. */
  readonly opening: RegExp;
  readonly ending: RegExp;
}

const FOREIGN: Foreign[] = [
  {
    kind: "subtitles",
    advice: "take out their numbers and time codes, and save the text as .txt",
    opening: /^(WEBVTT\b|\[Script Info\]|(\d+\s+)?[\d:]+:\d\d[,.]\d+( *--> *|,)[\d:]+:\d\d[,.]\d)/,
    ending: /\.(srt|vtt|ass|ssa|sbv)(\.gz)?$/i,
  },
  {
    kind: "trees in NEGRA's export format",
    advice: "convert them to continuous bracketed trees",
    opening: /^(%%.*\n\s*)*#(FORMAT\s+\d|BOT\s+[A-Z]+\s*$|BOS\s+\d)/m,
    ending: /\.(negra|export)(\.gz)?$/i,
  },
  {
    kind: "XML",
    advice: "take out its text, or convert its trees to brackets or CoNLL-U",
    opening: /^<\?xml\s/,
    ending: /\.xml(\.gz)?$/i,
  },
];

/** The lines in which such a format shows, and the characters of each. */
const OPENING = 200;

/** Refuses, by the name of its format, a file that starts with these lines. */
export function refuseForeign(lines: readonly string[], source: string): void {
  const head = lines.slice(0, OPENING).map((line) => line.slice(0, OPENING));
  const text = head.join("\n").trimStart();
  const found = FOREIGN.find(({ opening, ending }) =>
    text.search(opening) === 0 || ending.test(source)
  );
  if (!found) return;
  const line = Math.max(0, head.findIndex((line) => line.trim() !== "")) + 1;
  throw errorAt(
    source,
    line,
    `the file holds ${found.kind}, which parselab does not read; ${found.advice}`,
  );
}

/** Whether these first lines say too little: a subtitle's number, or NEGRA's comments. */
export function mayOpenForeign(lines: readonly string[]): boolean {
  return (lines.length === 1 && /^\s*\d+\s*$/.test(lines[0])) ||
    lines.every((line) => line.startsWith("%%"));
}
