/** A notebook's file, and its cells as HTML: prose, folded code, and outputs. */
import { stripVTControlCharacters } from "node:util";
import { escapeMarkup } from "../display/escape.ts";
import { PLOTLY } from "../display/figure.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { readJson, validate, z } from "../support/schema.ts";
import { highlighted, type Prose } from "./prose.ts";

/** A notebook's file may hold a text as a list of its lines. */
type Text = string | string[];
type Bundle = Record<string, Text>;

const whole = (text: Text): string => [text].flat().join("");
const Text = z.union([z.string(), z.array(z.string())]).transform(whole);
const Bundle = z.record(z.string(), z.any());

const Cell = z.object({
  cell_type: z.string(),
  source: Text,
  attachments: z.record(z.string(), Bundle).default({}),
  outputs: z.array(
    z.object({ text: Text, traceback: z.array(z.string()), data: Bundle }).partial(),
  ).default([]),
});
type Cell = z.output<typeof Cell>;

const Notebook = z.object({
  cells: z.array(Cell),
  nbformat: z.literal(4),
  metadata: z.object({ kernelspec: z.object({ language: z.string() }).partial() }).partial()
    .optional(),
});

export async function readCells(path: string): Promise<Cell[]> {
  const { cells, metadata } = validate(Notebook, await readJson(path), `${path}: not a notebook`);
  const language = metadata?.kernelspec?.language ?? "typescript";
  if (/^(type|java)script$/i.test(language)) return cells;
  throw new ParselabError(`${path}: its language is ${quote(language)}, and not TypeScript`);
}

function printed(text: string): string {
  const lines = stripVTControlCharacters(text).split("\n");
  return `<pre>${lines.map((line) => escapeMarkup(line)).join("\n")}</pre>`;
}

function dataAddress(bundle: Bundle, type: string): string {
  const content = whole(bundle[type]);
  if (type === "image/svg+xml" || type === "text/csv") {
    return `data:${type};charset=utf-8,${encodeURIComponent(content.toWellFormed())}`;
  }
  return `data:${type};base64,${content.replace(/\s/g, "")}`;
}

function pictureType(bundle: Bundle): string | undefined {
  return ["image/svg+xml", "image/png", "image/jpeg"].find((type) => type in bundle);
}

/** In pixels. */
const SMALLEST_TEXT = 10;

/** A drawing shrinks only while its text can be read. Beyond that it scrolls. */
function leastWidth(svg: string): number {
  const width = Number(svg.match(/<svg[^>]* width="([\d.]+)"/)?.[1] ?? 0);
  const sizes = new Set(Array.from(svg.matchAll(/ font-size="([\d.]+)"/g), ([, size]) => +size));
  return Math.ceil(width * Math.min(1, SMALLEST_TEXT / Math.min(...sizes)));
}

/** @param file the name, with no ending, under which the output downloads */
function shown(bundle: Bundle, prose: Prose, file: () => string): string {
  const plain = whole(bundle["text/plain"] ?? "");
  const type = pictureType(bundle);
  const least = leastWidth(whole(bundle["image/svg+xml"] ?? ""));
  const picture = type &&
    `<img alt="${escapeMarkup(plain)}" style="min-width:${least}px" ` +
      `src="${escapeMarkup(dataAddress(bundle, type))}">`;
  if (PLOTLY in bundle) {
    const [plot, name] = [JSON.stringify(bundle[PLOTLY]), file()].map(escapeMarkup);
    return `<figure data-plotly="${plot}" data-file="${name}">${picture ?? ""}</figure>`;
  }
  if (picture) return `<figure class="wide">${picture}</figure>`;
  if ("text/html" in bundle) {
    const download = "text/csv" in bundle &&
      `<a class="download" download="${escapeMarkup(file())}.csv" ` +
        `href="${escapeMarkup(dataAddress(bundle, "text/csv"))}">Download as CSV</a>`;
    return `<div class="wide">${whole(bundle["text/html"])}</div>${download || ""}`;
  }
  const marked = bundle["text/markdown"] ?? bundle["text/latex"];
  return marked ? prose.html(whole(marked)) : printed(plain);
}

/** A picture pasted into a cell is kept in the notebook. */
function withAttachments({ source, attachments }: Cell): string {
  let text = source;
  for (const [name, bundle] of Object.entries(attachments)) {
    const type = pictureType(bundle);
    if (type) text = text.replaceAll(`attachment:${name}`, () => dataAddress(bundle, type));
  }
  return text;
}

/** @param name the notebook's, which begins the name of each of its downloads */
export function cellsHtml(cells: readonly Cell[], name: string, prose: Prose): string {
  let downloads = 0;
  const fileOf = (bundle: Bundle): string => {
    const [caption] = whole(bundle["text/plain"] ?? "").toLowerCase().split("\n");
    const words = caption.match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? [];
    downloads++;
    return [name, downloads, ...words.slice(0, 6)].join("-");
  };
  const codeCell = ({ source, outputs }: Cell): string => {
    if (!source.trim()) return "";
    const code = highlighted(source, "typescript");
    const results = outputs.map(({ text = "", traceback, data }) =>
      data ? shown(data, prose, () => fileOf(data)) : printed(traceback?.join("\n") ?? text)
    );
    // With no output, the code is all that the cell has to show.
    const open = results.length === 0 ? " open" : "";
    return `<details${open}><summary>Code</summary><pre><code>${code}</code></pre></details>\n` +
      results.map((result) => `<div class="output">${result}</div>\n`).join("");
  };
  return cells.map((cell) => {
    if (cell.cell_type === "markdown") return prose.html(withAttachments(cell));
    return cell.cell_type === "code" ? codeCell(cell) : printed(cell.source);
  }).join("");
}
