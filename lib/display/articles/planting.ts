/** The figures of `05_word_connections` that show planted arcs under training. */
import { type Results, rowName } from "../../runs/experiment.ts";
import { BLUE, GREY } from "../drawing.ts";
import { type Figure, figure } from "../figure.ts";

export { plantedVerdicts as verdicts } from "../../studies/planted_attention.ts";

const COLOURS: Record<string, string> = { planted: BLUE, control: GREY };
const AXES = {
  overlap: { title: { text: "dev overlap, %" }, rangemode: "tozero" },
  loss: { title: { text: "loss of ordering, nats a word" } },
};

/** A line for each seed. */
export function trace({ evaluations }: Results, measure: keyof typeof AXES): Promise<Figure> {
  const trained = evaluations.filter((one) => rowName(one) in COLOURS);
  const data = trained.map((one) => {
    const name = rowName(one);
    // Before any step, the planted model's loss is so high that it would flatten the rest.
    const points = one.record.trace!.filter(({ step }) => measure === "overlap" || step > 0);
    return {
      name,
      showlegend: one.row === name,
      mode: "lines+markers",
      line: { color: COLOURS[name] },
      x: points.map(({ step }) => step),
      y: points.map((point) => point[measure]),
    };
  });
  const { held } = trained[0].record.spec.planting!.steps;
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
