/**
 * Why does the word-ordering model's attention miss the arcs? We plant them in it, and train on.
 * If they fade, the objective does not want them. If they stay and the loss is lower than a
 * control's, it does, and the optimiser failed to find them.
 */
import { BLUE, GREY } from "../../display/drawing.ts";
import { type Figure, figure } from "../../display/figure.ts";
import type { Metric } from "../../evaluate/counts.ts";
import { estimate } from "../../evaluate/estimate.ts";
import {
  budgetOf,
  type Evidence,
  type VerdictLine,
  verdictLines,
} from "../../experiments/claims.ts";
import type { Experiment, Results } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import type { EvaluationBase, Scores } from "../../runs/evaluation.ts";
import type { EvaluationRecord } from "../../runs/record.ts";
import { z } from "../../support/schema.ts";
import { CONNECTOR, HELD_OUT, type PinnedText, SHARDS } from "../rows.ts";

export interface Planting {
  readonly seed: number;
  /** The steps of each phase, in their order. A phase with none is left out. */
  readonly steps: {
    /** The attention scorer alone learns the gold arcs. */
    readonly fit: number;
    /** The rest learns to order words, while the attention stays as it is. */
    readonly held: number;
    /** Everything learns to order words. */
    readonly free: number;
  };
  /** What to order, and the sentences that give the loss. By default, the corpus's own words. */
  readonly text?: { readonly train: readonly PinnedText[]; readonly heldOut: PinnedText };
}

/** The dev overlap and the held-out loss, after so many steps of ordering. */
export const Trace = z.array(z.object({ step: z.int(), overlap: z.number(), loss: z.number() }));
export type Trace = z.infer<typeof Trace>;

type PlantedRecord = EvaluationRecord<EvaluationBase & { planting: Planting }> & { trace: Trace };

export function plantedAttention(scale: Scale): Experiment {
  const isSmoke = scale === "smoke";
  const corpus = isSmoke ? "ud-sample" : "ud-en-ewt";
  const text = isSmoke ? undefined : { train: SHARDS.slice(0, 2), heldOut: HELD_OUT };
  const [fit, held, free] = isSmoke ? [10, 2, 2] : [1000, 400, 800];
  const rows = {
    fitted: { fit, held: 0, free: 0 },
    planted: { fit, held, free },
    control: { fit: 0, held, free },
  };
  const evaluations = (isSmoke ? [1] : [1, 2]).flatMap((seed) =>
    Object.entries(rows).map(([row, steps]) => {
      const label = seed === 1 ? row : `${row}@${seed}`;
      const planting = { seed, steps, text };
      const take = async (): Promise<Scores> =>
        (await import("./planting.ts")).plant(corpus, planting);
      return {
        row,
        label,
        members: [],
        corpus,
        planting,
        measure: { model: CONNECTOR, seed, take },
      };
    })
  );
  return { runs: [], evaluations };
}

/** The overlap is in percent, and the loss in nats for 100 words. */
const MEASURES = {
  overlap: { split: "test", unit: 1 },
  loss: { split: "dev", unit: 100 },
} as const satisfies Partial<Record<Metric, object>>;

const CLAIMS = [
  { claim: "Ordering wears planted arcs away", metric: "overlap", rows: ["fitted", "planted"] },
  { claim: "Some planted arcs survive it", metric: "overlap", rows: ["planted", "control"] },
  {
    claim: "Planted arcs lower the loss of ordering",
    metric: "loss",
    rows: ["control", "planted"],
  },
] as const;

/** Each claim says that its first row has the higher figure. */
export function plantedVerdicts({ evaluations }: Results): VerdictLine[] {
  const evidenceOn = ({ metric, rows }: typeof CLAIMS[number]): Evidence | undefined => {
    const { split, unit } = MEASURES[metric];
    const terms = rows.map((row, side) => {
      const own = evaluations.filter((one) => one.name === row);
      const seeds = own.map(({ record }) => record[split]!.counts);
      return { row, weight: side === 0 ? unit : -unit, seeds, runs: [] };
    });
    if (terms.some(({ seeds }) => seeds.length === 0)) return;
    return { ...estimate(terms, metric), ...budgetOf(terms) };
  };
  return verdictLines(
    CLAIMS.map((one) => ({ claim: one.claim, source: "ours", evidence: evidenceOn(one) })),
  );
}

const COLOURS: Record<string, string> = { planted: BLUE, control: GREY };
const AXES = {
  overlap: { title: { text: "dev overlap, %" }, rangemode: "tozero" },
  loss: { title: { text: "loss of ordering, nats a word" } },
};

/** A line for each seed. */
export function trace({ evaluations }: Results, measure: keyof typeof AXES): Promise<Figure> {
  const trained = evaluations.filter((one) => one.name in COLOURS);
  const data = trained.map((one) => {
    const name = one.name;
    // Before any step, the planted model's loss is so high that it would flatten the rest.
    const points = Trace.parse((one.record as PlantedRecord).trace).filter(({ step }) =>
      measure === "overlap" || step > 0
    );
    return {
      name,
      showlegend: one.row === name,
      mode: "lines+markers",
      line: { color: COLOURS[name] },
      x: points.map(({ step }) => step),
      y: points.map((point) => point[measure]),
    };
  });
  const { held } = (trained[0].record as PlantedRecord).spec.planting.steps;
  const freed = {
    type: "line",
    x0: held,
    x1: held,
    yref: "paper",
    y0: 0,
    y1: 1,
    line: { color: GREY, dash: "dot" },
  };
  return figure({
    data,
    layout: {
      height: 320,
      margin: { l: 70, r: 20, t: 20, b: 50 },
      xaxis: { title: { text: "steps of ordering; attention is free after the dotted line" } },
      yaxis: AXES[measure],
      shapes: [freed],
    },
  }, `The ${measure} while the model trains on`);
}

export { plantedVerdicts as verdicts };
