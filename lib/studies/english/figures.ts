/** The tables and figures of `08_beyond_the_papers`. */
import type { Task } from "../../corpora/catalogue.ts";
import { BLUE, type Drawing, GREY } from "../../display/drawing.ts";
import { errorBars, listAxis } from "../../display/effects.ts";
import { type Figure, figure } from "../../display/figure.ts";
import { drawLayers } from "../../display/layers.ts";
import { type Table, table } from "../../display/table.ts";
import { central, scoreDraws } from "../../evaluate/bootstrap.ts";
import { type Counts, METRICS, scoresOf, sliceCounts, totals } from "../../evaluate/counts.ts";
import { estimate, intervalOf } from "../../evaluate/estimate.ts";
import type { Results } from "../../experiments/experiment.ts";
import type { OfShipped } from "../../runs/evaluation.ts";
import type { EvaluationRecord, RunRecord } from "../../runs/record.ts";
import { boundsOf, mean } from "../../support/arrays.ts";
import { packagePath } from "../../support/paths.ts";
import { readVersioned, z } from "../../support/schema.ts";
import { nameOf } from "../figures.ts";
import { recordedResults } from "../registry.ts";
import { STEPS } from "./study.ts";

export interface DomainScore {
  readonly system: string;
  /** A domain, or "mean" for their plain mean. */
  readonly domain: string;
  /** With predicted NML phrases removed, if the gold trees have none. */
  readonly f1: number;
  /** Its 95% interval, over the choice of sentences. */
  readonly low: number;
  readonly high: number;
  /** F1 of the trees as they were predicted. */
  readonly plain: number;
}

const DRAWS = 2000;

function scoresIn(
  { spec, test, withoutNml = test, domains = {} }: EvaluationRecord,
): DomainScore[] {
  const names = Object.keys(domains);
  const parts = boundsOf(Object.values(domains)).map(([from, to], k) => {
    const counts = sliceCounts(withoutNml.counts, from, to);
    return {
      domain: names[k],
      f1: scoresOf(counts, "f1").f1,
      plain: scoresOf(sliceCounts(test.counts, from, to), "f1").f1,
      // A seed for each domain, so that their draws are independent.
      drawn: scoreDraws([counts], "f1", { draws: DRAWS, seed: k + 1 })[0],
    };
  });
  const overall = {
    domain: "mean",
    f1: mean(parts.map(({ f1 }) => f1)),
    plain: mean(parts.map(({ plain }) => plain)),
    drawn: parts[0].drawn.map((_, draw) => mean(parts.map(({ drawn }) => drawn[draw]))),
  };
  return [...parts, overall].map(({ domain, f1, plain, drawn }) => {
    const [low, high] = central(drawn);
    return {
      system: "peer" in spec ? spec.peer : (spec as OfShipped).shipped,
      domain,
      f1,
      low,
      high,
      plain,
    };
  });
}

/** A line for each domain of each system that a study scored on a corpus such as `en-mctb`. */
export function byDomain({ evaluations }: Results): DomainScore[] {
  return evaluations.flatMap(({ record }) => record.domains ? scoresIn(record) : []);
}

const Speeds = z.object({
  hardware: z.object({ processor: z.string(), threads: z.number() }),
  models: z.record(z.string(), z.object({ wordsPerSecond: z.number() })),
});

export function model(): Promise<Drawing> {
  return drawLayers([
    [["gold trees", "made by people"], ["unlabelled text", "as much as one likes"]],
    [["teacher: RoBERTa with adapters", "learns from the gold trees, and then parses the text"]],
    [["student: six layers of E5", "learns from the gold trees and from the teacher's"]],
  ]);
}

export async function accuracyAgainstSpeed(results: Results): Promise<Figure> {
  const path = packagePath("results", "benchmarks", "command.json");
  const { hardware, models } = await readVersioned(path, Speeds, 1);
  const means = byDomain(results).filter(({ domain }) => domain === "mean");
  const ours = means.filter(({ system }) => system in models);
  const speeds = ours.map(({ system }) => models[system].wordsPerSecond);
  const ends = [Math.min(...speeds) / 2.5, Math.max(...speeds) * 2.5];
  const peers = means.filter((line) => !ours.includes(line)).map(({ system, f1 }, i) => ({
    name: nameOf(system),
    mode: "lines",
    line: { color: GREY, dash: i === 0 ? "dot" : "dash" },
    x: ends,
    y: [f1, f1],
  }));
  const machine = `${hardware.threads} threads of an ${hardware.processor}`;
  return await figure({
    data: [...peers, {
      name: "parselab",
      mode: "markers+text",
      marker: { color: BLUE, size: 10 },
      text: ours.map(({ system }) => system),
      textposition: "bottom center",
      x: speeds,
      y: ours.map(({ f1 }) => f1),
      error_y: errorBars(ours.map(({ f1, low, high }) => ({ at: f1, low, high }))),
    }],
    layout: {
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: {
        title: { text: `words a second, on ${machine}` },
        type: "log",
        tickvals: [300, 1000, 3000, 10_000, 30_000],
      },
      yaxis: { title: { text: "mean F1 on MCTB" } },
    },
  }, "Accuracy against speed");
}

