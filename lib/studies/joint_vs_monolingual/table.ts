/** Kitaev et al.'s Table 2, from the records of `joint_vs_monolingual`. */
import { judge, kit, type Results } from "../../mod.ts";

/** A system, as the row that parses each treebank. A joint model has one row for all. */
export type System = (corpus: string) => string;

export const SYSTEMS = {
  none: (corpus) => `none-${corpus}`,
  monolingual: (corpus) => corpus,
  joint: () => "joint",
  withoutBert: (corpus) => `without-bert-${corpus}`,
  longMonolingual: (corpus) => `long-${corpus}`,
  shortJoint: () => "short-joint",
} satisfies Record<string, System>;

export function testCounts(results: Results, system: System, corpus: string): kit.Seeds {
  return kit.seedsOf(results, system(corpus), corpus).map(({ test }) => test!.counts);
}

/** A monolingual row is named for its treebank. */
export function corporaOf({ declared = [] }: Results): string[] {
  return declared.filter((row) => kit.corpusFacts(row));
}

/** The mean over seeds and treebanks. It is absent if one of them has no run. */
export function meanF1(results: Results, system: System, corpora: string[]): number | undefined {
  const each = corpora.map((corpus) => kit.meanScore(testCounts(results, system, corpus), "f1"));
  return each.some(Number.isNaN) ? undefined : kit.mean(each);
}

type BySystem = Partial<Record<"none" | "monolingual" | "joint", number>>;

/** Test F1, as a mean over seeds. */
interface Line extends BySystem {
  /** The joint model's error less the monolingual one's, in percent of the latter. */
  readonly change?: number;
  /** The paper's one-sided bootstrap, in the direction of the change. It leaves out seeds. */
  readonly p?: number;
}

export interface JointTable {
  readonly languages: (Line & { corpus: string; language: string })[];
  readonly average: Line;
  /** Summed over the languages, so each monolingual model counts its own copy of frozen weights. */
  readonly parameters: BySystem;
  readonly verdicts: kit.VerdictLine[];
}

function lineOf(results: Results, corpora: string[]): Line {
  const [none, monolingual, joint] = [SYSTEMS.none, SYSTEMS.monolingual, SYSTEMS.joint]
    .map((system) => meanF1(results, system, corpora));
  if (monolingual === undefined || joint === undefined) return { none, monolingual, joint };
  return { none, monolingual, joint, change: 100 * (monolingual - joint) / (100 - monolingual) };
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
  const corpora = corporaOf(results);
  const languages = corpora.map((corpus) => {
    const line = lineOf(results, [corpus]);
    const pair = [SYSTEMS.monolingual, SYSTEMS.joint].map((one) =>
      testCounts(results, one, corpus)
    );
    const [better, worse] = line.change! > 0 ? pair : pair.toReversed();
    const p = line.change === undefined ? undefined : kit.sentencesP(better, worse, "f1");
    return { corpus, language: kit.corpusFacts(corpus)!.language, ...line, p };
  });
  const weights = (system: System): number | undefined => {
    const rows = [...new Set(corpora.map(system))];
    return kit.sum(rows.map((row) => kit.seedsOf(results, row)[0]?.parameters)) || undefined;
  };
  const { none, monolingual, joint } = SYSTEMS;
  return {
    languages,
    average: lineOf(results, corpora),
    parameters: { none: weights(none), monolingual: weights(monolingual), joint: weights(joint) },
    verdicts: judge(results),
  };
}
