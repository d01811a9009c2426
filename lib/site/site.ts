/** The site: a front page, a page for each executed notebook, and the manual, all in one folder. */
import { basename, join, posix } from "node:path";
import { parse } from "npm:csv-parse@7.0.3/sync";
import { exists, readBytes, writeAtomically } from "../support/files.ts";
import { packagePath } from "../support/paths.ts";
import { cellsHtml } from "./cells.ts";
import { frontPage, type Verdict } from "./front.ts";
import { type Link, type Page, pageHtml } from "./page.ts";
import { PLAYGROUND } from "./playground.ts";
import { Prose } from "./prose.ts";

const VERDICTS = "results/tables/verdicts.csv";
const MENU: Link[] = [
  { text: "parselab", href: "index.html" },
  { text: "Verdicts", href: "index.html#verdicts" },
  { text: "Notebooks", href: "index.html#notebooks" },
  { text: "Manual", href: "index.html#manual" },
  { text: "Playground", href: PLAYGROUND },
];
/** The studies that have no notebook. */
const IN_THE_MANUAL: Record<string, Link> = {
  baselines: { text: "Baselines", href: "runs.html#baselines" },
  graph_parsers: { text: "Two graph parsers", href: "runs.html#two-graph-parsers" },
};

/** A file that becomes a page. Its path is from the top of the package, as links count it. */
interface Source {
  readonly path: string;
  html(prose: Prose): string;
}

const fileOf = (path: string): string => posix.basename(path).replace(/\.(md|ipynb)$/, ".html");

function manualSources(): Source[] {
  const docs = Array.from(Deno.readDirSync(packagePath("docs")), ({ name }) => `docs/${name}`);
  // The README lists the guides first, and then the reference.
  const readme = Deno.readTextFileSync(packagePath("README.md"));
  const pages = docs.filter((path) => path.endsWith(".md"))
    .sort((a, b) => readme.lastIndexOf(`(${a})`) - readme.lastIndexOf(`(${b})`));
  return ["README.md", ...pages].map((path) => ({
    path,
    html: (prose) => prose.html(Deno.readTextFileSync(packagePath(path))),
  }));
}

/** Leads each link to its page, or else to a copy of its file. */
class Links {
  readonly files = new Set<string>();

  constructor(private readonly pages: ReadonlySet<string>) {}

  copyOf(path: string): string {
    this.files.add(path);
    return encodeURI(`files/${path}`);
  }

  from(source: string, target: string): string | undefined {
    if (/^([a-z][a-z\d+.-]*:|#|\/\/)/i.test(target)) return target;
    const [file, fragment] = target.split("#");
    const path = posix.join(posix.dirname(source), decodeURIComponent(file));
    if (this.pages.has(path)) {
      return encodeURIComponent(fileOf(path)) + (fragment ? `#${fragment}` : "");
    }
    const isOurs = !path.startsWith("..") && exists(packagePath(path));
    return isOurs && Deno.statSync(packagePath(path)).isFile ? this.copyOf(path) : undefined;
  }
}

interface Rendered extends Page {
  readonly file: string;
}

function rendered({ path, html }: Source, links: Links): Rendered {
  const prose = new Prose((target) => links.from(path, target));
  const body = html(prose);
  const { headings } = prose;
  return { file: fileOf(path), title: headings[0]?.text ?? posix.basename(path), body, headings };
}

const linkTo = ({ title, file }: Rendered): Link => ({
  text: title,
  href: encodeURIComponent(file),
});

function neighbours(links: readonly Link[], i: number): Link[] {
  const [before, after] = [links[i - 1], links[i + 1]];
  return [
    before && { ...before, text: `← ${before.text}` },
    after && { ...after, text: `${after.text} →` },
  ].filter(Boolean);
}

/** @param executed the paths of executed notebooks, in the order in which they are read */
export async function writeSite(
  folder: string,
  executed: readonly string[],
  scale: string,
): Promise<void> {
  const notebookSources = executed.map((file): Source => ({
    path: `notebooks/${basename(file)}`,
    html: (prose) => cellsHtml(Deno.readTextFileSync(file), prose),
  }));
  const sources = [notebookSources, manualSources()];
  const links = new Links(new Set(sources.flat().map(({ path }) => path)));
  const [notebooks, manual] = sources.map((some) => some.map((source) => rendered(source, links)));

  const linkOf = (study: string): Link => {
    const page = notebooks.find(({ file }) => file.endsWith(`_${study}.html`));
    if (page) return linkTo(page);
    return IN_THE_MANUAL[study] ??
      { text: study.replaceAll("_", " "), href: "runs.html#experiments" };
  };
  const front = frontPage({
    scale,
    verdicts: parse<Verdict>(Deno.readTextFileSync(packagePath(VERDICTS)), { columns: true }),
    linkOf,
    notebooks: notebooks.map(linkTo),
    manual: manual.map(linkTo),
    table: { text: "Download every verdict as CSV", href: links.copyOf(VERDICTS) },
  });

  for (const path of links.files) {
    await writeAtomically(join(folder, "files", path), await readBytes(packagePath(path)));
  }
  for (const page of manual) await writeAtomically(join(folder, page.file), pageHtml(page, MENU));
  for (const [i, page] of notebooks.entries()) {
    const onward = neighbours(notebooks.map(linkTo), i);
    await writeAtomically(join(folder, page.file), pageHtml(page, MENU, onward));
  }
  await writeAtomically(join(folder, "index.html"), pageHtml(front, MENU));
}
