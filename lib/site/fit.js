// Lays each plot and table out again for the width that it has. Nothing is shrunk or cut off.

/** Under so many pixels, nothing stands beside a plot. */
const NARROW = 600;
/** In pixels, for Plotly's 12-pixel text: a line's height, and a letter's usual width. */
const LINE = 16;
const LETTER = 6.8;

function wrap(text, pixels) {
  const letters = Math.max(8, Math.floor(pixels / LETTER));
  return text.replaceAll("<br>", " ").match(
    new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S+`, "g"),
  ) ??
    [];
}

/** Wraps the text of a title, and gives the lines that it then has. */
function wrapTitle(title, pixels) {
  if (!title?.text) return 0;
  const lines = wrap(title.text, pixels * 12 / (title.font?.size ?? 14));
  title.text = lines.join("<br>");
  return lines.length;
}

/** An axis that lists names down the side puts each above its row. Gives the height of the rows. */
function namesAboveRows(data, layout) {
  const { tickvals, ticktext } = layout.yaxis;
  const bars = data.filter(({ type }) => type === "bar");
  for (const bar of bars) bar.width ??= 0.4 / bars.length;
  const offsets = data.flatMap(({ y = [] }) => y.map((at) => at - Math.round(at)));
  const reach = bars.length > 0 ? 0.15 : 0;
  const [above, below] = [Math.max(reach, ...offsets.map((x) => -x)), Math.max(reach, ...offsets)];
  const names = ticktext.map((name) => wrap(name, layout.width - 24));
  const band = LINE * Math.max(...names.map(({ length }) => length)) + 26;
  const row = band / Math.max(0.3, 1 - above - below);
  const labels = names.map((lines, i) => ({
    text: lines.join("<br>"),
    xref: "paper",
    x: 0,
    xanchor: "left",
    align: "left",
    y: tickvals[i] - above,
    yanchor: "bottom",
    yshift: 6,
    showarrow: false,
    bgcolor: "white",
    borderpad: 0,
  }));
  layout.annotations = [...layout.annotations ?? [], ...labels];
  const range = [tickvals.at(-1) + below + 14 / row, tickvals[0] - above - (band - 12) / row];
  Object.assign(layout.yaxis, { showticklabels: false, range });
  return row * (range[0] - range[1]);
}

/** A matrix whose cells are too narrow for their figures, as several of a few columns each. */
function inBlocks({ data: [matrix], layout }) {
  const longest = (texts) =>
    Math.max(...texts.flatMap((t) => t.split("<br>")).map((t) => t.length));
  const room = layout.width - 30 - LETTER * longest(layout.yaxis.ticktext);
  const columns = matrix.z[0].length;
  const fitting = Math.max(1, Math.floor(room / (LETTER * longest(matrix.text.flat()) + 2)));
  const blocks = Math.ceil(columns / fitting);
  const size = Math.ceil(columns / blocks);
  return Array.from({ length: blocks }, (_, k) => {
    const part = (rows) => rows.map((row) => row.slice(k * size, (k + 1) * size));
    const block = { z: part(matrix.z), text: part(matrix.text), x0: k * size, showscale: false };
    const untitled = { title: {}, height: layout.height - layout.margin.t + 10 };
    const own = k === 0 ? layout : { ...layout, ...untitled, margin: { ...layout.margin, t: 10 } };
    return structuredClone({ data: [{ ...matrix, ...block }], layout: own });
  });
}

/** The plots that show `plot` at a width. */
function fitted(plot, width) {
  const { data, layout = {} } = structuredClone(plot);
  layout.width = Math.min(width, layout.width ?? width);
  if (width >= NARROW) return [{ data, layout }];

  const { margin = {}, height = 380, title } = layout;
  const titleLines = wrapTitle(title, width - 20) + wrapTitle(title?.subtitle, width - 20);
  if (titleLines > 0) Object.assign(title, { y: 1, yanchor: "top", pad: { t: 22 } });
  layout.margin = { l: 10, r: 14, t: titleLines ? 20 + 19 * titleLines : 10, b: 40 };
  layout.xaxis ??= {};
  layout.yaxis ??= {};
  for (const [name, axis] of Object.entries(layout).filter(([name]) => /^[xy]axis/.test(name))) {
    const [from, to] = axis.domain ?? [0, 1];
    axis.automargin = true;
    if (axis.title?.text) axis.title.standoff = 8;
    wrapTitle(axis.title, (to - from) * (name[0] === "x" ? width - 50 : height - 100));
  }
  // A finger on a plot scrolls the page.
  layout.dragmode = false;
  layout.legend = {
    ...layout.legend,
    orientation: "h",
    maxheight: 1000,
    xref: "container",
    x: 0,
    xanchor: "left",
    yref: "container",
    y: 0,
    yanchor: "bottom",
  };
  const isMatrix = data.some((trace) => "z" in trace);
  const isList = layout.yaxis.ticktext && layout.yaxis.range?.[1] === -0.5; // As `listAxis` has it.
  const inner = isList && !isMatrix
    ? namesAboveRows(data, layout)
    : height - (margin.t ?? 50) - (margin.b ?? 50);
  layout.height = inner + layout.margin.t + (isMatrix ? 90 : 55);
  const hasFigures = isMatrix && isList && data.length === 1 && Array.isArray(data[0].text);
  return hasFigures ? inBlocks({ data, layout }) : [{ data, layout }];
}

async function drawPlot(figure) {
  const { Plotly } = globalThis;
  const plot = JSON.parse(figure.dataset.plotly);
  const width = figure.clientWidth;
  for (const old of figure.querySelectorAll(".live")) {
    Plotly.purge(old);
    old.remove();
  }
  const config = {
    ...plot.config,
    ...width < NARROW && { displayModeBar: false },
    toImageButtonOptions: { filename: figure.dataset.file },
  };
  for (const { data, layout } of fitted(plot, width)) {
    const live = figure.appendChild(document.createElement("div"));
    live.className = "live";
    await Plotly.newPlot(live, data, layout, config);
    // Only now is it known how much room the legend takes from the plot.
    const legend = width < NARROW && live.querySelector(".legend .bg");
    if (legend) await Plotly.relayout(live, { height: layout.height + legend.getBBox().height });
  }
}

/** A table that is too wide takes the page's margins, or is set closer, or gives each row a block. */
function fitTable(table) {
  const box = table.closest(".wide");
  const names = Array.from(table.querySelectorAll("thead th"), (th) => th.textContent);
  for (const row of table.querySelectorAll("tbody tr")) {
    for (const [c, cell] of [...row.cells].entries()) {
      const text = cell.textContent.trim();
      cell.dataset.name = names[c] ?? "";
      cell.className = text.length > 30 ? "long" : /^–?$/.test(text) ? "blank" : "";
      if (/^[-+−<\d][^\p{L}]*$/u.test(text) && text.length <= 30) cell.className = "figure";
    }
  }
  for (const way of ["wide", "wide broad", "wide tight", "wide broad tight", "wide stacked"]) {
    box.className = way;
    if (box.scrollWidth <= box.clientWidth) return;
  }
}

let fittedTo;
let fitting = Promise.resolve();

async function fit() {
  if (document.documentElement.clientWidth === fittedTo || matchMedia("print").matches) return;
  fittedTo = document.documentElement.clientWidth;
  document.querySelectorAll(".wide table").forEach(fitTable);
  for (const box of document.querySelectorAll("figure.wide")) {
    box.classList.toggle("scrolls", box.scrollWidth > box.clientWidth);
  }
  for (const figure of document.querySelectorAll("[data-plotly]")) await drawPlot(figure);
  document.body.dataset.fitted = fittedTo;
}

function refit() {
  fitting = fitting.then(fit, fit);
}

refit();
globalThis.addEventListener("resize", refit);
