/** Us beside a peer: the same sentences, batches and threads, in turn. */
import { join } from "node:path";
import { formatConllu, formatTree, formsOf, loadCorpus, wordsOf } from "../lib/mod.ts";
import { hashOf } from "../lib/runs/hash.ts";
import { hardware } from "../lib/runs/record.ts";
import { specify } from "../lib/runs/specify.ts";
import { median, sum } from "../lib/support/arrays.ts";
import { notify, ParselabError } from "../lib/support/errors.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { cachePath } from "../lib/support/paths.ts";
import { Random } from "../lib/support/random.ts";
import { epochBatches } from "../lib/train/batches.ts";
import { device, inTurns, type Job, measure, runWorker, show, type Work } from "./job.ts";
import type { Profile } from "./profile.ts";

const BUDGETS = [125, 250, 500, 1000, 2000];

/** `batches` are timed, and `parsed` dev sentences. `settings` are the peer's, to choose among. */
export const ROWS = {
  "span-small": {
    spec: specify("constituency", { corpus: "en-masc" }),
    peer: "benepar",
    batches: 30,
    parsed: 544,
    settings: { train: BUDGETS.slice(1, 4), parse: BUDGETS },
  },
  "span-paper": {
    spec: specify("constituency", { corpus: "en-masc", scale: "paper" }),
    peer: "benepar",
    batches: 8,
    parsed: 200,
    settings: { train: BUDGETS.slice(1, 4), parse: BUDGETS.slice(1) },
  },
  "span-bert": {
    spec: specify("constituency", {
      corpus: "en-masc",
      scale: "paper",
      words: "bert:google-bert/bert-base-cased",
    }),
    peer: "benepar",
    batches: 4,
    parsed: 120,
    settings: { train: [500, 2000], parse: [500, 2000] },
  },
  "dependency": {
    spec: specify("dependency", { corpus: "ud-en-ewt" }),
    peer: "supar",
    batches: 40,
    parsed: 2001,
    settings: { train: [0], parse: [500, 1000, 2000, 5000] },
  },
};
export type RowName = keyof typeof ROWS;

/**
 * A card is quick, so it gets more work, and more before the timing, while both sides load their
 * kernels. Its batches are the spec's: for `span-paper`, 250 sentences that are not sorted.
 */
const ON_GPU = {
  warmUp: 16,
  sentences: 4000,
  settings: { train: [2000, 32_000], parse: [8000, 32_000] },
};

export async function jobOf(name: RowName): Promise<Job> {
  const { spec, parsed } = ROWS[name];
  const onGpu = device === "cuda";
  const sorted = { batchSentences: 32, sortedBatches: 50 };
  const batching = onGpu && spec.training.batchSentences > 32 ? spec.training : sorted;
  const batches = onGpu ? ON_GPU.sentences / batching.batchSentences : ROWS[name].batches;
  const warmUp = onGpu ? ON_GPU.warmUp : Math.ceil(batches / 8);
  const folder = cachePath("bench", hashOf(hardware(device)));
  const { train, dev } = spec.task === "constituency"
    ? await loadCorpus(spec.task, spec.corpus).then(({ train, dev }) => ({
      train: train.map((tree) => ({ words: wordsOf(tree), text: `${formatTree(tree)}\n` })),
      dev: dev.map(wordsOf),
    }))
    : await loadCorpus(spec.task, spec.corpus).then(({ train, dev }) => ({
      // SuPar reads no ranges or empty nodes.
      train: train.map(({ words }) => ({
        comments: [],
        words,
        multiwordTokens: [],
        emptyNodes: [],
      }))
        .map((tree) => ({ words: formsOf(tree), text: formatConllu(tree) })),
      dev: dev.map(formsOf),
    }));
  const file = join(folder, spec.task === "constituency" ? "train.mrg" : "train.conllx");
  await writeAtomically(file, train.map(({ text }) => text).join(""));
  // Sorted by length, so that the peer too is spared most padding.
  const numbered = train.map(({ words }, index) => ({ words, index }));
  const random = new Random("bench");
  const epoch = epochBatches(numbered, batching, random);
  while (epoch.length < warmUp + batches) epoch.push(...epochBatches(numbered, batching, random));
  epoch.length = warmUp + batches;
  const some = parsed < dev.length ? new Random("bench").shuffled(dev).slice(0, parsed) : dev;
  return {
    spec,
    folder,
    train: file,
    warmUp,
    batches: epoch.map(({ examples }) => examples.map(({ index }) => index)),
    trainWords: sum(epoch.slice(warmUp).flatMap((b) => b.examples.map((s) => s.words.length))),
    sentences: onGpu ? train.map(({ words }) => words) : some,
    firstSentences: onGpu ? dev : some.slice(0, 32),
  };
}

