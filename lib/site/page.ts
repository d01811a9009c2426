/** What surrounds each page. A page carries its style and scripts, so it can be sent by itself. */
import { escapeMarkup } from "../display/escape.ts";
import { plotlySource } from "../display/plotly_source.ts";
import { packagePath } from "../support/paths.ts";
import type { Heading } from "./prose.ts";

export interface Link {
  readonly text: string;
  readonly href: string;
}

export interface Page {
  readonly title: string;
  readonly body: string;
  readonly headings: readonly Heading[];
}

const asset = (name: string): string => Deno.readTextFileSync(packagePath("lib", "site", name));

export function anchor({ text, href }: Link): string {
  return `<a href="${escapeMarkup(href)}">${escapeMarkup(text)}</a>`;
}

export function listOf(links: readonly Link[]): string {
  return `<ul>${links.map((link) => `<li>${anchor(link)}</li>`).join("")}</ul>`;
}

function contentsOf(headings: readonly Heading[]): string {
  const sections = headings.filter(({ level }) => level === 2);
  if (sections.length < 2) return "";
  const links = sections.map(({ text, id }) => ({ text, href: `#${id}` }));
  return `<nav class="contents" aria-label="Contents">${listOf(links)}</nav>`;
}

/** @param menu the links at the top; `onward` has those at the foot */
export function pageHtml(page: Page, menu: readonly Link[], onward: readonly Link[] = []): string {
  const { title, body, headings } = page;
  const plotly = body.includes("<figure data-plotly") ? `<script>${plotlySource()}</script>` : "";
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title)}</title>
<style>${asset("style.css")}</style>
${
    menu.length > 0
      ? `<header><nav aria-label="Site">${menu.map(anchor).join("")}</nav></header>`
      : ""
  }
<main>
${body.replace("</h1>", () => `</h1>${contentsOf(headings)}`)}
</main>
<footer>${onward.map(anchor).join("")}</footer>
${plotly}
<script type="module">${asset("fit.js")}</script>
</html>
`;
}
