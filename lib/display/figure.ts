/** Plotly figures: interactive where scripts run, and a PNG where they do not. */
import { ParselabError } from "../support/errors.ts";
import { importOnDemand } from "../support/files.ts";
import { checkOptions } from "../support/options.ts";
import type { CurvePoint } from "../train/schedule.ts";
import { escapeMarkup } from "./escape.ts";
import { type Displayable, displayable } from "./notebook.ts";
import { pictureFormats, type Savable, savable } from "./save.ts";

type Settings = Record<string, unknown>;

/** Plotly's traces and layout. */
export interface Plot {
  readonly data: readonly Settings[];
  readonly layout: Settings & { width?: number; height?: number };
}

/** It saves as `.svg` or `.png`. */
export interface Figure extends Displayable, Savable {
  readonly svg: string;
}

/** Plotly's toolbar, without the buttons that send a figure's data to its makers' site. */
const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d"],
};

export const PLOTLY = "application/vnd.plotly.v1+json";

const LAYOUT = {
  width: 720,
  height: 380,
  margin: { l: 60, r: 20, t: 50, b: 50 },
  font: { family: "DejaVu Sans, Verdana, sans-serif", size: 12 },
  colorway: "#1f5fa8 #d9730d #2e8b57 #c62828 #7b52ab #777777 #17a2b8 #8c564b #e377c2 #a6a51c".split(
    " ",
  ),
};

/** The little that is read of an axis or a colour bar. */
interface Axis {
  readonly title?: string | { text?: string };
  readonly range?: readonly number[];
  readonly ticktext?: readonly string[];
}

interface ErrorBars {
  readonly array?: readonly number[];
  readonly arrayminus?: readonly number[];
}

/** Traces whose points have an x and a y. The others, such as boxes, name their own values. */
const NAMED = ["scatter", "bar", "heatmap", "contour"];

/** Plotly's format for these values, rounded much as in a table. Text and dates need none. */
function formatOf(values: unknown): string {
  const given = [values].flat(2).filter((x) => x != null);
  if (!given.length || !given.every((x) => typeof x === "number")) return "";
  if (given.every(Number.isInteger)) return ":d";
  return given.every((x) => Math.abs(x) < 0.1) ? ":.2~g" : ":.2f";
}

/** The names of a `listAxis`. Another axis may have texts for ticks too, such as "50%". */
function itemsOf({ ticktext, range }: Axis): readonly string[] | undefined {
  return range?.[1] === -0.5 ? ticktext : undefined;
}

/**
 * Hover text that says what each number is. Plotly's own shows a bare pair, such as (3, 71.23456).
 *
 * @param series what a trace with no name is called, in Plotly's markup
 */
function withHover(trace: Settings, layout: Settings, series: string): Settings {
  const chosen = "hovertemplate" in trace || "hoverinfo" in trace;
  if (chosen || !NAMED.includes(`${trace.type ?? "scatter"}`)) return trace;
  /** What the template reads beside a point's coordinates. */
  const columns: unknown[][] = [];
  const custom = (column: unknown[], format = ""): string =>
    `%{customdata[${columns.push(column) - 1}]${format}}`;

  const value = (letter: string, axis: Axis): string => {
    const values = trace[letter] as number[];
    const format = formatOf(values);
    const items = itemsOf(axis);
    if (!format || "z" in trace) return `%{${letter}${items ? "" : format}}`;
    // A point may be drawn a little off its item's line.
    if (items) return custom(values.map((at) => items[Math.round(at)]));
    const { array, arrayminus = array } = (trace[`error_${letter}`] ?? {}) as ErrorBars;
    if (!array || !arrayminus) return `%{${letter}${format}}`;
    const ends = [values.map((at, i) => at - arrayminus[i]), values.map((at, i) => at + array[i])];
    const [low, high] = ends.map((end) => custom(end, formatOf([values, ...ends])));
    return `%{${letter}${format}} (${low} to ${high})`;
  };
  const line = (letter: string): string => {
    const number = `${trace[`${letter}axis`] ?? letter}`.slice(1);
    const axis = (letter === "z" ? trace.colorbar : layout[`${letter}axis${number}`]) ?? {};
    const { title } = axis as Axis;
    const name = typeof title === "string" ? title : title?.text;
    return (name ? `${name}:${name.length > 24 ? "<br>" : " "}` : "") + value(letter, axis);
  };

  const heading = `<b>${trace.name ? "%{fullData.name}" : series}</b>`;
  const texts = [heading, ...Array.from("z" in trace ? "yxz" : "yx", line)];
  if (trace.hovertext) texts.push("%{hovertext}");
  else if (trace.text && !("z" in trace)) texts.push("%{text}");
  return {
    ...trace,
    ...columns.length > 0 && { customdata: columns[0].map((_, i) => columns.map((c) => c[i])) },
    // In Plotly's side box a name would be cut at 15 characters.
    hovertemplate: `${texts.join("<br>")}<extra></extra>`,
  };
}

