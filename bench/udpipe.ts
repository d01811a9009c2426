/** UDPipe 1, trained on a treebank with its own defaults, and scored as our pipelines are. */
import { formatConllu, loadCorpus, parseConll, scoreConll18 } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { withoutAnnotation } from "../lib/treebank/annotation.ts";
import type { DependencyTree } from "../lib/treebank/dependency.ts";
import { runWorker } from "./job.ts";

type Source = "fromText" | "fromTokens";

export interface UdpipeResult extends Record<Source, Record<string, number>> {
  readonly corpus: string;
  /** Of the processor, for training. It uses one core. */
  readonly seconds: number;
}

function conlluOf(trees: DependencyTree[]): string {
  return trees.map(formatConllu).join("");
}

function bareWords(tree: DependencyTree): DependencyTree {
  const words = withoutAnnotation(tree).words
    .map((word) => ({ ...word, head: null, deprel: "_", deps: "_" }));
  return { ...tree, words };
}

export async function udpipeScores(corpus: string): Promise<UdpipeResult> {
  const { train, dev, test } = await loadCorpus("dependency", corpus);
  const { result } = await runWorker<Record<Source, string> & { seconds: number }>(
    "pipelines/run_udpipe.py",
    {
      train: conlluOf(train),
      dev: conlluOf(dev),
      text: textOf(writtenText(test).paragraphs),
      tokens: conlluOf(test.map(bareWords)),
    },
  );
  const score = (source: Source): Record<string, number> =>
    scoreConll18(test, parseConll(result[source])).scores;
  return {
    corpus,
    seconds: result.seconds,
    fromText: score("fromText"),
    fromTokens: score("fromTokens"),
  };
}
