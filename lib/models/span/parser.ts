/** The span parser of Kitaev, Cao & Klein 2019, section 2. */
import { cky, type Span, spanIndex } from "../../decode/cky.ts";
import type { Pending } from "../../engine/backend.ts";
import { withoutGradient } from "../../engine/gradient.ts";
import { cellSum, type Rivals, rivals } from "../../engine/margins.ts";
import { crossEntropy, gather, indices, relu, rowMaxima } from "../../engine/ops.ts";
import type { Parameters } from "../../engine/parameters.ts";
import { tf } from "../../engine/tf.ts";
import type { Architecture, BatchSize, Model } from "../../network/model.ts";
import { layoutOf, type WordRepresentation } from "../../network/representation.ts";
import { contentWidth, factoredEncoder } from "../../nn/factored_attention.ts";
import { type Layer, linear, normalisation } from "../../nn/layers.ts";
import type { Layout } from "../../nn/layout.ts";
import { startsOf, sum } from "../../support/arrays.ts";
import type { Random } from "../../support/random.ts";
import { z } from "../../support/schema.ts";
import { distinct, extended, numbering } from "../../support/vocabulary.ts";
import type { Sentence } from "../../treebank/sentence.ts";
import { isLeaf, type Leaf, leaves, type Phrase, walk } from "../../treebank/tree.ts";
import { collapse, expand } from "./chains.ts";
import { type Chart, SpanClassifier } from "./classifier.ts";
import { SpanSettings } from "./entry.ts";

export const SpanInventory = z.object({
  chains: z.array(z.string()).min(1, "the training trees have no phrases"),
  tags: z.array(z.string()),
  /** Whether some training tree has no one phrase over all its words. */
  emptyRoot: z.boolean(),
});
type Inventory = z.infer<typeof SpanInventory>;

export interface SpanScores {
  readonly sentences: readonly Sentence[];
  readonly layout: Layout;
  /** [rows, labelHidden]; `SpanClassifier` turns two of them into a span's label scores. */
  readonly fenceposts: tf.Tensor;
  /** [words, tags] */
  readonly tags: tf.Tensor;
}

interface LabelledSpan extends Span {
  readonly label: number;
}

/** The label of a span that is no phrase. Its score is 0. */
const EMPTY = -1;

/** START, each word and STOP in context: [Σ (n + 2), width]. */
export type SentenceEncoder = (sentences: readonly Sentence[], noise?: Random) => tf.Tensor;

export function sentenceEncoder(
  { encoder }: SpanSettings,
  words: WordRepresentation,
  parameters: Parameters,
): SentenceEncoder {
  const width = contentWidth(encoder);
  const project: Layer = words.width === width
    ? (x) => x
    : linear(parameters.scope("projection"), words.width, width, { bias: false });
  const encode = factoredEncoder(parameters.scope("encoder"), encoder);
  return (sentences, noise) =>
    encode(project(words.embed(sentences, noise)), layoutOf(sentences), noise);
}

export class SpanParser implements Model<Phrase, SpanScores> {
  readonly classifier: SpanClassifier;
  readonly #tagHead: Layer[];
  readonly #chainIds: Map<string, number>;
  readonly #tagIds: Map<string, number>;

