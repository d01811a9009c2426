/** A dependency parser and its annotator in one pass: the heads read the states that found the arcs. */
import type { Ranked } from "../decode/k_best.ts";
import { withoutGradient } from "../engine/gradient.ts";
import { universal } from "../models/annotator/agreement.ts";
import type { Annotator } from "../models/annotator/model.ts";
import type { ArcScores } from "../models/arcs/parser.ts";
import type { Decoding } from "../network/model.ts";
import { range } from "../support/arrays.ts";
import type { Annotation } from "../treebank/annotation.ts";
import type { Arc } from "../treebank/dependency.ts";
import type { Sentence } from "../treebank/sentence.ts";

export interface Annotated {
  readonly arcs: Arc[];
  readonly annotation: Annotation;
}

interface Scores {
  readonly arcs: ArcScores;
  readonly sentences: readonly Sentence[];
}

/** @param subtypes given for one language of several: the relations that keep their subtypes */
export function annotating(
  parser: Decoding<Arc[]>,
  annotator?: Annotator,
  subtypes?: ReadonlySet<string>,
): Decoding<Annotated, Scores> {
  const inLanguage = (arc: Arc): Arc =>
    subtypes!.has(arc.label) ? arc : { ...arc, label: universal(arc.label) };
  /** Each sentence has some trees, and tags agree with each tree's relations. */
  const annotated = ({ arcs: { encoded }, sentences }: Scores, lists: Arc[][][]): Annotated[][] => {
    if (subtypes) lists = lists.map((trees) => trees.map((arcs) => arcs.map(inLanguage)));
    const states = annotator?.over(encoded, sentences, []);
    const known = new Map<string, Annotation[] | undefined>();
    const byRank = range(Math.max(...lists.map(({ length }) => length))).map((rank) => {
      const relations = lists.flatMap((trees) => (trees[rank] ?? trees[0]).map((a) => a.label));
      const key = relations.join();
      const decode = (): Annotation[] | undefined => annotator?.decode({ ...states!, relations });
      if (!known.has(key)) known.set(key, withoutGradient(decode));
      return known.get(key);
    });
    return lists.map((trees, s) =>
      trees.map((arcs, rank) => ({ arcs, annotation: byRank[rank]?.[s] ?? {} }))
    );
  };
  const ranked = (scores: Scores, lists: Ranked<Arc[]>[][]): Ranked<Annotated>[][] =>
    annotated(scores, lists.map((list) => list.map(({ tree }) => tree)))
      .map((trees, s) => trees.map((tree, rank) => ({ tree, score: lists[s][rank].score })));
  return {
    score: (sentences) => ({ arcs: parser.score(sentences) as ArcScores, sentences }),
    best: (scores, given) =>
      annotated(scores, parser.best(scores.arcs, given).map((arcs) => [arcs])).flat(),
    confident: (scores, ...rest) => annotated(scores, parser.confident(scores.arcs, ...rest)),
    kBest: (scores, ...rest) => ranked(scores, parser.kBest(scores.arcs, ...rest)),
    readings: (scores, ...rest) => ranked(scores, parser.readings(scores.arcs, ...rest)),
  };
}
