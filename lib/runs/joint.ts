/** A run over several treebanks: its settings, and its record taken apart by treebank. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { type Counts, type Evaluation, scoresOf, sliceCounts } from "../evaluate/counts.ts";
import type { Language } from "../network/stored.ts";
import { boundsOf } from "../support/arrays.ts";
import { count, z } from "../support/schema.ts";
import { digestOf } from "./hash.ts";
import type { Run } from "./identify.ts";
import type { RunRecord } from "./record.ts";
import type { RunSpec } from "./spec.ts";

export const JointSettings = z.strictObject({
  /** See `samplingShares`: 1 keeps the treebanks' proportions, and 0 makes them equal. */
  exponent: z.number().min(0).max(1),
  /** Train on a fixed sample of this share of each treebank. */
  share: z.number().positive().max(1),
  /** Leave longer sentences out of every split: their positions are never trained. */
  longest: count.nullable(),
  /** Score a fixed sample of so many sentences of each treebank; null for all. */
  devSentences: count.nullable(),
  testSentences: z.int().nonnegative().nullable(),
});
export type JointSettings = z.infer<typeof JointSettings>;

export const JOINT_DEFAULTS: JointSettings = {
  exponent: 0.7,
  share: 1,
  longest: null,
  devSentences: null,
  testSentences: null,
};

/** The catalogue ids in a corpus such as "en-masc+fr-sequoia". */
export function treebanksIn(corpus: string): string[] {
  return corpus.split("+");
}

/** The treebanks of a run that has several languages, each of which gets its own parts. */
export function languagesOf(spec: RunSpec): Language[] | undefined {
  if (typeof spec.corpus !== "string") return;
  const isJoint = spec.task === "constituency" && spec.joint;
  const languages = (isJoint ? treebanksIn : corporaIn)(spec.corpus).map(catalogueEntry)
    .map(({ id, code, language }) => ({ corpus: id, code, name: language }));
  return isJoint || languages.some(({ code }) => code !== languages[0].code)
    ? languages
    : undefined;
}

/** A run as the parts of one of its treebanks see it. */
export function runOn(run: Run, corpus: string): Run {
  return { ...run, spec: { ...run.spec, corpus }, data: { ...run.data, corpus: digestOf(corpus) } };
}

/** A treebank of a joint run. The record's counts hold each one's sentences in turn. */
export const TreebankShare = z.object({
  corpus: z.string(),
  rule: z.string(),
  /** Of its own span classifier and tag head. */
  parameters: z.int(),
  sentences: z.object({ train: z.int(), dev: z.int(), test: z.int() }),
});
export type TreebankShare = z.infer<typeof TreebankShare>;

export function bracketEvaluation(rule: string, counts: Counts): Evaluation {
  return { rule, scores: scoresOf(counts, "f1", "precision", "recall"), counts };
}

/** A joint run's record for each of its treebanks, with that one's scores; any other, as it is. */
export function byTreebank(record: RunRecord): RunRecord[] {
  const { treebanks } = record;
  if (!treebanks) return [record];
  return treebanks.map((part, t) => {
    const own = (split: "dev" | "test"): Evaluation | undefined => {
      const all = record[split];
      if (!all) return;
      const bounds = boundsOf(treebanks.map(({ sentences }) => sentences[split]))[t];
      return bracketEvaluation(part.rule, sliceCounts(all.counts, ...bounds));
    };
    const spec = { ...record.spec, corpus: part.corpus };
    return { ...record, spec, treebanks: [part], dev: own("dev")!, test: own("test") };
  });
}
