/** The site: the answers, the claims, a page for each notebook, and the manual, all in one folder. */
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { unescape } from "node:querystring";
import { parse } from "npm:csv-parse@7.0.3/sync";
import { gridOf, html } from "../display/grid.ts";
import { exists, readBytes, writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { CLAIMS, claimsPage, type Line, VERDICTS } from "./claims.ts";
import { frontPage } from "./front.ts";
import { cellsHtml, readCells } from "./notebook.ts";
import { type Link, listOf, type Page, pageHtml } from "./page.ts";
import { PLAYGROUND } from "./playground.ts";
import { Prose } from "./prose.ts";

const MENU: Link[] = [
  { text: "parselab", href: "index.html" },
  { text: "Claims", href: CLAIMS },
  { text: "Notebooks", href: "contents.html#notebooks" },
  { text: "Manual", href: "contents.html#manual" },
  { text: "Glossary", href: "glossary.html" },
  { text: "Playground", href: PLAYGROUND },
];

const PICTURES: Record<string, string> = {
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
};

const isFile = (path: string): boolean => exists(path) && Deno.statSync(path).isFile;
const fileOf = (path: string): string => `${basename(path, extname(path))}.html`;

/**
 * A page of prose. Its pictures go into it, so that it can be sent by itself.
 *
 * @param path its source, from which its links count
 * @param placeOf where a link to another file leads, if anywhere
 */
function pageOf(
  path: string,
  content: (prose: Prose) => string,
  placeOf: (path: string) => string | undefined,
): Page {
  const prose = new Prose((target, isPicture) => {
    if (/^([a-z][a-z\d+.-]*:|#|\/\/)/i.test(target)) return target;
    const [address, fragment] = target.split("#");
    const file = resolve(dirname(path), unescape(address));
    if (!isFile(file)) return;
    const type = PICTURES[extname(file).toLowerCase()];
    if (isPicture) return type && `data:${type};base64,${Deno.readFileSync(file).toBase64()}`;
    const place = placeOf(file);
    return place && encodeURI(place) + (fragment ? `#${fragment}` : "");
  });
  const body = content(prose);
  const { headings } = prose;
  return { title: headings[0]?.text ?? basename(path), body, headings };
}

/** A user's notebook as one page, which leads to no other file. */
export async function sharedPage(path: string, executed: string): Promise<string> {
  const cells = await readCells(executed);
  const name = basename(path, extname(path));
  return pageHtml(pageOf(path, (prose) => cellsHtml(cells, name, prose), () => undefined), []);
}

function linesOf(path: string): Line[] {
  return parse<Line>(Deno.readTextFileSync(path), { columns: true });
}

/** A link in the prose leads to this, where the table's own file would download. */
function tablePage(path: string, download: string): Page {
  const lines = linesOf(path);
  const columns = Object.keys(lines[0])
    .map((name) => ({ name, values: lines.map((line) => line[name]) }));
  const title = `The runs of ${basename(path, ".csv").replaceAll("_", " ")}`;
  const body = `<h1>${title}</h1>\n<div class="output"><div class="wide">${
    html(gridOf(columns), "")
  }</div>
<a class="download" download="${basename(path)}" href="${download}">Download as CSV</a></div>`;
  return { title, body, headings: [] };
}

function manualPaths(): string[] {
  const docs = Array.from(Deno.readDirSync(packagePath("docs")), ({ name }) => `docs/${name}`);
  // The README lists the guides first, and then the reference.
  const readme = Deno.readTextFileSync(packagePath("README.md"));
  const pages = docs.filter((path) => path.endsWith(".md"))
    .sort((a, b) => readme.lastIndexOf(`(${a})`) - readme.lastIndexOf(`(${b})`));
  return ["README.md", ...pages].map((path) => packagePath(path));
}

function neighbours(links: readonly Link[], i: number): Link[] {
  const [before, after] = [links[i - 1], links[i + 1]];
  return [
    before && { ...before, text: `← ${before.text}` },
    after && { ...after, text: `${after.text} →` },
  ].filter(Boolean);
}

/** @param executed an executed copy of each of our notebooks, in the order in which they are read */
export async function writeSite(folder: string, executed: readonly string[]): Promise<void> {
  const notebooks = executed.map((copy) => packagePath("notebooks", basename(copy)));
  const manual = manualPaths();
  const pages = new Map<string, Page>();
  const copies = new Map<string, string>();
  const copyOf = (path: string): string => {
    copies.set(path, join("files", relative(packagePath(), path)));
    return copies.get(path)!;
  };
  const placeOf = (path: string): string | undefined => {
    if (notebooks.includes(path) || manual.includes(path)) return fileOf(path);
    if (path === packagePath(VERDICTS)) return CLAIMS;
    if (relative(packagePath(), path).startsWith("..")) return;
    if (dirname(path) !== packagePath("results", "tables")) return copyOf(path);
    pages.set(`table-${fileOf(path)}`, tablePage(path, copyOf(path)));
    return `table-${fileOf(path)}`;
  };

  for (const [i, path] of notebooks.entries()) {
    const cells = await readCells(executed[i]);
    const name = basename(path, ".ipynb");
    pages.set(fileOf(path), pageOf(path, (prose) => cellsHtml(cells, name, prose), placeOf));
  }
  for (const path of manual) {
    const text = Deno.readTextFileSync(path);
    pages.set(fileOf(path), pageOf(path, (prose) => prose.html(text), placeOf));
  }
  const [articles, guides] = [notebooks, manual].map((paths) =>
    paths.map(fileOf).map((file) => ({ text: pages.get(file)!.title, href: encodeURI(file) }))
  );
  const contents = `<h1>Contents</h1>\n<h2 id="notebooks">Notebooks</h2>${listOf(articles)}
<h2 id="manual">Manual</h2>${listOf(guides)}`;
  pages.set("contents.html", { title: "Contents", body: contents, headings: [] });
  const verdicts = linesOf(packagePath(VERDICTS));
  pages.set(CLAIMS, claimsPage(verdicts, copyOf(packagePath(VERDICTS))));
  pages.set("index.html", frontPage(verdicts, linesOf(packagePath("results/tables/english.csv"))));

  for (const [path, copy] of copies) {
    await writeAtomically(join(folder, copy), await readBytes(path));
  }
  for (const [file, page] of pages) {
    const place = notebooks.map(fileOf).indexOf(file);
    const onward = place < 0 ? [] : neighbours(articles, place);
    await writeAtomically(join(folder, file), pageHtml(page, MENU, onward));
  }
}
