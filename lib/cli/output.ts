import { fstatSync, statSync } from "node:fs";
import { ParselabError } from "../support/errors.ts";
import { exists, fileError } from "../support/files.ts";
import { sourceName } from "../support/lines.ts";
import { userPath } from "../support/paths.ts";

/** Writes to standard output. Unlike `console.log`, it reports a closed pipe or a full disk. */
export function write(text: string): void {
  const bytes = new TextEncoder().encode(text);
  try {
    for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
  } catch (error) {
    // A closed pipe is no fault: `exitOnError` ends the command in silence.
    throw error instanceof Deno.errors.BrokenPipe ? error : fileError("standard output", error);
  }
}

export function print(line: string): void {
  write(`${line}\n`);
}

/** A file argument as an absolute path; `-` stays, for standard input. */
export function inputPath(argument: string): string {
  return argument === "-" ? argument : userPath(argument);
}

/** Whether a file, or standard input for `-`, is where standard output goes. */
export function isOutput(path: string): boolean {
  if (path !== "-" && !exists(path)) return false;
  const input = path === "-" ? fstatSync(0) : statSync(path);
  const output = fstatSync(1);
  return input.isFile() && input.dev === output.dev && input.ino === output.ino;
}

/** A command that streams would read its own results, without end. */
export function refuseOutput(path: string): void {
  if (isOutput(path)) throw new ParselabError(`${sourceName(path)} is both input and output`);
}

const NAMES = new Map(Object.entries({ f1: "F1", uas: "UAS", las: "LAS" }));

/** Such as "UAS 90.00  LAS 88.00  (punctuation counted)". */
export function scoreLine(
  { scores, rule }: { scores: Record<string, number>; rule: string },
): string {
  const parts = Object.entries(scores).map(([name, x]) =>
    `${NAMES.get(name) ?? name} ${x.toFixed(2)}`
  );
  return `${parts.join("  ")}  (${rule})`;
}
