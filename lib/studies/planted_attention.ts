/**
 * Why does the word-ordering model's attention miss the arcs? We plant them in it, and train on.
 * If they fade, the objective does not want them. If they stay and the loss is lower than a
 * control's, it does, and the optimiser failed to find them.
 */
import type { Metric } from "../evaluate/counts.ts";
import { estimate } from "../evaluate/estimate.ts";
import type { Scale } from "../models/presets.ts";
import { type Experiment, type Results, rowName } from "../runs/experiment.ts";
import { budgetOf, type Evidence, type VerdictLine, verdictLines } from "./claims.ts";
import { HELD_OUT, SHARDS } from "./text.ts";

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
      return { row, label, members: [], corpus, planting: { seed, steps, text } };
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
      const own = evaluations.filter((one) => rowName(one) === row);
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
