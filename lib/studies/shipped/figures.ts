/** The tables and figures of `08_beyond_the_papers`. */
import { figure, kit, type Results, runExperiment, type RunRecord, table } from "../../mod.ts";
import { nameOf } from "../figures.ts";
import { RECIPES } from "./recipes.ts";
import { STEPS } from "./study.ts";

type Task = "constituency" | "dependency";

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
  { spec, test, withoutNml = test, domains = {} }: kit.EvaluationRecord,
): DomainScore[] {
  const names = Object.keys(domains);
  const parts = kit.boundsOf(Object.values(domains)).map(([from, to], k) => {
    const counts = kit.sliceCounts(withoutNml.counts, from, to);
    return {
      domain: names[k],
      f1: kit.scoresOf(counts, "f1").f1,
      plain: kit.scoresOf(kit.sliceCounts(test.counts, from, to), "f1").f1,
      // A seed for each domain, so that their draws are independent.
      drawn: kit.scoreDraws([counts], "f1", { draws: DRAWS, seed: k + 1 })[0],
    };
  });
  const overall = {
    domain: "mean",
    f1: kit.mean(parts.map(({ f1 }) => f1)),
    plain: kit.mean(parts.map(({ plain }) => plain)),
    drawn: parts[0].drawn.map((_, draw) => kit.mean(parts.map(({ drawn }) => drawn[draw]))),
  };
  return [...parts, overall].map(({ domain, f1, plain, drawn }) => {
    const [low, high] = kit.central(drawn);
    return {
      system: "peer" in spec ? spec.peer : (spec as kit.OfShipped).shipped,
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

interface Speeds {
  readonly hardware: { readonly processor: string; readonly threads: number };
  readonly models: Record<string, { readonly wordsPerSecond: number }>;
}

const recorded = (study: string): Promise<Results> => runExperiment(study, { scale: "compact" });

export function model(): Promise<kit.Drawing> {
  return kit.drawLayers([
    [["gold trees", "made by people"], ["unlabelled text", "as much as one likes"]],
    [["teacher: RoBERTa with adapters", "learns from the gold trees, and then parses the text"]],
    [["student: six layers of E5", "learns from the gold trees and from the teacher's"]],
  ]);
}

export async function accuracyAgainstSpeed(results: Results): Promise<kit.Figure> {
  const path = kit.packagePath("results", "benchmarks", "zen5", "waits.json");
  const { hardware, models } = JSON.parse(await Deno.readTextFile(path)) as Speeds;
  const means = byDomain(results).filter(({ domain }) => domain === "mean");
  const ours = means.filter(({ system }) => system in models);
  const speeds = ours.map(({ system }) => models[system].wordsPerSecond);
  const ends = [Math.min(...speeds) / 2.5, Math.max(...speeds) * 2.5];
  const peers = means.filter((line) => !ours.includes(line)).map(({ system, f1 }, i) => ({
    name: nameOf(system),
    mode: "lines",
    line: { color: kit.GREY, dash: i === 0 ? "dot" : "dash" },
    x: ends,
    y: [f1, f1],
  }));
  const machine = `${hardware.threads} threads of an ${hardware.processor}`;
  return await figure({
    data: [...peers, {
      name: "parselab",
      mode: "markers+text",
      marker: { color: kit.BLUE, size: 10 },
      text: ours.map(({ system }) => system.split("-")[2] ?? "default"),
      textposition: "bottom center",
      x: speeds,
      y: ours.map(({ f1 }) => f1),
      error_y: kit.errorBars(ours.map(({ f1, low, high }) => ({ at: f1, low, high }))),
    }],
    layout: {
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: {
        title: { text: `words a second, on ${machine}` },
        type: "log",
        tickvals: [300, 1000, 3000, 10_000, 30_000, 100_000],
      },
      yaxis: { title: { text: "mean F1 on MCTB" } },
    },
  }, "Accuracy against speed");
}

export function domainPlot(results: Results): Promise<kit.Figure> {
  const lines = byDomain(results);
  const domains = [...new Set(lines.map(({ domain }) => domain))];
  const systems = Map.groupBy(lines, ({ system }) => system);
  const data = Array.from(systems, ([system, scores], k) => ({
    name: nameOf(system),
    mode: "markers",
    x: scores.map(({ f1 }) => f1),
    y: scores.map((_, place) => place + 0.14 * (k - (systems.size - 1) / 2)),
    error_x: kit.errorBars(scores.map(({ f1, low, high }) => ({ at: f1, low, high }))),
  }));
  return figure({
    data,
    layout: {
      height: 440,
      margin: { l: 80, r: 20, t: 20, b: 50 },
      xaxis: { title: { text: "F1, with 95% interval" } },
      yaxis: kit.listAxis(domains),
    },
  }, "F1 in each domain of MCTB");
}

export function domainTable(results: Results): Promise<kit.Table> {
  const systems = Map.groupBy(byDomain(results), ({ system }) => system);
  const lines = Array.from(systems, ([system, scores]) => ({
    system: nameOf(system),
    ...Object.fromEntries(scores.map(({ domain, f1 }) => [domain, f1])),
    "mean, NML kept": scores.at(-1)!.plain,
  }));
  return table(lines, "F1 on MCTB, with predicted NML phrases removed");
}

function scoringsOf({ evaluations }: Results): [string, kit.EvaluationRecord<kit.OfShipped>[]][] {
  const records = evaluations.map(({ record }) => record)
    .filter((record): record is kit.EvaluationRecord<kit.OfShipped> => "shipped" in record.spec);
  return [...Map.groupBy(records, ({ spec }) => spec.shipped)];
}

/** The test scores of a model on a corpus, from gold tokens or from raw text. */
function scoresOn(
  records: readonly kit.EvaluationRecord<kit.OfShipped>[],
  corpus: string,
  text?: "raw",
): Record<string, number> {
  return records.find(({ spec }) => spec.corpus === corpus && spec.text === text)?.test.scores ??
    {};
}

export function dependencies(results: Results): Promise<kit.Table> {
  const parsers = scoringsOf(results).filter(([name]) => name.startsWith("en-dependency"));
  const lines = parsers.map(([parser, records]) => {
    const { las, upos, ufeats, lemmas } = scoresOn(records, "ud-en-ewt");
    return {
      parser,
      "EWT LAS": las,
      UPOS: upos,
      features: ufeats,
      lemmas,
      "LAS from raw text": scoresOn(records, "ud-en-ewt", "raw").las,
      "GUM LAS": scoresOn(records, "ud-en-gum").las,
    };
  });
  return table(lines, "Test scores by UD's rule, from gold tokens except where it says raw text");
}

export async function doubts(): Promise<kit.Table> {
  const names = [...RECIPES.keys()].filter((name) => name.startsWith("en-")).sort();
  const lines = await Array.fromAsync(names, async (parser) => {
    const { calibration } = await kit.readCard(kit.shippedFolder(parser));
    const { share, confidence, length } = calibration!.dev.wrongTrees!;
    return {
      parser,
      "trees with a fault (%)": 100 * share,
      "by confidence": confidence,
      "by length": length,
    };
  });
  return table(lines, "How well the wrong trees of the dev set are found (AUROC)");
}

/** Published LAS of UDPipe 2 on UD 2.17, from gold tokens and from raw text, by language. */
const UDPIPE: Record<string, readonly [tokens: number, text: number]> = {
  en: [92.4, 89.9],
  pt: [90.9, 89.8],
  th: [71.0, 50.9],
  ko: [85.2, 84.6],
  ru: [86.9, 85.6],
  uk: [91.9, 91.9],
  vi: [65.5, 49.6],
  it: [85.5, 84.8],
  id: [82.8, 81.7],
  el: [90.8, 90.4],
  es: [91.0, 90.3],
  fr: [93.1, 91.2],
  de: [86.2, 84.4],
  zh: [83.6, 69.5],
  ja: [94.0, 87.3],
  fa: [92.1, 91.5],
  tr: [74.0, 67.3],
  nl: [93.4, 92.2],
  ro: [89.5, 88.8],
  cs: [95.0, 95.0],
  sv: [91.0, 90.5],
  fi: [89.5, 88.1],
  hr: [90.0, 89.5],
  he: [91.2, 74.0],
  da: [87.9, 86.6],
  no: [93.5, 92.8],
};

/** Its published F1 for words in raw text, where spaces do not settle them. */
const UDPIPE_WORDS = { he: 88.56, ja: 96.17, th: 87.14, tr: 96.57, vi: 86.06, zh: 90.13 };

export async function manyLanguages(): Promise<kit.Table> {
  const [[, records]] = scoringsOf(await recorded("many_languages"));
  const lines = kit.corporaIn(kit.MANY.dependency).map((id) => {
    const { code, language } = kit.corpusFacts(id)!;
    const raw = scoresOn(records, id, "raw");
    return {
      language,
      LAS: scoresOn(records, id).las,
      "UDPipe 2": UDPIPE[code][0],
      "LAS, raw": raw.las,
      "UDPipe 2, raw": UDPIPE[code][1],
      words: raw.words,
      sentences: raw.sentences,
    };
  }).sort((a, b) => a.language < b.language ? -1 : 1);
  const means = Object.keys(lines[0]).slice(1)
    .map((column) => [column, kit.mean(lines.map((line) => Object(line)[column]))]);
  return table(
    [...lines, { language: "mean", ...Object.fromEntries(means) }],
    "Test scores of multi-dependency, beside UDPipe 2's published LAS",
  );
}

export async function hardWords(): Promise<kit.Table> {
  const [[, records]] = scoringsOf(await recorded("many_languages"));
  const lines = kit.corporaIn(kit.MANY.dependency).flatMap((id) => {
    const { code, language } = kit.corpusFacts(id)!;
    const published: number | undefined = Object(UDPIPE_WORDS)[code];
    return published
      ? { language, ours: scoresOn(records, id, "raw").words, "UDPipe 2": published }
      : [];
  });
  return table(lines, "F1 for words in raw text, beside UDPipe 2's published figure");
}

export function rewritten(results: Results): Promise<kit.Table> {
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
function sharedDev(records: readonly RunRecord[]): kit.Counts[] {
  const sizes = records.map(({ dev }) => Object.values(dev.counts)[0].length);
  return records.map(({ dev }) => kit.sliceCounts(dev.counts, 0, Math.min(...sizes)));
}

export async function steps(task: Task): Promise<kit.Table> {
  const { metric, title } = DEV_SETS[task];
  const { rows } = await recorded("english_steps");
  const recordOf = (name: string): RunRecord | undefined =>
    rows.find(({ row }) => row === `${task}-${name}`)?.record;
  const taken = Object.entries(STEPS).filter(([, { better }]) => recordOf(better));
  const lines = taken.map(([step, { better, worse }]) => {
    const counts = sharedDev([recordOf(worse)!, recordOf(better)!]);
    const gain = kit.estimate([
      { row: worse, weight: -1, seeds: [counts[0]] },
      { row: better, weight: 1, seeds: [counts[1]] },
    ], metric);
    const [before, after] = counts.map((own) => kit.scoresOf(own, metric)[metric]);
    const [low, high] = kit.intervalOf(gain);
    return { step, before, after, gain: gain.value, low, high };
  });
  return table(lines, `${title}, with 95% intervals over its sentences`);
}

const rowOf = async (study: string, row: string): Promise<RunRecord> =>
  (await recorded(study)).rows.find((run) => run.row === row)!.record;

async function runOf(model: string): Promise<RunRecord> {
  const { training } = await kit.readCard(kit.studiedFolder(model));
  return (await kit.findRecord(training.run))!;
}

const LADDERS: Record<Task, Record<string, () => Promise<RunRecord>>> = {
  constituency: {
    "characters, on MASC 1": () => rowOf("baselines", "en-masc"),
    "MiniLM in their place": () => rowOf("pretraining_comparison", "minilm-6"),
    "half of E5, MASC 2 and 3, and a teacher": () => runOf("en-constituency"),
    "that teacher, over RoBERTa-base": () => runOf("en-constituency-large"),
  },
  dependency: {
    "words, characters and tags": () => rowOf("baselines", "en-ewt"),
    "MiniLM in their place": () => rowOf("baselines", "en-ewt-minilm"),
    "half of E5, biaffine, and a teacher": () => runOf("en-dependency"),
    "that teacher, over RoBERTa-base": () => runOf("en-dependency-large"),
  },
};

export async function ladder(task: Task): Promise<kit.Table> {
  const { metric, title } = DEV_SETS[task];
  const rungs = Object.entries(LADDERS[task]);
  const records = await Array.fromAsync(rungs, ([, find]) => find());
  const lines = sharedDev(records).map((counts, k) => ({
    parser: rungs[k][0],
    dev: kit.scoresOf(counts, metric)[metric],
    "minutes of training": Math.round(records[k].seconds / 60),
  }));
  return table(lines, title);
}