/** A text in Plotly's markup, which breaks no line by itself. */
export function wrapped(text: string): string {
  const lines = text.match(/\S.{0,37}(?=\s|$)|\S+/g) ?? [];
  return lines.map(escapeMarkup).join("<br>");
}

/**
 * A figure of Plotly's cartesian traces. `description` is shown where no picture can be. Hover text
 * names the trace and each axis, and rounds, unless the trace has a `hovertemplate` or `hoverinfo`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { figure } from "./lib/mod.ts";
 *
 * const bars = await figure({
 *   data: [{ type: "bar", x: ["NP", "VP"], y: [12, 7] }],
 *   layout: { xaxis: { title: { text: "label" } }, yaxis: { title: { text: "phrases" } } },
 * }, "Phrases by label");
 * assert.match(bars.svg, />phrases</);
 * await bars.save(`${await Deno.makeTempDir()}/bars.svg`);
 * ```
 */
export async function figure(plot: Plot, description = "A figure"): Promise<Figure> {
  if (!Array.isArray(plot?.data)) {
    throw new ParselabError("figure takes Plotly's { data: [trace, …], layout }");
  }
  const { plotlySvg } = await importOnDemand<typeof import("./plotly_svg.ts")>(
    "../display/plotly_svg.ts",
  );
  const { toPng } = await import("./raster.ts");
  const layout = { ...LAYOUT, ...plot.layout };
  const { width, height } = layout;
  const svg = await plotlySvg({ data: plot.data, layout }, width, height);
  const png = toPng(svg, width, height);
  const data = plot.data.map((trace) => withHover(trace, layout, wrapped(description)));
  const interactive = { data, layout, config: CONFIG };
  const bundle = { "text/plain": description, [PLOTLY]: interactive, "image/png": png };
  return displayable(bundle, { svg, ...savable(pictureFormats(svg, png)) });
}

export interface CurveOptions {
  readonly title?: string;
  /** The name of the dev score. */
  readonly metric?: string;
  /** Scores to draw as dashed lines, by name; say in the name if one is published. */
  readonly references?: Readonly<Record<string, number>>;
}

type Curves = readonly {
  readonly row: string;
  readonly record: { curve: readonly CurvePoint[] };
}[];

function curvePlot(runs: Curves, options: CurveOptions): Plot {
  const { title = "", metric = "score", references = {} } = options;
  const end = Math.max(1, ...runs.map(({ record }) => record.curve.at(-1)?.epoch ?? 0));
  return {
    data: [
      ...runs.map(({ row, record: { curve } }) => ({
        name: escapeMarkup(row),
        mode: "lines+markers",
        x: curve.map(({ epoch }) => Number(epoch.toFixed(2))),
        y: curve.map(({ dev }) => Number(dev.toFixed(2))),
      })),
      ...Object.entries(references).map(([name, score]) => (
        {
          name: escapeMarkup(name),
          mode: "lines",
          line: { dash: "dash" },
          x: [0, end],
          y: [score, score],
        }
      )),
    ],
    layout: {
      title: { text: escapeMarkup(title), font: { size: 14 } },
      xaxis: { title: { text: "epoch" }, rangemode: "tozero" },
      yaxis: { title: { text: escapeMarkup(`dev ${metric}`) } },
      showlegend: runs.length + Object.keys(references).length > 1,
    },
  };
}

/**
 * The dev score of each run as training went on. It takes an experiment's `results.rows`.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { learningCurves } from "./lib/mod.ts";
 *
 * // The record that `train` returns has such a curve.
 * const curve = [1, 2].map((n) => ({ step: 9 * n, epoch: n, seconds: n, loss: 1 / n, dev: 40 * n }));
 * const curves = await learningCurves([{ row: "mine", record: { curve } }], { metric: "F1" });
 * assert.match(curves.svg, />dev F1</);
 * ```
 */
export async function learningCurves(runs: Curves, options: CurveOptions = {}): Promise<Figure> {
  checkOptions("learningCurves", options, ["title", "metric", "references"]);
  if (
    !Array.isArray(runs) ||
    !runs.every((run) => Array.isArray(run?.record?.curve) && typeof run.row === "string")
  ) {
    throw new ParselabError("learningCurves takes a list of { row, record }, such as results.rows");
  }
  const description = `Learning curves of ${runs.map(({ row }) => row).join(", ")}`;
  return await figure(curvePlot(runs, options), description);
}