export function domainPlot(results: Results): Promise<Figure> {
  const lines = byDomain(results);
  const domains = [...new Set(lines.map(({ domain }) => domain))];
  const systems = Map.groupBy(lines, ({ system }) => system);
  const data = Array.from(systems, ([system, scores], k) => ({
    name: nameOf(system),
    mode: "markers",
    x: scores.map(({ f1 }) => f1),
    y: scores.map((_, place) => place + 0.14 * (k - (systems.size - 1) / 2)),
    error_x: errorBars(scores.map(({ f1, low, high }) => ({ at: f1, low, high }))),
  }));
  return figure({
    data,
    layout: {
      height: 440,
      margin: { l: 80, r: 20, t: 20, b: 50 },
      xaxis: { title: { text: "F1, with 95% interval" } },
      yaxis: listAxis(domains),
    },
  }, "F1 in each domain of MCTB");
}

export function domainTable(results: Results): Promise<Table> {
  const systems = Map.groupBy(byDomain(results), ({ system }) => system);
  const lines = Array.from(systems, ([system, scores]) => ({
    system: nameOf(system),
    ...Object.fromEntries(scores.map(({ domain, f1 }) => [domain, f1])),
    "mean, NML kept": scores.at(-1)!.plain,
  }));
  return table(lines, "F1 on MCTB, with predicted NML phrases removed");
}

function scoringsOf({ evaluations }: Results): [string, EvaluationRecord<OfShipped>[]][] {
  const records = evaluations.map(({ record }) => record)
    .filter((record): record is EvaluationRecord<OfShipped> => "shipped" in record.spec);
  return [...Map.groupBy(records, ({ spec }) => spec.shipped)];
}

export function dependencies(results: Results): Promise<Table> {
  const parsers = scoringsOf(results).filter(([name]) => name.startsWith("en-dependency"));
  const lines = parsers.map(([parser, records]) => {
    const scores = (corpus: string, text?: string): Record<string, number> | undefined =>
      records.find(({ spec }) => spec.corpus === corpus && spec.text === text)?.test.scores;
    const { las, upos, ufeats, lemmas } = scores("ud-en-ewt") ?? {};
    const annotates = !parser.endsWith("-tiny");
    return {
      parser,
      "EWT LAS": las,
      UPOS: upos,
      features: annotates ? ufeats : undefined,
      lemmas: annotates ? lemmas : undefined,
      "LAS from raw text": scores("ud-en-ewt", "raw")?.las,
      "GUM LAS": scores("ud-en-gum")?.las,
    };
  });
  return table(lines, "Test scores by UD's rule, from gold tokens except where it says raw text");
}

export function rewritten(results: Results): Promise<Table> {
  const lines = scoringsOf(results).map(([parser, records]) => {
    const cells = records.filter(({ spec }) => spec.sample).map(({ spec, test: { scores } }) => [
      spec.text!.replace("-", " "),
      scores.f1 ?? scores.las,
    ]);
    return { parser, ...Object.fromEntries(cells) };
  });
  return table(lines, "F1 or LAS on one sample of test sentences, written in several ways");
}

const DEV_SETS = {
  constituency: { metric: "f1", title: "F1 on MASC 1's dev set" },
  dependency: { metric: "las", title: "LAS on EWT's dev set" },
} as const;

/** The dev counts of the sentences that all share: a pooled dev set starts with its first corpus's. */
function sharedDev(records: readonly RunRecord[]): Counts[] {
  const sizes = records.map(({ dev }) => Object.values(dev.counts)[0].length);
  return records.map(({ dev }) => sliceCounts(dev.counts, 0, Math.min(...sizes)));
}

export async function steps(task: Task): Promise<Table> {
  const { metric, title } = DEV_SETS[task];
  const { rows } = await recordedResults("english_steps");
  const recordOf = (name: string): RunRecord | undefined =>
    rows.find(({ row }) => row === `${task}-${name}`)?.record;
  const taken = Object.entries(STEPS).filter(([, { better }]) => recordOf(better));
  const lines = taken.map(([step, { better, worse }]) => {
    const counts = sharedDev([recordOf(worse)!, recordOf(better)!]);
    const gain = estimate([
      { row: worse, weight: -1, seeds: [counts[0]] },
      { row: better, weight: 1, seeds: [counts[1]] },
    ], metric);
    const [before, after] = counts.map((own) => METRICS[metric](totals(own)));
    const [low, high] = intervalOf(gain);
    return { step, before, after, gain: gain.value, low, high };
  });
  return table(lines, `${title}, with 95% intervals over its sentences`);
}

type Rung = readonly [what: string, study: string, row: string];

const LADDERS: Record<Task, Rung[]> = {
  constituency: [
    ["characters, on MASC 1", "baselines", "en-masc"],
    ["MiniLM in their place", "pretraining_comparison", "minilm-6"],
    ["half of E5, MASC 2 and 3, and a teacher", "english", "en-constituency"],
    ["the teacher itself", "english", "en-constituency-large"],
  ],
  dependency: [
    ["words, characters and tags", "baselines", "en-ewt"],
    ["MiniLM in their place", "baselines", "en-ewt-minilm"],
    ["half of E5, biaffine, and a teacher", "english", "en-dependency"],
    ["the teacher itself", "english", "en-dependency-large"],
  ],
};

export async function ladder(task: Task): Promise<Table> {
  const { metric, title } = DEV_SETS[task];
  const records: RunRecord[] = [];
  for (const [, study, row] of LADDERS[task]) {
    records.push((await recordedResults(study)).rows.find((run) => run.row === row)!.record);
  }
  const lines = sharedDev(records).map((counts, k) => ({
    parser: LADDERS[task][k][0],
    dev: METRICS[metric](totals(counts)),
    "minutes of training": Math.round(records[k].seconds / 60),
  }));
  return table(lines, title);
}
