/** A study's findings in one picture: each effect with its interval, beside the published one. */
import type { VerdictLine } from "../experiments/claims.ts";
import { BLUE, INK, RED } from "./drawing.ts";
import { type Figure, figure, wrapped } from "./figure.ts";

/** The site's style sheet has the same. */
export const VERDICT_COLOURS = { holds: BLUE, fails: RED, "cannot be told": "#565d66" };

/** An axis that lists its items from the top. Items are placed by number, so names may repeat. */
export function listAxis(names: readonly string[]): object {
  return {
    tickvals: [...names.keys()],
    ticktext: names.map(wrapped),
    range: [names.length - 0.5, -0.5],
    zeroline: false,
  };
}

/** Lines from a point down to `low` and up to `high`, as Plotly wants them. */
export function errorBars(points: readonly { at: number; low: number; high: number }[]): object {
  return {
    symmetric: false,
    array: points.map(({ at, high }) => high - at),
    arrayminus: points.map(({ at, low }) => at - low),
    width: 0,
  };
}

/** @param unit what the effects are differences in, such as "test F1" */
export function effectPlot(lines: readonly VerdictLine[], unit: string): Promise<Figure> {
  const placed = lines.map((line, place) => ({ line, place }));
  const ours = Object.entries(VERDICT_COLOURS).map(([verdict, color]) => {
    const some = placed.filter(({ line }) => line.verdict === verdict);
    const points = some.map(({ line }) => ({
      at: Number(line.ours),
      low: Number(line.low),
      high: Number(line.high),
    }));
    return {
      name: `ours: ${verdict}`,
      mode: "markers",
      marker: { color, size: 9 },
      x: points.map(({ at }) => at),
      y: some.map(({ place }) => place),
      error_x: errorBars(points),
    };
  });
  const printed = placed.filter(({ line }) => line.published !== undefined);
  const theirs = {
    name: "published",
    mode: "markers",
    marker: { color: INK, size: 10, symbol: "diamond-open" },
    x: printed.map(({ line }) => line.published),
    y: printed.map(({ place }) => place),
  };
  const names = lines.map(({ claim, verdict, first_round_of }) =>
    `${claim}${first_round_of ? " (first round)" : ""}${verdict === "not run" ? " (not run)" : ""}`
  );
  const tallest = Math.max(2, ...names.map((name) => wrapped(name).split("<br>").length));
  return figure({
    data: [...ours, theirs].filter(({ x }) => x.length > 0),
    layout: {
      height: 130 + (6 + 15 * tallest) * lines.length,
      margin: { l: 290, r: 20, t: 50, b: 50 },
      showlegend: true,
      legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" },
      xaxis: { title: { text: `difference in ${unit}, with 95% interval` }, rangemode: "tozero" },
      yaxis: listAxis(names),
    },
  }, `Each claim's difference in ${unit}`);
}
