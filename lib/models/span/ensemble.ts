/** Several span parsers as one: the mean of their span scores, then one CKY (Kitaev et al., section 3). */
import { bestOfRows } from "../../engine/pairs.ts";
import { tf } from "../../engine/tf.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { type Chart, chartsOf } from "./classifier.ts";
import type { SpanParser, SpanScores } from "./parser.ts";

/** A batch as one parser or several have scored it. */
export interface EnsembleScores {
  /** The first member, whose tags are used, and its own scores. */
  readonly model: SpanParser;
  readonly scores: SpanScores;
  /** Of the spans between the fenceposts at rows `from` and `to`: [spans, labels]. */
  labelScores(from: ArrayLike<number>, to: ArrayLike<number>): tf.Tensor;
  charts(): Chart[];
}

/** The members must have one label set. */
export function scoreTogether(
  members: readonly SpanParser[],
  sentences: readonly Sentence[],
): EnsembleScores {
  const [model] = members;
  const all = members.map((member) => member.score(sentences));
  const [scores] = all;
  const labelScores: EnsembleScores["labelScores"] = (from, to) => {
    const each = members.map(({ classifier }, m) => classifier.score(all[m].fenceposts, from, to));
    return tf.mul(each.reduce((a, b) => tf.add(a, b)), 1 / members.length);
  };
  const charts = (): Chart[] =>
    members.length === 1
      ? model.classifier.charts(scores.fenceposts, scores.layout)
      : chartsOf(scores.layout, (from, to) => bestOfRows(from, to, labelScores))();
  return { model, scores, labelScores, charts };
}
