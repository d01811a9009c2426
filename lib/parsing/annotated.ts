/** A dependency parser and its annotator in one pass: the heads read the states that found the arcs. */
import type { Ranked } from "../decode/k_best.ts";
import { withoutGradient } from "../engine/gradient.ts";
import type { Relations } from "../models/annotator/agreement.ts";
import type { Annotator } from "../models/annotator/model.ts";
import { type ArcParser, type ArcScores, headRows } from "../models/arcs/parser.ts";
import type { Decoding } from "../network/model.ts";
import { argMax, range, startsOf } from "../support/arrays.ts";
import type { Annotation } from "../treebank/annotation.ts";
import { type Arc, withoutSubtype } from "../treebank/dependency.ts";
import type { Sentence } from "../treebank/sentence.ts";

export interface Annotated {
  readonly arcs: Arc[];
  readonly annotation: Annotation;
}

interface Scores {
  readonly arcs: ArcScores;
  readonly sentences: readonly Sentence[];
}

/** No other relation of an arc can be likelier than the parser's own, or than what that leaves. */
function relabelled(arc: Arc, label: string): Arc {
  if (label === arc.label) return arc;
  const { confidence } = arc;
  if (confidence === undefined || withoutSubtype(label) === withoutSubtype(arc.label)) {
    return { ...arc, label };
  }
  return { ...arc, label, confidence: Math.min(confidence, 1 - confidence) };
}

/** UD allows a word one subject and one object. An outer subject is no rival. */
function slotOf(relation: string): string | undefined {
  if (relation.endsWith(":outer")) return;
  return /^[nc]subj\b/.test(relation) ? "subject" : /^obj\b/.test(relation) ? "object" : undefined;
}

/**
 * Each word's label scores, where of the words that would fill one slot of a head, only the surest
 * may. The others get their best label outside any slot.
 *
 * @param heads each word's, as a row of the batch
 * @param slots by label
 */
export function oneToASlot(
  rows: readonly Float32Array[],
  heads: readonly number[],
  slots: readonly (string | undefined)[],
): Float32Array[] {
  const kept = [...rows];
  const outside = (word: number): Float32Array =>
    rows[word].map((x, l) => slots[l] ? -Infinity : x);
  const lead = (word: number): number => Math.max(...rows[word]) - Math.max(...outside(word));
  const holders = new Map<string, number>();
  for (const [word, row] of rows.entries()) {
    const slot = slots[argMax(row)];
    if (!slot) continue;
    const key = `${heads[word]} ${slot}`;
    const rival = holders.get(key) ?? word;
    const [winner, loser] = rival !== word && lead(word) > lead(rival)
      ? [word, rival]
      : [rival, word];
    holders.set(key, winner);
    if (loser !== winner && lead(loser) < Infinity) kept[loser] = outside(loser);
  }
  return kept;
}

const headsOf = (trees: Arc[][]): number[][] => trees.map((arcs) => arcs.map(({ head }) => head));

/** @param subtypes given for one language of several: the relations that keep their subtypes */
export function annotating(
  parser: Decoding<Arc[]>,
  model: ArcParser,
  annotator?: Annotator,
  subtypes?: ReadonlySet<string>,
): Decoding<Annotated, Scores> {
  const inLanguage = (label: string): string =>
    !subtypes || subtypes.has(label) ? label : withoutSubtype(label);
  const isUniversal = annotator?.inventory.relations?.nsubj;
  const slots = isUniversal ? model.labelNames.map(slotOf) : [];
  function* relationsIn(row: Float32Array): Relations {
    const first = argMax(row);
    yield [inLanguage(model.labelNames[first]), row[first]];
    for (const l of range(row.length).sort((a, b) => row[b] - row[a])) {
      if (l !== first) yield [inLanguage(model.labelNames[l]), row[l]];
    }
  }
  /** Each sentence has some trees, and tags agree with each tree's relations. */
  const annotated = ({ arcs: scores, sentences }: Scores, lists: Arc[][][]): Annotated[][] => {
    const states = annotator?.over(scores.encoded, sentences);
    const decode = (trees: Arc[][]): ReturnType<Annotator["withRelations"]> => {
      if (!states) {
        return {
          annotations: [],
          relations: trees.flat().map((a) => inLanguage(a.label)),
        };
      }
      const heads = headsOf(trees);
      const rows = oneToASlot(
        model.labelRows(scores, heads),
        headRows(heads, scores.layout),
        slots,
      );
      return annotator!.withRelations({
        ...states,
        relationsOf: (word) => relationsIn(rows[word]),
      });
    };
    // Calibration asks for one tree at many temperatures, and it is annotated once.
    const decoded = new Map<string, ReturnType<typeof decode>>();
    const byRank = range(Math.max(...lists.map(({ length }) => length))).map((rank) => {
      const trees = lists.map((own) => own[rank] ?? own[0]);
      const key = headsOf(trees).join(";");
      if (!decoded.has(key)) decoded.set(key, withoutGradient(() => decode(trees)));
      return decoded.get(key)!;
    });
    const firsts = startsOf(scores.layout.wordCounts);
    return lists.map((trees, s) =>
      trees.map((arcs, rank) => ({
        arcs: arcs.map((arc, i) => relabelled(arc, byRank[rank].relations[firsts[s] + i])),
        annotation: byRank[rank].annotations[s] ?? {},
      }))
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
