/**
 * Rules find words, and the sentences that end in a mark. A segmenter then cuts those sentences
 * where it sees an end with no mark, as after a heading, a greeting or a signature.
 */
import { writtenTokens } from "../../treebank/dependency.ts";
import type { Tokens } from "../../treebank/sentence.ts";
import { BULLET, isMarker } from "../../treebank/text/line_breaks.ts";
import type { Splitter, Splitting } from "../../treebank/text/splitter.ts";
import { CHARACTER, SENTENCE, TOKEN } from "./characters.ts";
import { BATCH, type Cutter } from "./splitter.ts";

/** The rules have already judged the space after such a run of characters. */
const MARKED = /[.!?…][\p{Pe}\p{Pf}"']*$/u;

/** A sentence as the segmenter reads it. */
interface Reading {
  readonly sentence: Tokens;
  readonly characters: string[];
  /** Where it may be cut: after so many words, which end with this character. */
  readonly gaps: { words: number; character: number }[];
}

function readingOf(sentence: Tokens): Reading {
  const { words, places, multiwords = [] } = sentence;
  const characters: string[] = [];
  const gaps: Reading["gaps"] = [];
  let run = "";
  for (const { last, form } of writtenTokens(words, multiwords)) {
    for (const [character] of form.matchAll(CHARACTER)) characters.push(character);
    run += form;
    if (places![last - 1].end === places![last]?.start) continue;
    characters.push(`${characters.pop()} `);
    const isJudged = MARKED.test(run) || BULLET.test(run) || isMarker(run);
    if (!isJudged && last < words.length) {
      gaps.push({ words: last, character: characters.length - 1 });
    }
    run = "";
  }
  return { sentence, characters, gaps };
}

/** The words from `from` up to `to`, as a sentence. It keeps the line of the whole. */
function partOf(
  { words, places, multiwords = [], line }: Tokens,
  from: number,
  to: number,
): Tokens {
  const own = multiwords.filter(({ first }) => from < first && first <= to)
    .map(({ first, last, form }) => ({ first: first - from, last: last - from, form }));
  return {
    words: words.slice(from, to),
    places: places!.slice(from, to),
    line,
    ...(own.length > 0 && { multiwords: own }),
  };
}

export function withUnmarkedEnds(rules: Splitting, cutter: Cutter): Splitting {
  return (emit): Splitter => {
    let waiting: Reading[] = [];
    let waitingCharacters = 0;

    function flush(): void {
      const readings = waiting;
      waiting = [];
      waitingCharacters = 0;
      const cuts = cutter.cut(readings.map(({ characters }) => ({ words: characters })));
      readings.forEach(({ sentence, gaps }, i) => {
        const ends = gaps.filter(({ character }) => cuts[i].endings[character] >= TOKEN + SENTENCE);
        const bounds = [0, ...ends.map(({ words }) => words), sentence.words.length];
        bounds.slice(1).forEach((to, k) => emit(partOf(sentence, bounds[k], to)));
      });
    }

    const splitter = rules((sentence) => {
      const reading = readingOf(sentence);
      waiting.push(reading);
      waitingCharacters += reading.characters.length;
      if (waitingCharacters >= BATCH) flush();
    });
    return {
      add: (stretch) => splitter.add(stretch),
      pause: flush,
      end(): void {
        splitter.end();
        flush();
      },
    };
  };
}
