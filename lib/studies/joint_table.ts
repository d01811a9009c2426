/** Kitaev et al.'s Table 2 and its verdicts, from the records of `joint_vs_monolingual`. */
import { corpusFacts } from "../corpora/catalogue.ts";
import { meanScore } from "../evaluate/estimate.ts";
import type { Results } from "../runs/experiment.ts";
import { mean, sum } from "../support/arrays.ts";
import { type VerdictLine, verdictLines } from "./claims.ts";
import { sentencesP } from "./judge.ts";
import { meanGainIn, runsOn, type System, testCounts } from "./language_gains.ts";
import { seedsOf } from "./pool.ts";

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
