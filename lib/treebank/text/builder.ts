/** Gathers written tokens into sentences, with their words' places, within a parser's limits. */
import {
  MAX_SENTENCE_LENGTH,
  MAX_WORDS,
  type Multiword,
  type Place,
  type Tokens,
} from "../sentence.ts";

/** A token as it is written, and the one or more words that it stands for. */
export interface Token extends Place {
  readonly form: string;
  readonly words: readonly string[];
  readonly line: number;
}

/** A sentence with no end goes out in lots of this many words, so that memory stays bounded. */
const MOST_HELD = 100 * MAX_WORDS;

function placesOf({ form, words, start, end }: Token): Place[] {
  if (words.length === 1 || words.join("") !== form) return words.map(() => ({ start, end }));
  // Counted back from the end, so that the first word covers any line break inside the token.
  let to = end - form.length;
  return words.map((word, i) => {
    const from = i === 0 ? start : to;
    to += word.length;
    return { start: from, end: to };
  });
}

export class SentenceBuilder {
  #held: Token[] = [];
  #words = 0;
  #characters = 0;
  /** Whether this sentence has passed a limit, so that each of its lines goes out alone. */
  #byLine = false;

  constructor(private readonly emit: (sentence: Tokens) => void) {}

  add(token: Token): void {
    if (this.#byLine && token.line !== this.#held.at(-1)?.line) this.#release();
    this.#held.push(token);
    this.#words += token.words.length;
    this.#characters += token.form.length;
    if (!this.#byLine && (this.#words > MAX_WORDS || this.#characters > MAX_SENTENCE_LENGTH)) {
      this.#byLine = true;
      const lines = [...Map.groupBy(this.#held, ({ line }) => line).values()];
      this.#held = lines.pop()!;
      for (const line of lines) this.emit(this.#sentence(line));
    }
    if (this.#held.length >= MOST_HELD) this.#release();
  }

  end(): void {
    this.#release();
    this.#byLine = false;
  }

  #release(): void {
    const tokens = this.#held;
    this.#held = [];
    this.#words = 0;
    this.#characters = 0;
    if (tokens.length > 0) this.emit(this.#sentence(tokens));
  }

  #sentence(tokens: readonly Token[]): Tokens {
    const words: string[] = [];
    const places: Place[] = [];
    const multiwords: Multiword[] = [];
    for (const token of tokens) {
      const first = words.length + 1;
      words.push(...token.words);
      places.push(...placesOf(token));
      if (words.length > first) multiwords.push({ first, last: words.length, form: token.form });
    }
    return { words, places, line: tokens[0].line, ...(multiwords.length > 0 && { multiwords }) };
  }
}
