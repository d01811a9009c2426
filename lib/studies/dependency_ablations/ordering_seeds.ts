/**
 * The two small effects of Wang et al.'s Tables 1 and 2, which `dependency_ablations` cannot tell
 * from zero. Here each seed has ordering models of its own, and its parsers are also scored on the
 * training trees that they never see.
 */
import { type Table, table } from "../../display/table.ts";
import type { Counts } from "../../evaluate/counts.ts";
import { estimate, meanScore } from "../../evaluate/estimate.ts";
import {
  budgetOf,
  type Evidence,
  type VerdictLine,
  verdictLines,
} from "../../experiments/claims.ts";
import type { DeclaredRun, Experiment, Results } from "../../experiments/experiment.ts";
import { pool, type Pooled } from "../../experiments/summary.ts";
import type { Scale } from "../../models/presets.ts";
import { shippedFolder } from "../../network/shipped.ts";
import { type Pretraining, pretrainingOf, specifyPretraining } from "../../runs/pretraining.ts";
import { folderOf } from "../../runs/store.ts";
import { ParselabError } from "../../support/errors.ts";
import { nameOf } from "../figures.ts";
import { mirrored, SHARDS, SMALL, SMALL_ELMO, wangRow } from "../rows.ts";

function seedsAt(scale: Scale): number[] {
  return scale === "smoke" ? [1] : [1, 2, 3];
}

/** With seed 1, this is the run that made the shipped model. */
export function orderingPretraining(seed: number, attention: boolean): Pretraining {
  const set = { "model.encoder.attention": attention };
  const text = SHARDS.map(mirrored);
  const spec = specifyPretraining("word-order", { text, steps: 12_500, seed, set });
  return pretrainingOf(spec, SHARDS.map(({ sha256 }) => sha256));
}

interface Ordering {
  readonly folder: string;
  readonly pretraining?: Pretraining;
}

function orderingModel(seed: number, attention: boolean): Ordering {
  if (seed === 1) {
    return { folder: shippedFolder(attention ? "en-word-order" : "en-word-order-no-attention") };
  }
  const pretraining = orderingPretraining(seed, attention);
  return { folder: folderOf(pretraining.hash), pretraining };
}

/** The parsers' seeds are new, since training a run again for its weights would replace its record. */
function runsOf(scale: Scale, seed: number): DeclaredRun[] {
  const shared = { ...scale === "smoke" ? { trainSentences: 20 } : SMALL, seed: 3 + seed };
  const run = (row: string, add: string, pretraining?: Pretraining): DeclaredRun => {
    const label = seed === 1 ? row : `${row}@${shared.seed}`;
    return { ...wangRow(row, scale, { ...shared, add }), label, pretraining };
  };
  const arm = (row: string, { folder, pretraining }: Ordering): DeclaredRun[] => [
    run(row, `word-order:${folder}`, pretraining),
    run(`lm-${row}`, `elmo+word-order:${folder}`, pretraining),
  ];
  return [
    run("lm", "elmo"),
    ...arm("wo", orderingModel(seed, true)),
    ...arm("wo-no-attention", orderingModel(seed, false)),
  ];
}

export function orderingSeeds(scale: Scale): Experiment {
  if (scale === "paper") {
    throw new ParselabError("ordering_seeds has no paper scale, where no training tree is unused");
  }
  const runs = seedsAt(scale).flatMap((seed) => runsOf(scale, seed));
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const evaluations = runs.map(({ row, label }) => (
    { row, label, members: [label!], corpus, unused: true as const }
  ));
  return { runs, evaluations, standIns: [SMALL_ELMO] };
}

/** For each seed, the test sentences and then the unused ones. */
function heldOutCounts({ test, outside }: Pooled): Counts[] {
  return test.map(({ counts }, seed) => {
    const unused = outside[seed].counts;
    return Object.fromEntries(
      Object.keys(counts).map((name) => [name, counts[name].concat(unused[name])]),
    );
  });
}

export function orderingVerdicts(results: Results): VerdictLine[] {
  const pooled = pool(results);
  const seeds = seedsAt(results.scale).length;
  /** A side is the mean of some rows. They share their ordering models, so their luck is one. */
  const difference = (better: string[], worse: string[]): Evidence | undefined => {
    if ([...better, ...worse].some((row) => pooled.get(row)?.outside.length !== seeds)) return;
    const terms = [better, worse].flatMap((side) =>
      side.map((row) => ({
        row: side.join("+"),
        weight: (side === better ? 1 : -1) / side.length,
        seeds: heldOutCounts(pooled.get(row)!),
        runs: pooled.get(row)!.runs,
      }))
    );
    return { ...estimate(terms, "las"), ...budgetOf(terms) };
  };
  return verdictLines([
    {
      claim: "Self-attention is part of the gain, with the language model or without",
      source: "paper",
      published: 0.27,
      evidence: difference(["wo", "lm-wo"], ["wo-no-attention", "lm-wo-no-attention"]),
    },
    {
      claim: "Word ordering adds to the language model, whatever its own seed",
      source: "paper",
      published: 0.37,
      evidence: difference(["lm-wo"], ["lm"]),
    },
  ]);
}

export function scores(results: Results): Promise<Table> {
  const lines = Array.from(pool(results).values(), (pooled) => {
    const seeds = heldOutCounts(pooled);
    const cells = seeds.map((counts, k) => [`seed ${k + 1}`, meanScore([counts], "las")]);
    return {
      system: nameOf(pooled.row),
      ...Object.fromEntries(cells),
      mean: meanScore(seeds, "las"),
    };
  });
  return table(lines, "LAS on the test trees and the unused training trees together");
}

export { orderingVerdicts as verdicts };
