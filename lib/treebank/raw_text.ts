/** Sentences from text: by rules, with each word's place, or as its spaces already split it. */
import { notify, ParselabError, quote } from "../support/errors.ts";
import type { Format, LineReader } from "../support/lines.ts";
import { isBlank, type Tokens } from "./sentence.ts";
import { EnglishSplitter } from "./text/english.ts";
import type { TokenStyle } from "./text/english_words.ts";
import { formatOf, sentencesOf, type Splitting } from "./text/splitter.ts";
import { UnicodeSplitter } from "./text/unicode.ts";

export type { TokenStyle };

export function localeOf(language: string): Intl.Locale {
  try {
    const locale = new Intl.Locale(language);
    if (/^[a-z]{2,3}\b/i.test(language)) return locale;
  } catch { /* It is refused below. */ }
  throw new ParselabError(`${quote(`${language}`)} is not a language code, such as en, fr or zh`);
}

/** @param byLine whether each line is one sentence */
export function rules(language: string, style: TokenStyle, byLine: boolean): Splitting {
  const locale = localeOf(language);
  if (locale.language === "en") return (emit) => new EnglishSplitter(style, byLine, emit);
  return (emit) => new UnicodeSplitter(locale, byLine, emit);
}

/** Offsets count a line end as one character, and no byte-order mark, however a file was saved. */
export function textFormat(language: string, style: TokenStyle = "ud"): Format<Tokens> {
  return formatOf(rules(language, style, false));
}

/** One untokenised sentence a line, with offsets as `textFormat` counts. Blank lines give none. */
export function lineFormat(language: string, style: TokenStyle = "ud"): Format<Tokens> {
  return formatOf(rules(language, style, true));
}

/** Offsets are those of `text` itself. */
export function splitText(text: string, language: string, style: TokenStyle = "ud"): Tokens[] {
  return sentencesOf(rules(language, style, false), text);
}

/** A sentence a line, split at spaces and tabs. A no-break space inside a token stays. */
export function tokensFormat(source: string, emit: (tokens: Tokens) => void): LineReader {
  let warned = false;
  return {
    line(text, line): void {
      const words = text.split(/[ \t\f\v]+/).filter((word) => !isBlank(word));
      const spaced = !warned && words.find((word) => /\s/.test(word));
      if (spaced) {
        notify(
          `${source}:${line}: ${quote(spaced)} is one token, as only plain spaces and tabs split`,
        );
        warned = true;
      }
      if (words.length > 0) emit({ words, line });
    },
  };
}
