/** The one check of a public function's options. */
import { closest } from "npm:fastest-levenshtein@1.0.16";
import { ParselabError, quote } from "./errors.ts";

/**
 * Refuses an option that a function does not have, and names the nearest that it does. To ignore it
 * would give another result than the one asked for.
 *
 * @param meant what to offer for likely guesses that are spelt like no real option
 */
export function checkOptions(
  functionName: string,
  options: object | undefined,
  known: readonly string[],
  meant: Readonly<Record<string, string>> = {},
): void {
  if (options === undefined) return;
  if (typeof options !== "object" || options === null) {
    throw new ParselabError(`${functionName} takes its options as an object: ${known.join(", ")}`);
  }
  for (const [name, value] of Object.entries(options)) {
    if (known.includes(name) || value === undefined) continue;
    const nearest = Object.hasOwn(meant, name) ? meant[name] : quote(closest(name, known));
    throw new ParselabError(
      `${functionName} has no option ${quote(name)}. ` +
        `The nearest is ${nearest}; its options are ${known.join(", ")}.`,
    );
  }
}
