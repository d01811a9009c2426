/** Trains an annotator on the columns that a treebank fills. */
import type { Corpus } from "../corpora/corpus.ts";
import { percent } from "../evaluate/counts.ts";
import type { AnnotatorSpec } from "../models/annotator/entry.ts";
import { annotator } from "../models/annotator/model.ts";
import type { Example } from "../network/model.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { sum } from "../support/arrays.ts";
import { notify } from "../support/errors.ts";
import { type Annotation, annotationOf, ANNOTATIONS, filledIn } from "../treebank/annotation.ts";
import { type DependencyTree, formsOf } from "../treebank/dependency.ts";
import type { Training } from "./loop.ts";
import { type Home, trainPart } from "./part.ts";
import type { Watch } from "./progress.ts";
import { paced, steady, withRehearsal } from "./rehearsal.ts";
import { startingNetwork } from "./start.ts";

/** Over all the columns together. */
function accuracy(examples: readonly Example<Annotation>[], predicted: Annotation[]): number {
  const hits = examples.flatMap(({ gold }, s) =>
    ANNOTATIONS.flatMap((column) =>
      (gold[column] ?? []).map((value, i) => Number(value === predicted[s][column]![i]))
    )
  );
  return percent(sum(hits), hits.length);
}

/** Gives no network if the treebank fills none of the columns. */
export async function trainAnnotator(
  spec: AnnotatorSpec,
  place: Home,
  corpus: Corpus<DependencyTree>,
  watch: Watch,
): Promise<{ network?: StoredNetwork }> {
  const columns = filledIn(corpus.train);
  const empty = ANNOTATIONS.filter((column) => !columns.includes(column));
  if (empty.length > 0) {
    notify(`Not learned, since no training word has one: ${empty.join(", ").toUpperCase()}.`);
  }
  if (columns.length === 0) return {};
  const [examples, dev] = [corpus.train, corpus.dev].map((trees) =>
    trees.map((tree) => ({ words: formsOf(tree), gold: annotationOf(tree, columns) }))
  );
  const { base } = place;
  const network = await trainPart<Annotation>(place, {
    role: "annotator",
    metric: "accuracy",
    async start(): Promise<Training<Annotation>> {
      const all = base ? withRehearsal(base, examples) : examples;
      const network = await startingNetwork(annotator, spec, all, base);
      if (base) steady(network.parameters, base, examples.length);
      const settings = base ? paced(spec.training, examples.length) : spec.training;
      return { network, examples: all, settings, seed: spec.seed };
    },
    evaluate: (network) => accuracy(dev, network.predict(dev)),
  }, watch);
  return { network };
}
