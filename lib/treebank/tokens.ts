/** Sentences from text that is already split into tokens. */
import { notify, quote } from "../support/errors.ts";
import type { LineReader } from "../support/lines.ts";
import type { Tokens } from "./sentence.ts";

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
