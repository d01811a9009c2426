/** Wang et al., section 4.3: do the word-ordering model's connections follow dependency arcs? */
import {
  type Evaluation,
  formsOf,
  kit,
  loadCorpus,
  loadWordOrderer,
  type Results,
} from "../../mod.ts";
import { claimsOn, ours, type PinnedText, SHARDS, theirs, WANG } from "../rows.ts";

/** The word-ordering model whose attention connects words. */
export const CONNECTOR = "en-word-order";

interface Connections {
  readonly by: "attention" | "random" | "nearest" | "verb";
  readonly distance: number;
  readonly punctuation?: boolean;
}

/** Scores the words that attention connects, or that a baseline does, against gold arcs. */
export async function connect(corpus: string, connections: Connections): Promise<Evaluation> {
  const { by, distance, punctuation } = connections;
  const { test } = await loadCorpus("dependency", corpus);
  if (by !== "attention") {
    return kit.scoreConnections(
      test,
      () => kit.BASELINES[by],
      distance,
      punctuation,
    );
  }
  using model = await loadWordOrderer(CONNECTOR);
  return kit.scoreConnections(
    test,
    (tree) => {
      const attention = model.attention(formsOf(tree));
      return (i, j) => attention[i][j];
    },
    distance,
    punctuation,
  );
}

/** The counts of the sentences of `from` to `to` words. */
export function ofLength(counts: kit.Counts, from: number, to: number): kit.Counts {
  const isKept = (_: number, i: number): boolean =>
    from <= counts.length[i] && counts.length[i] <= to;
  return Object.fromEntries(
    Object.entries(counts).map(([name, all]) => [name, all.filter(isKept)]),
  );
}

function countsOf({ evaluations }: Results, row: string, split: "dev" | "test"): kit.Counts[] {
  return evaluations.filter(({ name }) => name === row).map(({ record }) => record[split]!.counts);
}

const overForty: kit.Effect = (results) => {
  const seeds = countsOf(results, "attention", "test").map((counts) => ofLength(counts, 0, 9));
  const overlap = kit.weigh(results, [{ row: "attention", weight: 1, seeds }], "overlap");
  return overlap && { ...overlap, value: overlap.value - 40 };
};

function wordConnections(scale: kit.Scale): kit.Experiment {
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const row = (row: string, by: Connections["by"], distance: number, punctuation?: false) => {
    const connections = { by, distance, punctuation };
    const model = by === "attention" ? CONNECTOR : undefined;
    const take = async (): Promise<kit.Scores> => ({ test: await connect(corpus, connections) });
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
    claims: claimsOn(WANG, "overlap", corpus, {
      "arcs-chance": ours("Attention finds more arcs than chance", ["attention", "random"]),
      "arcs-adjacent": ours("Attention finds more arcs than picking the next word", [
        "attention",
        "adjacent",
      ]),
      "far-arcs-chance": ours("Attention finds more long arcs than chance", [
        "far-attention",
        "far-random",
      ]),
      "far-arcs-nearest": ours(
        "Attention finds more long arcs than picking the word two away",
        ["far-attention", "far-nearest"],
      ),
      "arcs-verb": ours("Attention finds more arcs than picking a verb", ["attention", "verb"], {
        afterResults: true,
      }),
      "overlap-40": theirs(
        "Over 40% of attention's connections are arcs, in short sentences",
        overForty,
      ),
    }),
  };
}

export interface Planting {
  readonly seed: number;
  /** The steps of each phase, in their order. A phase with none is left out. */
  readonly steps: {
    /** The attention scorer alone learns the gold arcs. */
    readonly fit: number;
    /** The rest learns to order words, while the attention stays as it is. */
    readonly held: number;
    /** Everything learns to order words. */
    readonly free: number;
  };
  /** What to order, and the sentences that give the loss. By default, the corpus's own words. */
  readonly text?: { readonly train: readonly PinnedText[]; readonly heldOut: PinnedText };
}

const HELD_OUT = {
  path: "en-text/valid.txt.gz",
  sha256: "4991e5029a1e694dacc03449571d04e73903e68447063867bc4d95f23b1f63cb",
};

/** One row's figure less another's: the overlap in percent, or the loss in nats for 100 words. */
const excess = (metric: "overlap" | "loss", ...rows: string[]): kit.Effect => (results) => {
  const [split, unit] = metric === "loss" ? ["dev", 100] as const : ["test", 1] as const;
  const terms = rows.map((row, side) => (
    { row, weight: side === 0 ? unit : -unit, seeds: countsOf(results, row, split) }
  ));
  return kit.weigh(results, terms, metric, split);
};

/**
 * Why does the word-ordering model's attention miss the arcs? We plant them in it, and train on.
 * If they fade, the objective does not want them. If they stay and the loss is lower than a
 * control's, it does, and the optimiser failed to find them.
 */
function plantedAttention(scale: kit.Scale): kit.Experiment {
  const isSmoke = scale === "smoke";
  const corpus = isSmoke ? "ud-sample" : "ud-en-ewt";
  const text = isSmoke ? undefined : { train: SHARDS.slice(0, 2), heldOut: HELD_OUT };
  const [fit, held, free] = isSmoke ? [10, 2, 2] : [1000, 400, 800];
  const rows = {
    fitted: { fit, held: 0, free: 0 },
    planted: { fit, held, free },
    control: { fit: 0, held, free },
  };
  const evaluations = (isSmoke ? [1] : [1, 2]).flatMap((seed) =>
    Object.entries(rows).map(([row, steps]) => {
      const label = seed === 1 ? row : `${row}@${seed}`;
      const planting = { seed, steps, text };
      const take = async (): Promise<kit.Scores> =>
        (await import("./planting.ts")).plant(corpus, planting);
      return {
        row,
        label,
        members: [],
        corpus,
        planting,
        measure: { model: CONNECTOR, seed, take },
      };
    })
  );
  const claims = claimsOn(WANG, "overlap", corpus, {
    "planted-fade": ours(
      "Learning to order words wears away arcs that are planted in attention",
      excess("overlap", "fitted", "planted"),
    ),
    "planted-survive": ours(
      "Some arcs that are planted in attention survive learning to order words",
      excess("overlap", "planted", "control"),
    ),
    "planted-loss": ours(
      "Arcs that are planted in attention help the model to order words",
      excess("loss", "control", "planted"),
      { score: "loss (nats for 100 words)", corpus: isSmoke ? corpus : "held-out English text" },
    ),
  });
  return { runs: [], evaluations, claims };
}

export const studies: kit.Study[] = [
  { name: "word_connections", at: wordConnections },
  { name: "planted_attention", at: plantedAttention },
];
