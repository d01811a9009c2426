/** Kitaev et al., Table 3: every pair of treebanks, against each alone. */
import { kit, published } from "../../mod.ts";
import { allOf, modelOf, monolingualRows, pairsOf, treebanksAt } from "../languages.ts";
import { claimsOn, KITAEV, ours, seeded, theirs } from "../rows.ts";
import { changes, matrixOf, rowOf, type ScoreGrid } from "./table.ts";

interface Traits {
  readonly sentences: number;
  readonly family?: string;
  readonly scheme?: string;
}

/**
 * Of changes in F1, as [tested][auxiliary]. It must be a weighted sum of the cells, and is NaN
 * where the treebanks offer no contrast.
 */
type PairStatistic = (cells: ScoreGrid, treebanks: readonly Traits[]) => number;
type Cell = (tested: number, auxiliary: number) => boolean;

/** The mean of the cells that `wanted` accepts, never those of the diagonal. */
export function meanOf(cells: ScoreGrid, wanted: Cell): number {
  return kit.mean(cells.flatMap((row, t) => row.filter((_, a) => a !== t && wanted(t, a))));
}

/** What is left of each cell once each language has an effect as tested and one as auxiliary. */
export function residuals(cells: ScoreGrid): ScoreGrid {
  let left = cells;
  // With no diagonal, one pass does not centre both rows and columns.
  for (let pass = 0; pass < 3; pass++) {
    const rows = left.map((_, t) => meanOf(left, (tested) => tested === t));
    left = left.map((row, t) => row.map((x) => x - rows[t]));
    const columns = left.map((_, a) => meanOf(left, (_, auxiliary) => auxiliary === a));
    left = left.map((row) => row.map((x, a) => x - columns[a]));
  }
  return left;
}

/** Three of ten, as the paper takes them. */
function extremes(treebanks: readonly Traits[], sign: 1 | -1): number[] {
  return kit.range(treebanks.length).sort((a, b) =>
    sign * (treebanks[b].sentences - treebanks[a].sentences)
  )
    .slice(0, Math.ceil(0.3 * treebanks.length));
}

function sharing(key: "family" | "scheme", treebanks: readonly Traits[]): Cell {
  return (t, a) => treebanks[t][key] !== undefined && treebanks[t][key] === treebanks[a][key];
}

const meanCell: PairStatistic = (cells) => meanOf(cells, () => true);

const largeAuxiliaries: PairStatistic = (cells, treebanks) => {
  const large = extremes(treebanks, 1);
  const byRow = cells.map((_, row) =>
    meanOf(cells, (t, a) => t === row && large.includes(a)) -
    meanOf(cells, (t, a) => t === row && !large.includes(a))
  );
  return kit.mean(byRow.filter(Number.isFinite));
};

const smallGainers: PairStatistic = (cells, treebanks) => {
  const small = extremes(treebanks, -1);
  return meanOf(cells, (t) => small.includes(t)) - meanOf(cells, (t) => !small.includes(t));
};

const schemeOverFamily: PairStatistic = (cells, treebanks) => {
  const [scheme, family] = [sharing("scheme", treebanks), sharing("family", treebanks)];
  const left = residuals(cells);
  return meanOf(left, (t, a) => scheme(t, a) && !family(t, a)) -
    meanOf(left, (t, a) => family(t, a) && !scheme(t, a));
};

const kinship: PairStatistic = (cells, treebanks) => {
  const areKin = sharing("family", treebanks);
  const left = residuals(cells);
  return meanOf(left, areKin) - meanOf(left, (t, a) => !areKin(t, a));
};

/** A statistic of the paper's own matrix, if that shows the effect. */
function publishedEffect(of: PairStatistic): number | undefined {
  const { rows } = published("kitaev-3");
  const cells = rows.map((row) => rows.map(({ tested }) => Number(row[tested!])));
  const effect = of(cells, rows.map(({ sentences }) => ({ sentences: Number(sentences) })));
  return effect > 0 ? effect : undefined;
}