  constructor(
    private readonly settings: SpanSettings,
    readonly inventory: Inventory,
    private readonly encode: SentenceEncoder,
    parameters: Parameters,
  ) {
    const { encoder: { width }, labelHidden } = settings;
    const { chains, tags } = inventory;
    this.classifier = new SpanClassifier(
      parameters.scope("spans"),
      width,
      labelHidden,
      chains.length,
    );
    this.#tagHead = [
      linear(parameters.scope("tags.hidden"), width, labelHidden),
      normalisation(parameters.scope("tags.norm"), labelHidden),
      relu,
      linear(parameters.scope("tags.output"), labelHidden, tags.length),
    ];
    this.#chainIds = numbering(chains);
    this.#tagIds = numbering(tags);
  }

  score(sentences: readonly Sentence[], noise?: Random): SpanScores {
    return this.scoreEncoded(sentences, this.encode(sentences, noise));
  }

  scoreEncoded(sentences: readonly Sentence[], y: tf.Tensor): SpanScores {
    const layout = layoutOf(sentences);
    const tags = this.#tagHead.reduce(
      (x, layer) => layer(x),
      gather(y, indices(layout.innerRows())),
    );
    return { sentences, layout, fenceposts: this.classifier.fenceposts(y), tags };
  }

  decode(scores: SpanScores): Phrase[] {
    return this.treesOf(scores, this.classifier.charts(scores.fenceposts, scores.layout));
  }

  leavesOf({ sentences, layout, tags }: SpanScores): Leaf[][] {
    const { columns } = rowMaxima(tags);
    const firsts = startsOf(layout.wordCounts);
    return sentences.map(({ words }, s) =>
      words.map((word, i) => ({ tag: this.inventory.tags[columns[firsts[s] + i]], word }))
    );
  }

  treesOf(scores: SpanScores, charts: Chart[]): Phrase[] {
    return this.leavesOf(scores).map((words, s) => {
      this.#offerEmpty(charts[s], words.length);
      const spans = bestTree(charts[s], words.length).spans
        .map(({ start, end, label }) => ({ start, end, chain: this.inventory.chains[label] }));
      return expand(spans, words);
    });
  }

  /**
   * max(0, max over T of [s(T) + Δ(T, gold)] − s(gold)) for each sentence, where Δ counts the spans
   * of T whose label is not the gold one; plus the tag head's cross-entropy.
   */
  loss(scores: SpanScores, gold: readonly Phrase[], batch: BatchSize): tf.Tensor {
    return this.askLoss(scores, gold, batch)();
  }

  /** The same in two steps, so that the heads of a joint model wait for the device together. */
  askLoss(scores: SpanScores, gold: readonly Phrase[], batch: BatchSize): Pending<tf.Tensor> {
    const { layout, fenceposts } = scores;
    const goldSpans = gold.map((tree) =>
      collapse(tree).map(({ start, end, chain }) => (
        { start, end, label: this.#chainIds.get(chain)! }
      ))
    );
    const goldTags: number[] = [];
    for (const tree of gold) {
      walk(tree, { leaf: ({ tag }) => goldTags.push(this.#tagIds.get(tag)!) });
    }
    const tagLoss = crossEntropy(scores.tags, goldTags);
    const readRivals = withoutGradient(() => {
      const { from, to, labels } = listed(goldSpans, layout);
      return rivals(this.classifier.score(fenceposts, from, to), labels);
    });
    const readCharts = this.classifier.askCharts(fenceposts, layout);
    return () => {
      const goldScores = readRivals();
      const firsts = startsOf(goldSpans.map(({ length }) => length));
      const violations = readCharts().map((chart, s) =>
        this.#violation(chart, layout.wordCounts[s], goldSpans[s], goldScores, firsts[s])
      );
      // Only spans in which the two trees differ have a gradient, so only they are scored again.
      const { from, to, labels } = listed(violations.map(({ spans }) => spans), layout);
      const weights: number[] = [];
      for (const { signs } of violations) {
        for (const sign of signs) weights.push(sign / batch.sentences);
      }
      const margins = cellSum(
        this.classifier.score(fenceposts, from, to),
        labels.map((label, i) => i * this.inventory.chains.length + label),
        [...weights, 0],
        sum(violations.map(({ cost }) => cost)) / batch.sentences,
      );
      return tf.add(margins, tf.mul(tagLoss, this.settings.tagWeight / batch.words));
    };
  }

  /**
   * Lets the empty label, which wins ties, take each span in which it scores best.
   *
   * @param goldLabels where given, the empty label gains 1 at each gold phrase
   */
  #offerEmpty({ scores, labels }: Chart, n: number, goldLabels?: Int32Array): void {
    const root = this.inventory.emptyRoot ? -1 : spanIndex(n, 0, n);
    for (let i = 0; i < scores.length; i++) {
      const score = goldLabels && goldLabels[i] !== EMPTY ? 1 : 0;
      if (score >= scores[i] && i !== root) {
        scores[i] = score;
        labels[i] = EMPTY;
      }
    }
  }

  /**
   * Where the tree with the highest score plus cost beats the gold one: the spans of that tree alone,
   * with the sign 1, and of the gold one alone, with −1. The gold spans' scores start at `first`.
   */
  #violation(
    chart: Chart,
    n: number,
    gold: LabelledSpan[],
    { own, values, columns }: Rivals,
    first: number,
  ): { spans: LabelledSpan[]; signs: number[]; cost: number } {
    const { scores, labels } = chart;
    const cellOf = ({ start, end }: Span): number => spanIndex(n, start, end);
    const goldLabels = new Int32Array(labels.length).fill(EMPTY);
    for (let i = 0; i < scores.length; i++) scores[i] += 1;
    let goldScore = 0;
    gold.forEach((span, k) => {
      const i = cellOf(span);
      const [right, wrong] = [own[first + k], Math.fround(values[first + k] + 1)];
      const beaten = wrong > right || wrong === right && columns[first + k] < span.label;
      labels[i] = beaten ? columns[first + k] : span.label;
      scores[i] = beaten ? wrong : right;
      goldLabels[i] = span.label;
      goldScore += right;
    });
    this.#offerEmpty(chart, n, goldLabels);
    const { spans, cells, score } = bestTree(chart, n);
    if (score <= goldScore) return { spans: [], signs: [], cost: 0 };
    const cost = cells.filter((i) => labels[i] !== goldLabels[i]).length;
    const extra = spans.filter((span) => goldLabels[cellOf(span)] !== span.label);
    // What stays of the gold labels is then what that tree lacks.
    for (const i of cells) if (labels[i] === goldLabels[i]) goldLabels[i] = EMPTY;
    const missed = gold.filter((span) => goldLabels[cellOf(span)] !== EMPTY);
    const differing = extra.concat(missed);
    return { spans: differing, signs: differing.map((_, k) => k < extra.length ? 1 : -1), cost };
  }
}

/** The spans of a batch by the rows of their fenceposts, and one more that keeps the lists from being empty. */
function listed(
  spans: LabelledSpan[][],
  { starts }: Layout,
): Record<"from" | "to" | "labels", number[]> {
  const lists = { from: [] as number[], to: [] as number[], labels: [] as number[] };
  const add = ({ start, end, label }: LabelledSpan, row: number): void => {
    lists.from.push(row + start);
    lists.to.push(row + end);
    lists.labels.push(label);
  };
  spans.forEach((own, s) => own.forEach((span) => add(span, starts[s])));
  add({ start: 0, end: 1, label: 0 }, 0);
  return lists;
}

/** The phrases of the best tree, the chart cells of all its 2n − 1 spans, and its score. */
function bestTree(
  chart: Chart,
  n: number,
): { spans: LabelledSpan[]; cells: number[]; score: number } {
  const { spans, score } = cky(chart.scores, n);
  const cells: number[] = [];
  const phrases: LabelledSpan[] = [];
  for (const { start, end } of spans) {
    const cell = spanIndex(n, start, end);
    cells.push(cell);
    if (chart.labels[cell] !== EMPTY) phrases.push({ start, end, label: chart.labels[cell] });
  }
  return { spans: phrases, cells, score };
}

export const spanParser: Architecture<Phrase, SpanSettings, Inventory> = {
  settings: SpanSettings,
  inventory: SpanInventory,
  fit: (trees) => ({
    chains: distinct(trees.flatMap(collapse).map(({ chain }) => chain)),
    tags: distinct(trees.flatMap(leaves).map(({ tag }) => tag)),
    emptyRoot: trees.some(({ children }) => children.length > 1 || isLeaf(children[0])),
  }),
  extend: (known, found) => ({
    chains: extended(known.chains, found.chains),
    tags: extended(known.tags, found.tags),
    emptyRoot: known.emptyRoot || found.emptyRoot,
  }),
  build: (settings, inventory, words, parameters) =>
    new SpanParser(settings, inventory, sentenceEncoder(settings, words, parameters), parameters),
};
