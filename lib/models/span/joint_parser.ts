/** One encoder for several languages, with a span classifier each (Kitaev et al., section 4). */
import { gather, indices } from "../../engine/ops.ts";
import type { Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, BatchSize, Model } from "../../network/model.ts";
import { layoutOf } from "../../network/representation.ts";
import { range } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import type { Phrase } from "../../treebank/tree.ts";
import { SpanSettings } from "./entry.ts";
import {
  type SentenceEncoder,
  sentenceEncoder,
  SpanInventory,
  SpanParser,
  spanParser,
  type SpanScores,
} from "./parser.ts";

/** By treebank, as a sentence's `treebank` names it. */
const Inventories = z.record(z.string(), SpanInventory);
type Inventories = z.infer<typeof Inventories>;

/** For each treebank of a batch: where its sentences stand, and their scores. */
type Parts = { head: SpanParser; members: number[]; scores: SpanScores }[];

/** The start of the names of one treebank's own weights. */
export const headScope = (treebank: string): string => `heads.${treebank}`;

export class JointParser implements Model<Phrase, Parts> {
  /** Each is a whole parser for its treebank, over the shared encoder. */
  readonly heads: Map<string, SpanParser>;

  constructor(
    settings: SpanSettings,
    inventories: Inventories,
    private readonly encode: SentenceEncoder,
    parameters: Parameters,
  ) {
    this.heads = new Map(
      Object.entries(inventories).map(([treebank, inventory]) => [
        treebank,
        new SpanParser(settings, inventory, encode, parameters.scope(headScope(treebank))),
      ]),
    );
  }

  score(sentences: readonly Sentence[], noise?: Random): Parts {
    const y = this.encode(sentences, noise);
    const { starts, lengths } = layoutOf(sentences);
    const groups = Map.groupBy(range(sentences.length), (s) => sentences[s].treebank!);
    return Array.from(groups, ([treebank, members]) => {
      const rows = members.flatMap((s) => range(lengths[s]).map((t) => starts[s] + t));
      const head = this.heads.get(treebank)!;
      const own = members.map((s) => sentences[s]);
      return { head, members, scores: head.scoreEncoded(own, gather(y, indices(rows))) };
    });
  }

  /** Every sentence weighs the same, whatever its language. */
  loss(parts: Parts, gold: readonly Phrase[], batch: BatchSize): tf.Tensor {
    return parts.map(({ head, members, scores }) =>
      head.askLoss(scores, members.map((s) => gold[s]), batch)
    ).map((read) => read()).reduce((a, b) => tf.add(a, b));
  }

  decode(parts: Parts): Phrase[] {
    const trees: Phrase[] = [];
    for (const { head, members, scores } of parts) {
      for (const [k, tree] of head.decode(scores).entries()) trees[members[k]] = tree;
    }
    return trees;
  }
}

export const jointParser: Architecture<Phrase, SpanSettings, Inventories> = {
  settings: SpanSettings,
  inventory: Inventories,
  fit: (trees, sentences) =>
    Object.fromEntries(
      Map.groupBy(trees, (_, s) => sentences[s].treebank!).entries()
        .map(([treebank, own]) => [treebank, spanParser.fit(own, [])]),
    ),
  build: (settings, inventories, words, parameters) =>
    new JointParser(
      settings,
      inventories,
      sentenceEncoder(settings, words, parameters),
      parameters,
    ),
};
