/** Several span parsers as one: the mean of their span scores, then one CKY (Kitaev et al., section 3). */
import { bestOfRows } from "../engine/pairs.ts";
import { tf } from "../engine/tf.ts";
import type { Sentence } from "../treebank/sentence.ts";
import type { Phrase } from "../treebank/tree.ts";
import { chartsOf } from "./span_classifier.ts";
import type { SpanParser } from "./span_parser.ts";

/** The members must have one label set. Tags are the first member's. */
export function parseTogether(
  members: readonly SpanParser[],
  sentences: readonly Sentence[],
): Phrase[] {
  const scores = members.map((member) => member.score(sentences));
  const charts = chartsOf(scores[0].layout, (from, to) =>
    bestOfRows(from, to, (from, to) => {
      const each = members.map(({ classifier }, m) =>
        classifier.score(scores[m].fenceposts, from, to)
      );
      return tf.mul(each.reduce((a, b) => tf.add(a, b)), 1 / members.length);
    }));
  return members[0].treesOf(scores[0], charts);
}
