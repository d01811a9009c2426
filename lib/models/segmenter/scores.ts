/** How nearly a splitting finds a treebank's tokens, words and sentences in its text. */
import { METRICS } from "../../evaluate/counts.ts";
import { writtenTokens } from "../../treebank/dependency.ts";
import type { Tokens } from "../../treebank/sentence.ts";
import type { Expansion } from "./characters.ts";
import type { Paragraph } from "./written.ts";

/** F1 percentages. */
export type SegmentationScores = Record<"tokens" | "words" | "sentences", number>;

export function textOf(paragraphs: readonly Paragraph[]): string {
  return paragraphs.map((sentences) =>
    sentences.flat().map(({ form, spaceAfter }) => spaceAfter ? `${form} ` : form).join("")
  ).join("\n\n");
}

function tokensOf({ words, multiwords = [] }: Tokens): Expansion[] {
  return writtenTokens(words, multiwords)
    .map(({ first, last, form }) => ({ form, words: words.slice(first - 1, last) }));
}

/** Each item by its span over the characters that are no space or _ for one, as UD's scorer aligns them. */
function spansOf(sentences: readonly Expansion[][]): Record<keyof SegmentationScores, Set<string>> {
  const [tokens, words, whole] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let end = 0;
  for (const sentence of sentences) {
    const first = end;
    for (const token of sentence) {
      const start = end;
      end += token.form.replace(/[\s_]/g, "").length;
      tokens.add(`${start} ${end}`);
      // Stricter than that scorer, which also matches the words of tokens that differ.
      token.words.forEach((word, k) => words.add(`${start} ${end} ${k} ${word.toLowerCase()}`));
    }
    whole.add(`${first} ${end}`);
  }
  return { tokens, words, sentences: whole };
}

/** @param sentences what was found in the `textOf` those paragraphs */
export function scoreSplitting(
  sentences: readonly Tokens[],
  paragraphs: readonly Paragraph[],
): SegmentationScores {
  const gold = spansOf(paragraphs.flat());
  const found = spansOf(sentences.map(tokensOf));
  const f1 = (level: keyof SegmentationScores): number =>
    METRICS.f1({
      matched: gold[level].intersection(found[level]).size,
      gold: gold[level].size,
      predicted: found[level].size,
    });
  return { tokens: f1("tokens"), words: f1("words"), sentences: f1("sentences") };
}
