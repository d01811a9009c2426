/** The sentences that a teacher parses for its student, without any that the student is scored on. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import { type Corpus, loadCorpus } from "../corpora/corpus.ts";
import { sentencesOf } from "../corpora/text.ts";
import { wordsIn } from "../evaluate/calibration.ts";
import { type Distillation, MOST_DISTILLED } from "../runs/distillation.ts";
import { range } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { keyOf } from "./overlap.ts";

/** Two treebanks may hold one passage, cut into other sentences. So many words in a row show it. */
const SHARED_RUN = 8;

function runsOf(sentence: readonly string[]): string[] {
  const words = sentence.map((word) => keyOf([word])).filter(Boolean);
  const starts = range(Math.max(0, words.length - SHARED_RUN + 1));
  return starts.map((start) => words.slice(start, start + SHARED_RUN).join(" "));
}

async function wordsOfCorpus(id: string): Promise<Corpus<string[]>> {
  const { train, dev, test } = await loadCorpus(catalogueEntry(id).task, id);
  return { train: train.map(wordsIn), dev: dev.map(wordsIn), test: test.map(wordsIn) };
}

/** @param ownHeldOut the words of the run's dev and test sentences */
export async function usableSentences(
  { text, sentences: wanted, corpora = [], without = [] }: Distillation,
  ownHeldOut: readonly string[][],
): Promise<string[][]> {
  let heldOut = ownHeldOut;
  for (const id of without) {
    const { dev, test } = await wordsOfCorpus(id);
    heldOut = heldOut.concat(dev, test);
  }
  const excluded = new Set(heldOut.map(keyOf));
  const sentences: string[][] = [];
  let leftOut = 0;
  reading: for await (const run of sentencesOf(text)) {
    for (const words of run) {
      if (excluded.has(keyOf(words))) leftOut++;
      else sentences.push(words);
      if (sentences.length === wanted) break reading;
    }
    if (sentences.length > MOST_DISTILLED) {
      throw new ParselabError(
        `the text has over ${MOST_DISTILLED} sentences; choose fewer with --sentences`,
      );
    }
  }
  if (sentences.length === 0) {
    throw new ParselabError(`${text.join(", ")}: no sentence but those of the dev and test sets`);
  }

  const excludedRuns = new Set(corpora.length > 0 ? heldOut.flatMap(runsOf) : []);
  for (const id of corpora) {
    for (const words of (await wordsOfCorpus(id)).train) {
      const held = excluded.has(keyOf(words)) || runsOf(words).some((run) => excludedRuns.has(run));
      if (held) leftOut++;
      else sentences.push(words);
    }
  }
  if (leftOut > 0) notify(`Left out of the text: ${leftOut} dev or test sentence(s).`);
  return sentences;
}