/** A statistic of our matrix. A score's weight is that of a matrix in which it alone is 1. */
const effectOf = (of: PairStatistic, split: "dev" | "test"): kit.Effect => (results) => {
  const { ids, runs, systems } = matrixOf(results, split);
  const traits = ids.map((id, t) => {
    const { family, scheme } = kit.corpusFacts(id)!;
    return { family, scheme, sentences: runs[t][t][0]?.treebanks?.[0].sentences.train ?? NaN };
  });
  const terms = ids.flatMap((tested, t) =>
    ids.map((auxiliary, a) => ({
      row: [tested, auxiliary].sort().join("+"),
      testSet: tested,
      weight: of(changes(ids.map((_, i) => ids.map((_, j) => Number(i === t && j === a)))), traits),
      seeds: systems[t][a],
      runs: runs[t][a],
    }))
  );
  return kit.weigh(results, terms, "f1", split);
};

const LARGE_HELP = "The largest treebanks help another language more than the rest do";
const SECOND_HELPS = "Training with a second language helps, on average";

/**
 * With equal shares of a batch twice the size, each language has the updates and the very sentences
 * that it has alone. The matrix needs no test scores.
 */
const PAIR = { exponent: 0, testSentences: 0 };

function pairMatrix(scale: kit.Scale): kit.Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const pairs = pairsOf(treebanks);
  // One pair at three times the budget shows whether the matrix measures the start of training.
  const pilot = scale === "smoke" ? pairs[0] : ["es-ancora", "fr-sequoia"];
  const thrice = (ids: string[]): kit.DeclaredRun =>
    modelOf(rowOf(ids, 3), scale, ids, { joint: PAIR, budget: 3 });
  return {
    runs: [
      ...scale === "paper" ? [] : [[pilot[0]], [pilot[1]], pilot].map(thrice),
      ...monolingualRows(scale, treebanks),
      ...pairs.map((ids) => modelOf(rowOf(ids), scale, ids, { joint: PAIR })),
    ],
    claims: claimsOn(KITAEV, "dev F1", allOf(treebanks), {
      "large-help-first": theirs(LARGE_HELP, effectOf(largeAuxiliaries, "dev"), {
        published: publishedEffect(largeAuxiliaries),
        firstRoundOf: "large-help",
      }),
      "small-gain": theirs(
        "The smallest treebanks gain more from a second language than the rest do",
        effectOf(smallGainers, "dev"),
        { published: publishedEffect(smallGainers) },
      ),
      "scheme": theirs(
        "A shared way of drawing trees helps more than a shared language family",
        effectOf(schemeOverFamily, "dev"),
      ),
      "second-language-first": ours(SECOND_HELPS, effectOf(meanCell, "dev"), {
        afterResults: true,
        firstRoundOf: "second-language",
      }),
    }),
    licensed,
    tables: { "table-3": [...treebanks, ...pairs.map((ids) => rowOf(ids))] },
  };
}

const FRESH_SEED = 4;

function fresh({ row, spec }: kit.DeclaredRun): kit.DeclaredRun {
  const training = { ...spec.training, bfloat16: false };
  return { row, spec: { ...spec, training, seed: FRESH_SEED } };
}

/**
 * The matrix again, to test what it suggested: with a fresh seed, in one precision, and on the test
 * sets, which `pair_matrix` does not score.
 */
function pairReplication(scale: kit.Scale): kit.Experiment {
  const { licensed, treebanks } = treebanksAt(scale);
  const alone = treebanks.map((id) => modelOf(id, scale, [id]));
  const pairs = pairsOf(treebanks)
    .map((ids) => modelOf(rowOf(ids), scale, ids, { joint: { exponent: 0 } }));
  // The other study's monolingual runs only lend their variance between seeds.
  const lenders = alone.flatMap(({ row, spec }) =>
    seeded({ row: `earlier-${row}`, spec }, scale, 2)
  );
  const claims = claimsOn(KITAEV, "test F1", allOf(treebanks), {
    "second-language": ours(SECOND_HELPS, effectOf(meanCell, "test")),
    "large-help": theirs(LARGE_HELP, effectOf(largeAuxiliaries, "test"), {
      published: publishedEffect(largeAuxiliaries),
    }),
    "family": ours(
      "A second language of the same family helps more than another",
      effectOf(kinship, "test"),
    ),
  });
  return { runs: [...[...alone, ...pairs].map(fresh), ...lenders], claims, licensed };
}

export const studies: kit.Study[] = [
  { name: "pair_matrix", at: pairMatrix },
  { name: "pair_replication", at: pairReplication },
];
