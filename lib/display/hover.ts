/** Hover text that says what each number is. Plotly's own shows a bare pair, such as (3, 71.23456). */

type Settings = Record<string, unknown>;

/** The little that is read of an axis or a colour bar. */
interface Axis {
  readonly title?: string | { text?: string };
  readonly tickvals?: readonly number[];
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

/** An axis with names for ticks lists items. A point belongs to the nearest, wherever it is drawn. */
function itemAt({ tickvals = [], ticktext = [] }: Axis, place: number): string {
  const distances = tickvals.map((tick) => Math.abs(tick - place));
  return ticktext[distances.indexOf(Math.min(...distances))];
}

function withHover(trace: Settings, layout: Settings, series: string): Settings {
  /** What the template reads beside a point's coordinates. */
  const columns: unknown[][] = [];
  const custom = (column: unknown[], format = ""): string =>
    `%{customdata[${columns.push(column) - 1}]${format}}`;

  const value = (letter: string, axis: Axis): string => {
    const values = trace[letter] as number[];
    const format = formatOf(values);
    if (!format || "z" in trace) return `%{${letter}${axis.ticktext ? "" : format}}`;
    if (axis.tickvals && axis.ticktext) return custom(values.map((at) => itemAt(axis, at)));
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

/** @param series what a trace with no name is called, in Plotly's markup */
export function withHovers(
  data: readonly Settings[],
  layout: Settings,
  series: string,
): Settings[] {
  return data.map((trace) => {
    const chosen = "hovertemplate" in trace || "hoverinfo" in trace;
    const isNamed = NAMED.includes(`${trace.type ?? "scatter"}`);
    return chosen || !isNamed ? trace : withHover(trace, layout, series);
  });
}
