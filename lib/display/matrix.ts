/** A matrix as a heatmap, with a figure in each cell. */
import { listAxis } from "./effects.ts";
import { escapeMarkup } from "./escape.ts";
import { type Figure, figure, wrapped } from "./figure.ts";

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
