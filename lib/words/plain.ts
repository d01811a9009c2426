/** `plain` words: a sentence as edited text would have it, whatever its capitals and quotation marks. */
import type { WordRepresentation, WordsKind } from "../network/representation.ts";
import { remembering } from "../support/vocabulary.ts";
import type { Sentence } from "../treebank/sentence.ts";
import { spelling, straightQuote } from "../treebank/spelling.ts";

const CAPITAL = /\p{Lu}/u;

/** One word in capitals may be an acronym, so it takes two. */
function isInCapitals(words: readonly string[]): boolean {
  if (words.some((word) => /\p{Ll}/u.test(word))) return false;
  return words.filter((word) => CAPITAL.test(word)).length >= 2;
}

function inSentenceCase(words: readonly string[]): string[] {
  const first = words.findIndex((word) => CAPITAL.test(word));
  return words.map((word, i) => {
    const lower = word.toLowerCase();
    if (i !== first && word !== "I") return lower;
    return lower.replace(/\p{Ll}/u, (letter) => letter.toUpperCase());
  });
}

const straightened = remembering((word) => straightQuote(spelling(word)));

export function plainWords(words: readonly string[]): string[] {
  const straight = words.map(straightened);
  return isInCapitals(straight) ? inSentenceCase(straight) : straight;
}

function plainSentences(sentences: readonly Sentence[]): Sentence[] {
  return sentences.map((sentence) => ({ ...sentence, words: plainWords(sentence.words) }));
}

/** The same kind of words, which learns from and reads only plain sentences. */
export function readingPlainly(kind: WordsKind): WordsKind {
  return {
    ...kind,
    fit: (settings, sentences) => kind.fit(settings, plainSentences(sentences)),
    extend: (settings, known, sentences) =>
      kind.extend?.(settings, known, plainSentences(sentences)),
    build(settings, state, parameters): WordRepresentation {
      const words = kind.build(settings, state, parameters);
      return {
        width: words.width,
        embed: (sentences, noise) => words.embed(plainSentences(sentences), noise),
      };
    },
  };
}
