/** The prose of Markdown and HTML, with its places in the file. Import it on demand. */
import { Parser } from "npm:htmlparser2@12.0.0";
import { frontmatter } from "npm:micromark-extension-frontmatter@2.0.0";
import { gfm } from "npm:micromark-extension-gfm@3.0.0";
import { parse, postprocess, preprocess } from "npm:micromark@4.0.3";
import { errorAt, notify } from "../../support/errors.ts";
import type { Format } from "../../support/lines.ts";
import { placeOf, settingOf, type Tokens } from "../sentence.ts";
import { codePointsIn } from "./splitter.ts";

const PARAGRAPH = "\n\n";

/** Plain text, and for each of its units the stretch of the file that wrote it. */
class Prose {
  text = "";
  readonly starts: number[] = [];
  readonly ends: number[] = [];

  /** A text of another length than its place, such as an entity's, has that place as a whole. */
  add(text: string, start: number, end = start): void {
    const isLiteral = text.length === end - start;
    for (let i = 0; i < text.length; i++) {
      this.starts.push(isLiteral ? start + i : start);
      this.ends.push(isLiteral ? start + i + 1 : end);
    }
    this.text += text;
  }
}

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

/** Any other element stands inside a line. */
const BLOCKS = setOf(`address article aside blockquote body button caption center dd details dialog
  div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu
  nav ol option p pre section summary table td textarea th tr ul`);
const UNSEEN = setOf("title script style template noscript iframe svg math rt rp");

/** @param offset that of `html` in the file */
function readHtml(html: string, prose: Prose, offset: number): void {
  const open = [{ unseen: false, verbatim: false }];
  const part = (name: string): void =>
    prose.add(BLOCKS.has(name) ? PARAGRAPH : "", offset + parser.startIndex);
  const parser: Parser = new Parser({
    onopentag(name, attributes): void {
      const { unseen, verbatim } = open.at(-1)!;
      const isCode = verbatim && name === "code";
      open.push({
        unseen: unseen || isCode || UNSEEN.has(name) || "hidden" in attributes,
        verbatim: verbatim || name === "pre",
      });
      if (name === "br") prose.add("\n", offset + parser.startIndex);
      part(name);
    },
    onclosetag(name): void {
      open.pop();
      part(name);
    },
    ontext(text): void {
      const { unseen, verbatim } = open.at(-1)!;
      if (unseen) return;
      const end = offset + parser.endIndex + 1;
      prose.add(verbatim ? text : text.replaceAll("\n", " "), offset + parser.startIndex, end);
    },
  });
  parser.end(html);
}

/** The kinds of micromark's tokens that are read, or passed over, whole. */
const LITERAL = setOf(`data characterEscapeValue codeTextData autolinkProtocol autolinkEmail
  literalAutolink`);
const HTML = setOf("htmlFlow htmlText characterReference");
const LEFT_OUT = setOf(`codeFenced codeIndented definition image resource reference yaml toml
  gfmFootnoteCall gfmFootnoteDefinitionLabel`);
const MARKDOWN_BLOCKS = setOf("paragraph atxHeading setextHeading tableHeader tableData htmlFlow");

function readMarkdown(source: string, prose: Prose, name: string): void {
  const parser = parse({ extensions: [gfm(), frontmatter(["yaml", "toml"])] });
  const events = postprocess(parser.document().write(preprocess()(source, undefined, true)));
  const indented = events.find(([, { type }]) => type === "codeIndented")?.[1].start.line;
  if (indented) {
    notify(`${name}:${indented}: indented lines are code in Markdown, and are left out`);
  }
  let done = 0;
  for (const [step, { type, start: { offset: start }, end: { offset: end } }] of events) {
    if (step === "exit" || start < done) continue;
    if (MARKDOWN_BLOCKS.has(type)) prose.add(PARAGRAPH, start);
    if (LITERAL.has(type)) prose.add(source.slice(start, end), start, end);
    else if (HTML.has(type)) readHtml(source.slice(start, end), prose, start);
    else if (type === "lineEnding") prose.add(" ", start);
    else if (type.startsWith("hardBreak")) prose.add("\n", start);
    else if (!LEFT_OUT.has(type)) continue;
    done = end;
  }
}

/** Moves sentences from their places in the prose to those in its file. */
function placedIn(source: string, { starts, ends }: Prose): (sentence: Tokens) => Tokens {
  let at = 0;
  let codePoint = 0;
  let line = 1;
  return (sentence) => {
    let firstLine: number | undefined;
    const places = sentence.places!.map((place, i, all) => {
      const [start, end] = [starts[place.start], ends[place.end - 1]];
      line += source.slice(at, start).split("\n").length - 1;
      firstLine ??= line;
      codePoint += codePointsIn(source, at, start);
      at = start;
      const codePoints = [codePoint, codePoint + codePointsIn(source, start, end)] as const;
      return placeOf(start, end, { ...settingOf(all, i), codePoints });
    });
    return { ...sentence, places, line: firstLine! };
  };
}

/** A document is held whole, and Markdown's reader takes far more time and memory than HTML's. */
const KINDS = {
  markdown: { read: readMarkdown, megabytes: 2 },
  html: { read: (html: string, prose: Prose) => readHtml(html, prose, 0), megabytes: 16 },
};

/** Offsets count as they do in a file of plain text. */
export function markupFormat(
  kind: keyof typeof KINDS,
  split: (text: string) => Tokens[],
): Format<Tokens> {
  const { read, megabytes } = KINDS[kind];
  return (name, emit) => {
    let source = "";
    return {
      takesNul: true,
      line(text, line): void {
        source += `${text}\n`;
        if (source.length <= megabytes * 1e6) return;
        const cause = `${kind} may have ${megabytes} million characters; cut the file in parts`;
        throw errorAt(name, line, cause);
      },
      end(): void {
        const prose = new Prose();
        read(source, prose, name);
        const place = placedIn(source, prose);
        for (const sentence of split(prose.text)) emit(place(sentence));
      },
    };
  };
}
