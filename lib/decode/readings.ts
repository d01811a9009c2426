/** Different readings: of trees in order of their scores, those that attach some word elsewhere. */
import type { Bracket } from "../treebank/tree.ts";
import type { Ranked } from "./k_best.ts";

/** Readings are sought among this many of the best trees. */
export const CANDIDATES = 2000;

/** A tree's answers to questions of attachment. Another tree may not raise the same questions. */
type Attachments = ReadonlyMap<string | number, number>;

/** The first k trees that each answer some question otherwise than every one taken before. */
export function readingsIn<Tree>(
  ranked: Iterable<Ranked<Tree>>,
  k: number,
  attachmentsOf: (tree: Tree) => Attachments,
): Ranked<Tree>[] {
  const taken: { reading: Ranked<Tree>; answers: Attachments }[] = [];
  for (const reading of ranked) {
    const answers = attachmentsOf(reading.tree);
    const differs = (other: Attachments): boolean =>
      answers.entries().some(([question, answer]) => (other.get(question) ?? answer) !== answer);
    if (taken.every((other) => differs(other.answers))) taken.push({ reading, answers });
    if (taken.length === k) break;
  }
  return taken.map(({ reading }) => reading);
}

const isPunctuation = (word: string): boolean => /^([\p{P}`]+|-[LR][RSC]B-)$/u.test(word);

/** The head of each word but punctuation. */
export function headAttachments(words: readonly string[]): (heads: number[]) => Attachments {
  const counted = [...words.keys()].filter((d) => !isPunctuation(words[d]));
  return (heads) => new Map(counted.map((d) => [d, heads[d]]));
}

/**
 * Where the longest phrase of each label that starts at each word ends, punctuation aside. So a
 * phrase that takes in or gives up words makes a new reading; one that merely comes or goes does not.
 */
export function phraseAttachments(
  words: readonly string[],
): (phrases: readonly Bracket[]) => Attachments {
  const before = [0];
  for (const word of words) before.push(before.at(-1)! + Number(!isPunctuation(word)));
  return (phrases) => {
    const ends = new Map<string, number>();
    for (const { label, start, end } of phrases) {
      const question = `${before[start]} ${label}`;
      if (before[end] > (ends.get(question) ?? before[start])) ends.set(question, before[end]);
    }
    return ends;
  };
}
