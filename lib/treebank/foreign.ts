/** Text formats that parselab does not read, and whose markup would pass for prose. */
import { errorAt } from "../support/errors.ts";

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

/** The lines that are looked at, and the characters of each. */
const LOOKED_AT = 200;

/** Refuses, by the name of its format, a file that starts with these lines. */
export function refuseForeign(lines: readonly string[], source: string): void {
  const head = lines.slice(0, LOOKED_AT).map((line) => line.slice(0, LOOKED_AT));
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
