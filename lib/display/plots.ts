/** Plots of results: effects beside the published ones, matrices, and reliability. */
import type { Reliability } from "../evaluate/calibration.ts";
import type { VerdictLine } from "../experiments/claims.ts";
import { ParselabError } from "../support/errors.ts";
import { BLUE, INK, RED } from "./drawing.ts";
import { escapeMarkup } from "./escape.ts";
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

/**
 * Each effect with its interval, beside the published one.
 *
 * @param unit what the effects are differences in, such as "test F1"
 */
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

export interface Matrix {
  readonly title: string;
  /** What the rows are, and their names; and so for the columns. */
  readonly rows: readonly [title: string, names: readonly string[]];
  readonly columns: readonly [title: string, names: readonly string[]];
  readonly cells: readonly (readonly (number | undefined)[])[];
  readonly texts: readonly (readonly string[])[];
  /** The values at the ends of the colours: from red to blue if zero lies between, or else from white. */
  readonly range: readonly [number, number];
}

const SIGNED = [[0, "#e08a7a"], [0.5, "#ffffff"], [1, "#6fa3d6"]];
const ONE_SIDED = [[0, "#ffffff"], [1, "#6fa3d6"]];

/** A heatmap, with a figure in each cell. */
export function matrixPlot({ title, rows, columns, cells, texts, range }: Matrix): Promise<Figure> {
  const across = {
    tickvals: [...columns[1].keys()],
    ticktext: columns[1].map(escapeMarkup),
    tickangle: -40,
  };
  // Axis titles would run into long names, so the heading says what the axes are.
  const key = `Rows: ${rows[0]}. Columns: ${columns[0]}.`;
  return figure({
    data: [{
      type: "heatmap",
      z: cells.map((row) => row.map((x) => x ?? null)),
      text: texts,
      texttemplate: "%{text}",
      hovertemplate: `<b>${wrapped(title)}</b><br>` +
        `${rows[0]}: %{y}<br>${columns[0]}: %{x}<br>%{text}<extra></extra>`,
      hoverongaps: false,
      textfont: { size: 11, color: "#222" },
      zmin: range[0],
      zmax: range[1],
      colorscale: range[0] < 0 && range[1] > 0 ? SIGNED : ONE_SIDED,
    }],
    layout: {
      title: {
        text: escapeMarkup(title),
        font: { size: 14 },
        subtitle: { text: key, font: { size: 12 } },
      },
      width: Math.max(720, 220 + 58 * columns[1].length),
      height: 170 + 32 * rows[1].length,
      margin: { l: 120, r: 20, t: 70, b: 90 },
      xaxis: { ...across, showgrid: false, zeroline: false },
      yaxis: { ...listAxis(rows[1]), showgrid: false },
    },
  }, title);
}

/**
 * Accuracy against confidence, for each named system. A larger marker holds more phrases or arcs.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { reliabilityDiagram } from "./lib/mod.ts";
 *
 * // As `reliability` returns it. A parser keeps its own in `calibration.test`.
 * const bins = [{ count: 100, confidence: 0.75, accuracy: 0.7 }];
 * const diagram = await reliabilityDiagram({ mine: { bins, error: 0.05 } });
 * assert.match(diagram.svg, /perfectly calibrated/);
 * ```
 */
export async function reliabilityDiagram(
  systems: Readonly<Record<string, Reliability>>,
): Promise<Figure> {
  if (!systems || !Object.values(systems).every((system) => Array.isArray(system?.bins))) {
    throw new ParselabError(
      "reliabilityDiagram takes reliabilities by name, such as { mine: parser.calibration.test }",
    );
  }
  const curves = Object.entries(systems).map(([name, { bins, error }]) => ({
    name: `${escapeMarkup(name)}, error ${error.toFixed(3)}`,
    mode: "lines+markers",
    x: bins.map(({ confidence }) => confidence),
    y: bins.map(({ accuracy }) => accuracy),
    text: bins.map(({ count }) => `${count} predictions`),
    marker: { size: bins.map(({ count }) => 3 + 3 * Math.log10(count)) },
  }));
  const ideal = { mode: "lines", x: [0, 1], y: [0, 1], line: { dash: "dash", color: "#999" } };
  const axis = (text: string): object => ({ title: { text }, range: [0, 1.03] });
  return await figure({
    data: [...curves, { ...ideal, name: "perfectly calibrated" }],
    layout: { xaxis: axis("confidence"), yaxis: axis("share right"), legend: { x: 0.02, y: 0.98 } },
  }, `Reliability of ${Object.keys(systems).join(", ")}`);
}
