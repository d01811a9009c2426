/** Kitaev et al.'s Table 2 and its verdicts, from the records of `joint_vs_monolingual`. */
import { corpusFacts } from "../../corpora/catalogue.ts";
import { estimate, meanScore, type Seeds } from "../../evaluate/estimate.ts";
import {
  budgetOf,
  type Evidence,
  sentencesP,
  type VerdictLine,
  verdictLines,
} from "../../experiments/claims.ts";
import type { Results } from "../../experiments/experiment.ts";
import { lenderOf, pool, seedsOf } from "../../experiments/summary.ts";
import { byTreebank } from "../../runs/joint.ts";
import type { RunRecord } from "../../runs/record.ts";
import { mean, sum } from "../../support/arrays.ts";

type SystemName = "none" | "monolingual" | "joint";
type BySystem<T> = Record<SystemName, T>;

const SYSTEMS: BySystem<System> = {
  none: (corpus) => `none-${corpus}`,
  monolingual: (corpus) => corpus,
  joint: () => "joint",
};

/** Test F1, as a mean over seeds. A score is absent if its run is. */
interface Line extends Partial<BySystem<number>> {
  /** The joint model's error less the monolingual one's, in percent of the latter. */
  readonly change?: number;
  /** The paper's one-sided bootstrap, in the direction of the change. It leaves out seeds. */
  readonly p?: number;
}

export interface JointTable {
  readonly languages: (Line & { corpus: string; language: string })[];
  readonly average: Line;
  /** Summed over the languages, so each monolingual model counts its own copy of frozen weights. */
  readonly parameters: Partial<BySystem<number>>;
  readonly verdicts: VerdictLine[];
}

function withChange(line: Line): Line {
  const { monolingual, joint } = line;
  if (monolingual === undefined || joint === undefined) return line;
  return { ...line, change: 100 * (monolingual - joint) / (100 - monolingual) };
}

function bySystem<T>(of: (system: SystemName) => T): BySystem<T> {
  return { none: of("none"), monolingual: of("monolingual"), joint: of("joint") };
}

function corporaOf({ declared = [] }: Results): string[] {
  return declared.flatMap((row) => /^none-(.+)/.exec(row)?.[1] ?? []);
}

/** Published effects are the differences of Table 2's averages, each over ten languages. */
export function jointVerdicts(results: Results): VerdictLine[] {
  const { none, monolingual, joint } = SYSTEMS;
  const withoutBert: System = (corpus) => `without-bert-${corpus}`;
  const corpora = corporaOf(results);
  const meanGain = meanGainIn(results);
  return verdictLines([
    {
      claim: "The joint model beats no pre-training, on average",
      source: "paper",
      published: 2.28,
      evidence: meanGain(joint, none, corpora),
    },
    {
      claim: "One model per language beats the joint model, on average",
      source: "paper",
      published: 0.28,
      evidence: meanGain(monolingual, joint, corpora),
    },
    ...corpora.map((corpus) => ({
      claim: `The joint model beats no pre-training in ${corpusFacts(corpus)!.language}`,
      source: "paper" as const,
      evidence: meanGain(joint, none, [corpus]),
    })),
    {
      claim: "BERT helps one model per language at an equal budget, on average",
      source: "ours",
      afterResults: true,
      evidence: meanGain(monolingual, withoutBert, corpora),
    },
  ]);
}

/**
 * Kitaev et al.'s Table 2 and its verdicts, from the results of `joint_vs_monolingual`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { jointTable, runExperiment } from "./lib/mod.ts";
 *
 * const results = await runExperiment("joint_vs_monolingual", { scale: "compact" });
 * const { languages, average } = jointTable(results);
 * assert.equal(languages.length, 10);
 * assert(average.joint! > average.none!);
 * ```
 */
export function jointTable(results: Results): JointTable {
  const runs = corporaOf(results).map((corpus) => ({
    corpus,
    ...bySystem((system) => runsOn(results, SYSTEMS[system], corpus)),
  }));
  const languages = runs.map((own) => {
    const counts = bySystem((system) => testCounts(own[system]));
    const line = withChange(
      bySystem((system) => counts[system].length > 0 ? meanScore(counts[system], "f1") : undefined),
    );
    const pair = [counts.monolingual, counts.joint];
    const [better, worse] = line.change! > 0 ? pair : pair.toReversed();
    const p = line.change === undefined ? undefined : sentencesP(better, worse, "f1");
    return { corpus: own.corpus, language: corpusFacts(own.corpus)!.language, ...line, p };
  });
  const whole = (
    values: (number | undefined)[],
    of: (all: number[]) => number,
  ): number | undefined => values.includes(undefined) ? undefined : of(values as number[]);
  return {
    languages,
    average: withChange(bySystem((system) => whole(languages.map((line) => line[system]), mean))),
    parameters: {
      ...bySystem((system) => whole(runs.map((own) => own[system][0]?.parameters), sum)),
      joint: seedsOf(results, "joint")[0]?.parameters,
    },
    verdicts: jointVerdicts(results),
  };
}

/** A system, as the row that parses each treebank. A joint model has one row for all. */
export type System = (corpus: string) => string;

/** A record for each seed, with this treebank's scores alone. */
export function runsOn(results: Results, system: System, corpus: string): RunRecord[] {
  return seedsOf(results, system(corpus)).flatMap(byTreebank)
    .filter(({ spec }) => spec.corpus === corpus);
}

export function testCounts(runs: readonly RunRecord[]): Seeds {
  return runs.map(({ test }) => test!.counts);
}

/** It gives nothing while a system has no record in one of the languages. */
export type MeanGain = (
  better: System,
  worse: System,
  corpora: readonly string[],
) => Evidence | undefined;

export function meanGainIn(results: Results): MeanGain {
  const borrowed = lenderOf(pool(results))("f1", "test");
  return (better, worse, corpora) => {
    const terms = corpora.flatMap((corpus) =>
      [better, worse].map((system) => {
        const runs = runsOn(results, system, corpus);
        const weight = (system === better ? 1 : -1) / corpora.length;
        return { row: system(corpus), testSet: corpus, weight, seeds: testCounts(runs), runs };
      })
    );
    if (terms.length === 0 || terms.some(({ runs }) => runs.length === 0)) return;
    return { ...estimate(terms, "f1", borrowed), ...budgetOf(terms) };
  };
}
