/** Sentences from plain text, and from text that is already split into tokens. */
import { notify, quote } from "../support/errors.ts";
import type { LineReader } from "../support/lines.ts";

export interface Tokens {
  readonly words: string[];
  /** For each word, whether the next follows it with no space. */
  readonly joined?: boolean[];
  readonly line: number;
}

/** A sentence a line, split at spaces and tabs. A no-break space inside a token stays. */
export function tokensFormat(source: string, emit: (tokens: Tokens) => void): LineReader {
  let warned = false;
  return {
    line(text, line): void {
      const words = text.split(/[ \t\f\v]+/).filter((word) => word.trim() !== "");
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

/** English treebanks split these endings from their word. */
const CLITIC = /(?<=.)(?=(?:n['’]t|['’](?:s|m|d|ll|re|ve))$)/i;
/** A full stop after one of these ends no sentence. */
const TITLE = /\b(?:Mrs?|Ms|Dr|Prof|St)\.\s*$/;

/** Running text, split by Unicode's rules. A line break always ends a sentence. */
export function textFormat(_: string, emit: (tokens: Tokens) => void): LineReader {
  const sentences = new Intl.Segmenter("en", { granularity: "sentence" });
  const tokens = new Intl.Segmenter("en", { granularity: "word" });
  return {
    line(text, line): void {
      let words: string[] = [], joined: boolean[] = [];
      for (const { segment: sentence, index } of sentences.segment(text)) {
        for (const chunk of sentence.match(/\S+/g) ?? []) {
          const parts = TITLE.test(chunk) && chunk.length <= 5
            ? [chunk]
            : Array.from(tokens.segment(chunk), ({ segment }) => segment.split(CLITIC)).flat();
          parts.forEach((part, i) => (words.push(part), joined.push(i < parts.length - 1)));
        }
        const more = index + sentence.length < text.length;
        if (words.length === 0 || (more && TITLE.test(sentence))) continue;
        emit({ words, joined, line });
        words = [], joined = [];
      }
    },
  };
}
