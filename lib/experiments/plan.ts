/** Which of an experiment's runs have a record, which a call would carry out, and what those need. */
import { catalogueEntry, howToLink, isLinked } from "../corpora/catalogue.ts";
import { fetchCorpus, isAtHand } from "../corpora/fetch.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { parserEntry } from "../models/registry.ts";
import { type EvaluationRun, identifyEvaluation, type Measure } from "../runs/evaluation.ts";
import { identify, type Run } from "../runs/identify.ts";
import { modelHash } from "../runs/parts.ts";
import type { EvaluationRecord, RunRecord } from "../runs/record.ts";
import type { RunSpec } from "../runs/spec.ts";
import {
  cachedRecord,
  findEvaluation,
  findRecord,
  folderOf,
  isTrained,
  storeAt,
} from "../runs/store.ts";
import { sum } from "../support/arrays.ts";
import { exists } from "../support/files.ts";
import { distinct } from "../support/vocabulary.ts";
import { isPublishedGlove } from "../words/glove.ts";
import {
  chosenLabels,
  type DeclaredRun,
  type Experiment,
  type ExperimentOptions,
  labelOf,
  reads,
} from "./experiment.ts";

interface Planned<Run, Record> {
  readonly row: string;
  readonly label: string;
  readonly run: Run;
  record?: Record;
  due: boolean;
}
export type PlannedRun = Planned<Run, RunRecord> & Pick<DeclaredRun, "parts" | "pretraining">;

export interface Plan {
  readonly runs: PlannedRun[];
  readonly evaluations:
    (Planned<EvaluationRun, EvaluationRecord> & { members: PlannedRun[]; measure?: Measure })[];
  /** The labels that were asked for. Others are due only if these need them. */
  readonly chosen: ReadonlySet<string>;
}

export async function planExperiment(
  name: string,
  experiment: Experiment,
  { scale, train = "nothing", only }: ExperimentOptions,
): Promise<Plan> {
  const { runs: declared, evaluations = [] } = experiment;
  const chosen = chosenLabels(name, experiment, only);
  const isDue = (label: string, record?: object): boolean =>
    chosen.has(label) &&
    (train === "all" || (!record && (train === "missing" || scale === "smoke")));
  const byPath = new Map<string, Promise<string>>();
  const runs = await Promise.all(declared.map(async (one) => {
    const { row, label = row, spec, digests, parts, pretraining } = one;
    // Weights that may not exist yet are known by the run that makes them.
    if (pretraining) byPath.set(folderOf(pretraining.hash), Promise.resolve(pretraining.hash));
    const run = await identify(spec, digests, byPath);
    const hash = parts ? modelHash(run, parts) : run.hash;
    const record = await (scale === "smoke" ? cachedRecord : findRecord)(hash);
    return { row, label, run, parts, pretraining, record, due: isDue(label, record) };
  }));
  const scorings = await Promise.all(
    evaluations.map(async ({ row, label = row, measure, ...spec }) => {
      const members = spec.members.map((member) => runs.find(({ label }) => label === member)!);
      const run = await identifyEvaluation({
        ...spec,
        members: members.map(({ run }) => run.hash),
      }, measure);
      const record = await findEvaluation(run.hash, storeAt(scale ?? "compact"));
      // A member may have a record from another machine, and no weights in this cache. Training it
      // again takes its time and replaces that record, so the evaluation must be asked for by name.
      const retrains = members.some(({ record, run }) => record && !isTrained(run.hash));
      const due = isDue(label, record) && !(retrains && train === "missing" && only === undefined);
      for (const member of due ? members : []) {
        member.due ||= !member.record || !isTrained(member.run.hash);
      }
      return { row, label, run, record, due, members, measure };
    }),
  );
  // Another processor trains other weights, and the old scores are not theirs.
  for (const scoring of scorings) {
    const { record, members } = scoring;
    scoring.due ||= !!record && members.length > 0 && members.every(({ due }) => due);
  }
  return { runs, evaluations: scorings, chosen };
}

/** What training sustains on two cores, with everything but the encoder's products as overhead. */
const OPERATIONS_PER_SECOND = 6e10;
/** The same for BERT, whose larger products leave less overhead. */
const BERT_OPERATIONS_PER_SECOND = 1.5e11;
const WORDS_PER_SENTENCE = 20;
/** A guess at how long a schedule that waits for a plateau lasts. */
const PLATEAU_EPOCHS = 100;

/** Guessed from the name, since a model's sizes are known only once it is fetched. */
function bertWeights({ kind, hub, file, tunedLayers }: RunSpec["words"][number]): number {
  if (kind !== "bert") return 0;
  const name = `${hub ?? file}`;
  const layers = /MiniLM-L(\d+)/i.exec(name)?.[1];
  const [depth, each] = layers
    ? [Number(layers), 1.8e6]
    : /large/.test(name)
    ? [24, 12.6e6]
    : [12, 7.1e6];
  return each * Number(tunedLayers ?? depth);
}

