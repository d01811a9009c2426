/** The counts of corpus BLEU (Papineni et al. 2002), for reorderings, which need no brevity penalty. */
import { range, sum } from "../support/arrays.ts";
import { frequencies } from "../support/vocabulary.ts";
import type { Counts } from "./counts.ts";

type Sentences = readonly (readonly string[])[];

function grams(words: readonly string[], n: number): Map<string, number> {
  const starts = range(Math.max(0, words.length - n + 1));
  return frequencies(starts.map((i) => words.slice(i, i + n).join("\t")));
}

/** For n from 1 to 4, each sentence's n-grams as `grams1`…, and each system's matches by its name. */
export function bleuCounts(references: Sentences, systems: Record<string, Sentences>): Counts {
  return Object.fromEntries([1, 2, 3, 4].flatMap((n) => {
    const wanted = references.map((words) => grams(words, n));
    const matches = (words: readonly string[], i: number): number =>
      sum(Array.from(grams(words, n), ([gram, k]) => Math.min(k, wanted[i].get(gram) ?? 0)));
    return [
      [`grams${n}`, wanted.map((counts) => sum(counts.values()))],
      ...Object.entries(systems).map(([name, found]) => [`${name}${n}`, found.map(matches)]),
    ];
  }));
}