/** Words a second for each work, and peak memory over both. */
type Side = Record<Work | "megabytes", number>;

export interface RowResult {
  readonly ours: Side;
  readonly peer: Side;
  readonly rounds: Record<"ours" | "peer", Side[]>;
  /** The peer's quickest batch settings. */
  readonly settings: Record<Work, number[]>;
  readonly words: Record<Work, number>;
  /** These two are of a CPU's arithmetic. What a card waits for is in `dispatch.ts`. */
  readonly profiles?: Record<Work, Profile>;
  /** The median of `productRate`, which is taken in each round, since a shared machine's varies. */
  readonly rate?: number;
}

export async function compareRow(name: RowName, job: Job, count: number): Promise<RowResult> {
  const { peer, settings: onCpu } = ROWS[name];
  // SuPar's batches for training are the job's own.
  const onGpu = peer === "supar" ? { ...ON_GPU.settings, train: onCpu.train } : ON_GPU.settings;
  const offered = device === "cuda" ? onGpu : onCpu;
  const scripts = { ours: "ours.ts", peer: `peers/run_${peer}.py` };
  const words = { train: job.trainWords, parse: job.sentences.flat().length };
  type Times = Record<Work, number[]>;

  notify(`${name}: finding ${peer}'s best batch settings`);
  const { result: tried } = await runWorker<Times>(scripts.peer, { ...job, settings: offered });
  const best = (
    work: Work,
  ): number[] => [offered[work][tried[work].indexOf(Math.min(...tried[work]))]];
  const settings = { train: best("train"), parse: best("parse") };

  const rounds: RowResult["rounds"] = { ours: [], peer: [] };
  const rates: number[] = [];
  for (let round = 1; round <= count; round++) {
    notify(`${name}: round ${round} of ${count}`);
    if (device === "cpu") rates.push(await (await import("./product_rate.ts")).productRate());
    for (const side of ["ours", "peer"] as const) {
      const { result, megabytes } = await runWorker<Times>(scripts[side], { ...job, settings });
      const [train, parse] = (["train", "parse"] as const).map((w) => words[w] / result[w][0]);
      rounds[side].push({ train, parse, megabytes });
    }
  }
  const medians = (all: Side[]): Side => ({
    train: median(all.map(({ train }) => train)),
    parse: median(all.map(({ parse }) => parse)),
    megabytes: median(all.map(({ megabytes }) => megabytes)),
  });
  const result = {
    ours: medians(rounds.ours),
    peer: medians(rounds.peer),
    rounds,
    settings,
    words,
  };
  if (device === "cuda") return result;
  const profiled = await runWorker<RowResult["profiles"]>(scripts.ours, { ...job, profile: true });
  return { ...result, profiles: profiled.result, rate: median(rates) };
}

/** Our side of each row beside that of another checkout, in words a second of training. */
export async function benchEarlier(checkout: string | undefined, rounds: number): Promise<object> {
  if (!checkout) throw new ParselabError("the part `earlier` needs --earlier FOLDER");
  const { lines: [earlier] } = await measure(["git", "-C", checkout, "rev-parse", "HEAD"]);
  const rows = [];
  for (const row of Object.keys(ROWS) as RowName[]) {
    const whole = await jobOf(row);
    const job = { ...whole, sentences: whole.firstSentences };
    const scripts = [join(checkout, "bench", "ours.ts"), "ours.ts"];
    const [before, now] = await inTurns(scripts, rounds, async (script) => {
      return job.trainWords / (await runWorker<{ train: number[] }>(script, job)).result.train[0];
    });
    rows.push({ row, before, now, ratio: now / before });
  }
  await show(`Training, beside ${earlier.slice(0, 7)}`, rows);
  return { earlier, rows };
}
