/** How often the word that a word is connected to is its head or dependent (Wang et al., Figure 3). */
import { range, sum } from "../support/arrays.ts";
import type { DependencyTree, Word } from "../treebank/dependency.ts";
import { columns, type Evaluation, scoresOf } from "./counts.ts";

/** How much word i is drawn to word j, in one sentence. */
type Affinity = (i: number, j: number) => number;

type Baseline = (i: number, j: number, words: readonly Word[]) => number;

export const BASELINES = {
  random: () => 0,
  /** The nearest word allowed, and of two the later. */
  nearest: (i, j) => -Math.abs(j - i - 0.25),
  /** Any verb, by the gold tags. Like attention, it knows nothing of the order. */
  verb: (_, j, words) => Number(words[j].upos === "VERB"),
} satisfies Record<string, Baseline>;

/** Scores closer than this are tied, as are those of a word's copies. */
const TIE = 1e-6;

/** The words, of those at least `distance` away, to which word i is drawn most. */
export function connectionsOf(affinity: Affinity, i: number, n: number, distance = 1): number[] {
  const allowed = range(n).filter((j) => Math.abs(i - j) >= distance);
  const best = Math.max(...allowed.map((j) => affinity(i, j)));
  return allowed.filter((j) => affinity(i, j) >= best - TIE * Math.abs(best));
}

/** Tied words share a word's one connection, so that their order cannot settle it. */
export function scoreConnections(
  gold: readonly DependencyTree[],
  affinityIn: (tree: DependencyTree) => Baseline,
  distance: number,
  punctuation = true,
): Evaluation {
  const rows = gold.map((tree) => {
    const { words } = tree;
    const { length } = words;
    const drawn = affinityIn(tree);
    const counted = (i: number): boolean => punctuation || words[i].upos !== "PUNCT";
    const affinity: Affinity = (i, j) => counted(j) ? drawn(i, j, words) : -Infinity;
    const shares = range(length).filter(counted).flatMap((i) => {
      const tied = connectionsOf(affinity, i, length, distance).filter(counted);
      const arcs = tied.filter((j) => words[i].head === j + 1 || words[j].head === i + 1);
      return tied.length > 0 ? arcs.length / tied.length : [];
    });
    return { length, words: shares.length, linked: Number(sum(shares).toFixed(3)) };
  });
  const counts = columns(rows, "length", "words", "linked");
  const rule = `arcs of length ${distance} or more, in either direction, punctuation ${
    punctuation ? "counted" : "left out"
  }`;
  return { rule, scores: scoresOf(counts, "overlap"), counts };
}
