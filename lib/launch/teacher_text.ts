/** The sentences that a teacher parses for its student, without any that the student is scored on. */
import { shippedMarks, wordsOfCorpus } from "../corpora/benchmarks.ts";
import { HeldOut } from "../corpora/held_out.ts";
import { sentencesOf, type TextReading } from "../corpora/sentences.ts";
import { type Distillation, MOST_DISTILLED } from "../runs/distillation.ts";
import { ParselabError } from "../support/errors.ts";
import { stopIfAsked } from "../support/stop.ts";

/** @param ownHeldOut the words of the run's dev and test sentences */
export async function usableSentences(
  { text, sentences: wanted, corpora = [], without = [] }: Distillation,
  reading: TextReading,
  ownHeldOut: readonly string[][],
): Promise<{ sentences: string[][]; leftOut: number }> {
  let heldOut = ownHeldOut;
  for (const id of without) {
    await stopIfAsked(reading.signal);
    const { dev, test } = await wordsOfCorpus(id);
    heldOut = heldOut.concat(dev, test);
  }
  const ofText = new HeldOut("alike", heldOut, await shippedMarks());
  const sentences: string[][] = [];
  files: for await (const run of sentencesOf(text, reading)) {
    for (const words of run) {
      if (ofText.admits(words)) sentences.push(words);
      if (sentences.length === wanted) break files;
    }
    if (sentences.length > MOST_DISTILLED) {
      throw new ParselabError(
        `the text has over ${MOST_DISTILLED} sentences; choose fewer with --sentences`,
      );
    }
  }
  if (sentences.length === 0) {
    const but = ofText.leftOut > 0 ? " but those of dev and test sets" : "";
    throw new ParselabError(`${text.join(", ")}: no sentence${but}`);
  }

  const ofCorpora = new HeldOut("overlapping", corpora.length > 0 ? heldOut : []);
  for (const id of corpora) {
    await stopIfAsked(reading.signal);
    for (const words of (await wordsOfCorpus(id)).train) {
      if (ofCorpora.admits(words)) sentences.push(words);
    }
  }
  return { sentences, leftOut: ofText.leftOut + ofCorpora.leftOut };
}
