import { ParselabError, quote } from "../support/errors.ts";

/** The sentences of one side, with a name for it and, if it is a file, each sentence's line. */
interface Listing {
  readonly name: string;
  readonly words: readonly (readonly string[])[];
  readonly lines?: readonly number[];
}

/** Where sentences came from, for messages. */
export type Origins = readonly [Omit<Listing, "words">, Omit<Listing, "words">];
export const IN_MEMORY: Origins = [{ name: "gold" }, { name: "predicted" }];

/**
 * Refuses to score unless both sides have the same sentences with the same words. A predicted
 * sentence with no words is a failed parse, and passes.
 */
export function requireAligned(
  gold: Listing,
  predicted: Listing,
  same: (a: string, b: string) => boolean = (a, b) => a === b,
  advice?: string,
): void {
  const sides = [gold, predicted];
  const [n, m] = sides.map((side) => side.words.length);
  const faults = n === m ? [] : [`${gold.name} has ${n} sentences and ${predicted.name} has ${m}`];
  for (let i = 0; i < Math.max(n, m); i++) {
    const [ours, theirs] = sides.map((side) => side.words[i] ?? []);
    if (i < Math.min(n, m) && theirs.length === 0) continue;
    let at = ours.findIndex((word, k) => k >= theirs.length || !same(word, theirs[k]));
    if (at < 0 && theirs.length > ours.length) at = ours.length;
    if (at < 0) continue;
    const shown = sides.map(({ name, lines, words }) =>
      `${name}${lines?.[i] ? `:${lines[i]}` : ""} has ${
        words[i]?.[at] === undefined ? "nothing" : quote(words[i][at])
      }`
    );
    faults.push(
      `sentence ${i + 1} is the first that differs: at word ${at + 1}, ${shown.join(" and ")}`,
    );
    break;
  }
  if (faults.length === 0) return;
  if (advice) faults.push(advice);
  throw new ParselabError(faults.join("; "));
}