/** A rough cost for a run that has never been made, from its sizes alone. */
function estimateSeconds(spec: RunSpec): number {
  const { schedule, batchSentences } = spec.training;
  const all = typeof spec.corpus === "string"
    ? sum(corporaIn(spec.corpus).map((id) => catalogueEntry(id).sentences.train))
    : 1e4;
  const epoch = Math.min(all, spec.trainSentences ?? all);
  const sentences = schedule.kind === "plateau" ? PLATEAU_EPOCHS * epoch : Math.max(
    schedule.length * (schedule.unit === "epochs" ? epoch : batchSentences),
    (schedule.leastSteps ?? 0) * batchSentences,
  );
  // A weight costs two operations forward and four backward, for each word.
  const secondsPerWord = 6 *
    (parserEntry(spec).weightsPerWord(spec.parser) / OPERATIONS_PER_SECOND +
      sum(spec.words.map(bertWeights)) / BERT_OPERATIONS_PER_SECOND);
  return secondsPerWord * sentences * WORDS_PER_SENTENCE;
}

function describeDuration(seconds: number): string {
  if (seconds < 60) return "under a minute";
  return seconds < 7200
    ? `about ${Math.round(seconds / 60)} min`
    : `about ${Math.round(seconds / 3600)} h`;
}

export function describeCost({ run, record, pretraining }: PlannedRun): string {
  const machine = record?.hardware.device === "cuda"
    ? "a GPU"
    : `${record?.hardware.threads} thread(s)`;
  const own = record
    ? `${describeDuration(record.seconds)} on ${machine}, as recorded`
    : `${describeDuration(estimateSeconds(run.spec))} on two cores, estimated`;
  return pretraining && !isTrained(pretraining.hash) ? `${own}, after pre-training` : own;
}

/** How many missing runs are named. */
const LISTED = 20;

function describeScoring({ label, members }: Plan["evaluations"][number]): string {
  const absent = members.filter(({ run }) => !isTrained(run.hash));
  if (absent.length === 0) return "an evaluation";
  const seconds = sum(
    absent.map(({ run, record }) => record?.seconds ?? estimateSeconds(run.spec)),
  );
  return `an evaluation, for which --only ${label} first trains ${absent.length} run(s) ` +
    `(${describeDuration(seconds)}) and replaces any records of them`;
}

/** A line for each of these labels, with its cost. */
export function describeMissing({ runs, evaluations }: Plan, labels: readonly string[]): string {
  const lines = labels.slice(0, LISTED).map((label) => {
    const run = runs.find((item) => item.label === label && !item.record);
    const scoring = evaluations.find((item) => item.label === label)!;
    return `  ${label}: ${run ? describeCost(run) : describeScoring(scoring)}`;
  });
  if (labels.length > LISTED) lines.push(`  and ${labels.length - LISTED} more`);
  return lines.join("\n");
}

function inputsOf({ runs, evaluations }: Plan): Record<"corpora" | "files", string[]> {
  const due = runs.filter(({ due }) => due);
  const specs = due.map(({ run }) => run.spec);
  // A model that is still to be pre-trained needs its text, and not its folder.
  const pending = due.flatMap(({ pretraining }) => pretraining ?? [])
    .filter(({ hash }) => !isTrained(hash));
  const texts = new Map(pending.map(({ hash, spec }) => [folderOf(hash), spec.text]));
  const words = specs.flatMap((spec) => spec.words);
  const names = (
    values: unknown[],
  ): string[] => [...new Set(values.filter((value) => typeof value === "string"))];
  const corpora = [...specs, ...evaluations.filter(({ due }) => due).map(({ run }) => run.spec)];
  return {
    corpora: names(names(corpora.map(({ corpus }) => corpus)).flatMap(corporaIn)),
    files: names(names(words.map(({ file }) => file)).flatMap((file) => texts.get(file) ?? file)),
  };
}

/** They are fetched beforehand, since a cluster's nodes may be offline. */
export async function fetchInputs(plan: Plan): Promise<void> {
  const { corpora } = inputsOf(plan);
  const { fetchWords } = await import("../words/build.ts");
  for (const id of corpora) await fetchCorpus(catalogueEntry(id));
  await fetchWords(plan.runs.flatMap(({ due, run }) => due ? run.spec.words : []));
}

/** A line for each thing that the due runs lack. */
export function missingInputs({ licensed = [] }: Experiment, plan: Plan): string[] {
  const { corpora, files } = inputsOf(plan);
  const absent = corpora.filter((id) => !isAtHand(catalogueEntry(id)));
  return [
    ...licensed.filter((id) => !isLinked(id)).map((id) => `Not used: ${howToLink(id)}`),
    ...files.filter((file) => !isPublishedGlove(file) && !exists(file)).map((file) =>
      `Missing: ${file}`
    ),
    ...absent.length > 0 ? [`To be downloaded: ${absent.join(", ")}`] : [],
  ];
}

/** A line for each stand-in that the runs of these labels read. */
export function describeStandIns(
  { runs, standIns = [] }: Experiment,
  labels: readonly string[],
): string[] {
  return standIns.flatMap((standIn) => {
    const { name, about, real } = standIn;
    const readers = runs.filter((run) => labels.includes(labelOf(run)) && reads(run, standIn));
    if (readers.length === 0) return [];
    const rows = distinct(readers.map(({ row }) => row)).join(", ");
    return `Stand-in, in ${rows}: ${about}. For the real one, add --real ${name}=${real}`;
  });
}
