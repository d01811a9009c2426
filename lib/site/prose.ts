/** Markdown and code as HTML. Equations become MathML, which a browser sets with no font or script. */
import { katex } from "npm:@mdit/plugin-katex@0.25.2";
import highlighter from "npm:highlight.js@11.13.0/lib/common";
import MarkdownIt from "npm:markdown-it@15.2.2";
import { escapeMarkup } from "../display/escape.ts";

export interface Heading {
  readonly level: number;
  readonly text: string;
  readonly id: string;
}

/** Where a link of the source leads on the site, or undefined if the site has no such place. */
export type Relink = (target: string, isPicture: boolean) => string | undefined;

export function highlighted(code: string, language: string): string {
  if (!highlighter.getLanguage(language)) return escapeMarkup(code);
  return highlighter.highlight(code, { language }).value;
}

const markdown = new MarkdownIt({ html: true, highlight: highlighted })
  .use(katex, { output: "mathml" });
markdown.renderer.rules.table_open = () => '<div class="wide"><table>';
markdown.renderer.rules.table_close = () => "</table></div>";

/** The prose of one page, whose headings it gathers. */
export class Prose {
  readonly headings: Heading[] = [];

  constructor(private readonly relink: Relink) {}

  /** GitHub's name for a heading, so that one link serves both places. */
  #idOf(text: string): string {
    const plain = text.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-");
    const taken = new Set(this.headings.map(({ id }) => id));
    let id = plain;
    for (let repeat = 1; taken.has(id); repeat++) id = `${plain}-${repeat}`;
    return id;
  }

  html(source: string): string {
    const tokens = markdown.parse(source, {});
    tokens.forEach((token, i) => {
      if (token.type !== "heading_open") return;
      const text = tokens[i + 1].children!.map(({ content }) => content).join("");
      const id = this.#idOf(text);
      token.attrSet("id", id);
      this.headings.push({ level: Number(token.tag.slice(1)), text, id });
    });
    for (const token of tokens.flatMap(({ children }) => children ?? [])) {
      const attribute = token.type === "image" ? "src" : "href";
      const target = token.attrGet(attribute);
      if (target === null) continue;
      const place = this.relink(String(target), token.type === "image");
      if (place === undefined) token.attrs = token.type === "image" ? [["alt", ""]] : [];
      else token.attrSet(attribute, place);
    }
    return markdown.renderer.render(tokens, markdown.options, {});
  }
}
