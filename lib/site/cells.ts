/** An executed notebook's cells as HTML: prose, folded code, and outputs. */
import { stripVTControlCharacters } from "node:util";
import { escapeMarkup } from "../display/escape.ts";
import { PLOTLY } from "../display/figure.ts";
import { highlighted, type Prose } from "./prose.ts";

/** A notebook's file may hold a text as a list of its lines. */
type Text = string | string[];
type Bundle = Record<string, Text>;

interface Cell {
  readonly cell_type: string;
  readonly source: Text;
  readonly attachments?: Record<string, Bundle>;
  readonly outputs?: { text?: Text; traceback?: string[]; data?: Bundle }[];
}

const whole = (text: Text): string => [text].flat().join("");

function printed(text: string): string {
  const lines = stripVTControlCharacters(text).split("\n");
  return `<pre>${lines.map((line) => escapeMarkup(line)).join("\n")}</pre>`;
}

function dataAddress(bundle: Bundle, type: string): string {
  const content = whole(bundle[type]);
  if (type === "image/svg+xml" || type === "text/csv") {
    return `data:${type};charset=utf-8,${encodeURIComponent(content)}`;
  }
  return `data:${type};base64,${content.replace(/\s/g, "")}`;
}

function pictureType(bundle: Bundle): string | undefined {
  return ["image/svg+xml", "image/png", "image/jpeg"].find((type) => type in bundle);
}

function shown(bundle: Bundle, prose: Prose): string {
  const plain = whole(bundle["text/plain"] ?? "");
  const type = pictureType(bundle);
  if (type || PLOTLY in bundle) {
    const plot = PLOTLY in bundle
      ? ` data-plotly="${escapeMarkup(JSON.stringify(bundle[PLOTLY]))}"`
      : "";
    const picture = type &&
      `<img alt="${escapeMarkup(plain)}" src="${escapeMarkup(dataAddress(bundle, type))}">`;
    return `<figure${plot}>${picture ?? ""}</figure>`;
  }
  if ("text/html" in bundle) return `<div class="wide">${whole(bundle["text/html"])}</div>`;
  const marked = bundle["text/markdown"] ?? bundle["text/latex"];
  return marked ? prose.html(whole(marked)) : printed(plain);
}

function downloadOf(bundle: Bundle): string {
  if (!("text/csv" in bundle)) return "";
  const address = escapeMarkup(dataAddress(bundle, "text/csv"));
  return `<a class="download" download="table.csv" href="${address}">Download as CSV</a>`;
}

function codeCell({ source, outputs = [] }: Cell, prose: Prose): string {
  const code = highlighted(whole(source), "typescript");
  const results = outputs.map(({ text, traceback, data }) =>
    data
      ? shown(data, prose) + downloadOf(data)
      : printed(traceback?.join("\n") ?? whole(text ?? ""))
  );
  return `<details><summary>Code</summary><pre><code>${code}</code></pre></details>\n` +
    results.map((result) => `<div class="output">${result}</div>\n`).join("");
}

/** A picture pasted into a cell is kept in the notebook. */
function withAttachments({ source, attachments = {} }: Cell): string {
  let text = whole(source);
  for (const [name, bundle] of Object.entries(attachments)) {
    const type = pictureType(bundle);
    if (type) text = text.replaceAll(`attachment:${name}`, () => dataAddress(bundle, type));
  }
  return text;
}

/** @param notebook the text of an .ipynb file */
export function cellsHtml(notebook: string, prose: Prose): string {
  const cells: Cell[] = JSON.parse(notebook).cells;
  return cells.map((cell) => {
    if (cell.cell_type === "markdown") return prose.html(withAttachments(cell));
    return cell.cell_type === "code" ? codeCell(cell, prose) : printed(whole(cell.source));
  }).join("");
}
