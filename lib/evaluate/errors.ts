/** A system's errors, phrase by phrase or arc by arc, under the same rules as its score. */
import { type DependencyTree, withoutSubtype } from "../treebank/dependency.ts";
import type { Tree } from "../treebank/tree.ts";
import type { Origins } from "./alignment.ts";
import { type AttachmentRules, punctuationRule, scoreListedAttachments } from "./attachments.ts";
import { scoredBrackets, type Side } from "./bracket_match.ts";
import type { BracketRules } from "./bracket_rules.ts";
import { alignSides, scoreSides, sidesOf } from "./brackets.ts";
import { type Evaluation, METRICS } from "./counts.ts";

/** A scored phrase or arc. */
export interface Part {
  /** Its span, or its two words. */
  readonly place: string;
  readonly label: string;
  /** The words of a phrase, or the distance from head to dependent; 0 for the root's arc. */
  readonly width: number;
}

/** A sentence's parts: those that both trees have, the gold tree alone, and the predicted alone. */
export type Errors = Record<"matched" | "missed" | "spurious", Part[]>;

export interface Examined {
  readonly evaluation: Evaluation;
  readonly sentences: Errors[];
}

function errorsOf(gold: Part[], predicted: Part[]): Errors {
  const key = ({ place, label }: Part): string => `${place} ${label}`;
  const waiting = Map.groupBy(predicted, key);
  const { matched = [], missed = [] } = Object.groupBy(
    gold,
    (part) => waiting.get(key(part))?.pop() ? "matched" : "missed",
  );
  return { matched, missed, spurious: [...waiting.values()].flat() };
}

/** Labels that the rules count as equal go by the first's name. */
export function examineBrackets(
  gold: readonly Side[],
  predicted: readonly Tree[],
  rules: BracketRules,
  origins: Origins,
): Examined {
  const name = (label: string): string =>
    rules.labelled ? rules.equalLabels.find((pair) => pair[1] === label)?.[0] ?? label : "any";
  const pairs = alignSides(gold, sidesOf(predicted, rules), rules, origins);
  const sentences = pairs.map((sides) => {
    const [ours, theirs] = sides.map((side) =>
      scoredBrackets(side, rules).map(({ label, start, end }) => (
        { place: `${start} ${end}`, label: name(label), width: end - start }
      ))
    );
    return errorsOf(ours, theirs);
  });
  return { evaluation: scoreSides(pairs, rules), sentences };
}

export function examineArcs(
  gold: readonly DependencyTree[],
  predicted: readonly DependencyTree[],
  rules: AttachmentRules,
  origins: Origins,
): Examined {
  const evaluation = scoreListedAttachments(gold, predicted, rules, origins);
  const [, skips] = punctuationRule(rules.punctuation ?? "keep", gold);
  const sentences = gold.map((tree, i) => {
    const [ours, theirs] = [tree, predicted[i]].map(({ words }) =>
      words.flatMap(({ head, deprel }, d): Part[] => {
        if (head === null || skips(tree.words[d])) return [];
        const label = rules.subtypes ? deprel : withoutSubtype(deprel);
        return [{ place: `${d} ${head}`, label, width: head && Math.abs(d + 1 - head) }];
      })
    );
    return errorsOf(ours, theirs);
  });
  return { evaluation, sentences };
}

type Tally = Record<"gold" | "precision" | "recall" | "f1", number>;

/** Scores within each group of parts. `groupOf` is also told the sentence's index. */
export function scoresBy<Key>(
  sentences: readonly Errors[],
  groupOf: (part: Part, sentence: number) => Key,
): Map<Key, Tally> {
  const counts = new Map<Key, Record<keyof Errors, number>>();
  sentences.forEach((errors, i) => {
    for (const kind of ["matched", "missed", "spurious"] as const) {
      for (const key of errors[kind].map((part) => groupOf(part, i))) {
        if (!counts.has(key)) counts.set(key, { matched: 0, missed: 0, spurious: 0 });
        counts.get(key)![kind]++;
      }
    }
  });
  return new Map(
    counts.entries().map(([key, { matched, missed, spurious }]) => {
      const t = { matched, gold: matched + missed, predicted: matched + spurious };
      const { precision, recall, f1 } = METRICS;
      return [key, { gold: t.gold, precision: precision(t), recall: recall(t), f1: f1(t) }];
    }),
  );
}

/** The gold and the predicted label of each part that is in the right place under the wrong label. */
export function confusionsOf(sentences: readonly Errors[]): { gold: string; predicted: string }[] {
  return sentences.flatMap(({ missed, spurious }) => {
    const there = Map.groupBy(spurious, ({ place }) => place);
    return missed.flatMap(({ place, label }) => {
      const guess = there.get(place)?.shift();
      return guess ? [{ gold: label, predicted: guess.label }] : [];
    });
  });
}
