/** What a finished run leaves behind. A record holds counts, and never a corpus's text. */
import { availableParallelism, cpus, totalmem } from "node:os";
import { Calibration } from "../evaluate/calibration.ts";
import { type Evaluation, type Metric, METRICS, totals } from "../evaluate/counts.ts";
import { cards } from "../setup/cards.ts";
import { threadCount } from "../setup/kernels.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { findProgram } from "../support/process.ts";
import { readVersioned, z } from "../support/schema.ts";
import { Curve, Products } from "../train/checkpoint.ts";
import type { CurvePoint } from "../train/schedule.ts";
import { HubOrigin } from "../words/origin.ts";
import type { EvaluationSpec } from "./evaluation.ts";
import { TreebankShare } from "./joint.ts";
import type { PartSpecs } from "./parts.ts";
import type { RunSpec } from "./spec.ts";

export const RECORD_FORMAT = 1;

const Hardware = z.looseObject({
  device: z.string(),
  processor: z.string(),
  /** The cores that the process could use, and the threads of the fused kernels. */
  cores: z.number(),
  threads: z.number(),
  memoryGB: z.number(),
  card: z.looseObject({ name: z.string(), memoryGB: z.number() }).optional(),
});
type Hardware = z.infer<typeof Hardware>;

export interface RunRecord<Spec = RunSpec> {
  readonly format: number;
  /** That of the parser's run. */
  readonly hash: string;
  /** Of a parser with added parts: the hash of them all, under which the record is stored. */
  readonly model?: string;
  readonly spec: Spec;
  /** The digest of each corpus and file that the run read. */
  readonly data: Record<string, string>;
  /** The commit and the weights of each of the parser's encoders that came from the hub. */
  readonly encoders?: readonly HubOrigin[];
  /** The commit that ran, with "+" if `lib` had changes; null outside a checkout. */
  readonly commit: string | null;
  readonly date: string;
  readonly hardware: Hardware;
  /** The parser's, without its tagger's. */
  readonly parameters: number;
  readonly steps: number;
  /** The words trained on, and the time that took, without evaluation and tagging. */
  readonly words: number;
  readonly seconds: number;
  /**
   * What the products of training were really in. `training.bfloat16` only asks, and not every
   * processor obliges. Where this is absent, it was not recorded.
   */
  readonly products?: Products;
  readonly curve: readonly CurvePoint[];
  /** The accuracy of the predicted tags that a dependency parser read, by split. */
  readonly tagAccuracy?: Record<string, number>;
  readonly calibration?: Calibration;
  /** The copies of dev and test sentences that were kept out of its training trees and its text. */
  readonly leftOut?: { readonly train?: number; readonly text?: number };
  /** Of a joint run, whose `dev` and `test` pool them. */
  readonly treebanks?: readonly TreebankShare[];
  /** Of a joint run: how many of the parameters are the word representation's. */
  readonly wordParameters?: number;
  readonly dev: Evaluation;
  readonly test?: Evaluation;
  /** Of a model from `train`: the specs of its annotator and segmenter, and the latter's dev F1. */
  readonly companions?: PartSpecs;
  readonly segmentation?: Record<string, number>;
  /** Of a dependency parser with either: UD's measures, from gold tokens and from raw text. */
  readonly fromTokens?: { dev: Evaluation; test?: Evaluation };
  readonly fromText?: { dev: Evaluation; test?: Evaluation };
}

export interface EvaluationRecord<Spec = EvaluationSpec> extends
  Pick<
    RunRecord<Spec>,
    "format" | "hash" | "spec" | "data" | "commit" | "date" | "hardware" | "parameters"
  > {
  readonly dev?: Evaluation;
  readonly test: Evaluation;
  /** Where the gold trees have no NML phrase: the test score with the predicted ones removed. */
  readonly withoutNml?: Evaluation;
  /** Of a test set that has domains: the sentences of each, in their order. */
  readonly domains?: Record<string, number>;
}

const numbers = z.record(z.string(), z.number());
const Scored = z.looseObject({
  rule: z.string(),
  scores: numbers,
  counts: z.record(z.string(), z.array(z.number())),
}).refine(
  ({ scores, counts }) =>
    Object.entries(scores).every(([metric, score]) =>
      Object.hasOwn(METRICS, metric) &&
      Math.abs(METRICS[metric as Metric](totals(counts)) - score) < 1e-6
    ),
  "damaged: the scores do not follow from the counts",
);
const BySplit = z.object({ dev: Scored, test: Scored.optional() });
const Stored = z.looseObject({
  format: z.literal(RECORD_FORMAT),
  hash: z.string(),
  model: z.string().optional(),
  // Kept as written, so that a record opens whatever settings are added later.
  spec: z.custom<unknown>((spec) => typeof spec === "object" && spec !== null),
  data: z.record(z.string(), z.string()),
  encoders: z.array(HubOrigin).optional(),
  commit: z.string().nullable(),
  date: z.string(),
  hardware: Hardware,
  parameters: z.int(),
  steps: z.int(),
  words: z.int(),
  seconds: z.number(),
  products: Products.optional(),
  curve: Curve,
  tagAccuracy: numbers.optional(),
  calibration: Calibration.optional(),
  leftOut: numbers.optional(),
  treebanks: z.array(TreebankShare).optional(),
  wordParameters: z.int().optional(),
  dev: Scored,
  test: Scored.optional(),
  segmentation: numbers.optional(),
  fromTokens: BySplit.optional(),
  fromText: BySplit.optional(),
});

export function readRecord<Spec = RunSpec>(path: string): Promise<RunRecord<Spec>> {
  return readVersioned(path, Stored, RECORD_FORMAT) as Promise<RunRecord<Spec>>;
}

export function readEvaluation(path: string): Promise<EvaluationRecord> {
  const schema = Stored.omit({ steps: true, words: true, seconds: true, curve: true })
    .extend({
      spec: z.looseObject({ members: z.array(z.string()), corpus: z.string() }),
      dev: Scored.optional(),
      test: Scored,
      withoutNml: Scored.optional(),
      domains: numbers.optional(),
    });
  return readVersioned(path, schema, RECORD_FORMAT);
}

/** A field a line: readable in a diff, without a line for each count. */
export async function writeRecord(
  path: string,
  record: RunRecord<unknown> | EvaluationRecord,
): Promise<void> {
  const fields = Object.entries(record).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`);
  await writeAtomically(path, `{\n${fields.join(",\n")}\n}\n`);
}

export function hardware(device: string): Hardware {
  const processor = cpus()[0]?.model ?? Deno.build.arch;
  const cores = availableParallelism();
  const [card] = device === "cuda" ? cards() : [];
  return {
    device,
    processor,
    cores,
    threads: threadCount(),
    memoryGB: Math.round(totalmem() / 2 ** 30),
    ...card && { card: { name: card.name, memoryGB: card.memoryGB } },
  };
}

function currentCommit(): string | null {
  const program = exists(packagePath(".git")) && findProgram("git");
  if (!program) return null;
  const git = (...args: string[]): string =>
    new TextDecoder().decode(
      new Deno.Command(program, { args, cwd: packagePath() }).outputSync().stdout,
    ).trim();
  const commit = git("rev-parse", "--verify", "--quiet", "HEAD");
  return commit
    ? commit + (git("--no-optional-locks", "status", "--porcelain", "lib") ? "+" : "")
    : null;
}

/** When, where and from what code a run starts. */
export function circumstances(device: string): Pick<RunRecord, "commit" | "date" | "hardware"> {
  return { commit: currentCommit(), date: new Date().toISOString(), hardware: hardware(device) };
}
