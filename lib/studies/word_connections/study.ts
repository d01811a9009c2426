/** Wang et al., section 4.3: do the word-ordering model's connections follow dependency arcs? */
import { loadCorpus } from "../../corpora/corpus.ts";
import { BASELINES, scoreConnections } from "../../evaluate/connections.ts";
import type { Evaluation } from "../../evaluate/counts.ts";
import type { Experiment, Study } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import type { Scores } from "../../runs/evaluation.ts";
import { formsOf } from "../../treebank/dependency.ts";
import { CONNECTOR, ours } from "../rows.ts";
import { plantedAttention, plantedVerdicts } from "./planted_attention.ts";

interface Connections {
  readonly by: "attention" | "random" | "nearest" | "verb";
  readonly distance: number;
  readonly punctuation?: boolean;
}

/** Scores the words that attention connects, or that a baseline does, against gold arcs. */
export async function connect(corpus: string, connections: Connections): Promise<Evaluation> {
  const { by, distance, punctuation } = connections;
  const { test } = await loadCorpus("dependency", corpus);
  if (by !== "attention") return scoreConnections(test, () => BASELINES[by], distance, punctuation);
  const { openWordOrderer } = await import("../../parsing/word_orderer.ts");
  using model = await openWordOrderer(CONNECTOR);
  return scoreConnections(
    test,
    (tree) => {
      const attention = model.attention(formsOf(tree));
      return (i, j) => attention[i][j];
    },
    distance,
    punctuation,
  );
}

function wordConnections(scale: Scale): Experiment {
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const row = (row: string, by: Connections["by"], distance: number, punctuation?: false) => {
    const connections = { by, distance, punctuation };
    const model = by === "attention" ? CONNECTOR : undefined;
    const take = async (): Promise<Scores> => ({ test: await connect(corpus, connections) });
    return { row, members: [], corpus, connections, measure: { model, take } };
  };
  return {
    runs: [],
    evaluations: [
      row("attention", "attention", 1),
      row("random", "random", 1),
      row("adjacent", "nearest", 1),
      row("far-attention", "attention", 2),
      row("far-random", "random", 2),
      row("far-nearest", "nearest", 2),
      // These were added after the others had been seen.
      row("verb", "verb", 1),
      row("bare-attention", "attention", 1, false),
      row("bare-random", "random", 1, false),
      row("bare-adjacent", "nearest", 1, false),
    ],
    claims: [
      ours("Attention finds arcs better than chance", "attention", "random"),
      ours("And better than the adjacent word", "attention", "adjacent"),
      ours("It finds non-adjacent arcs better than chance", "far-attention", "far-random"),
      ours("And better than the word two away", "far-attention", "far-nearest"),
      ours("It finds arcs better than attending to a verb", "attention", "verb", {
        afterResults: true,
      }),
    ],
    thresholds: [{
      claim: "The overlap is over 40% under ten words",
      source: "paper",
      row: "attention",
      above: 40,
      longest: 9,
    }],
  };
}

export const studies: Study[] = [
  { name: "word_connections", at: wordConnections },
  { name: "planted_attention", at: plantedAttention, verdicts: plantedVerdicts },
];
