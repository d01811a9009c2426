/** A rough cost for a run that has never been made, from its sizes alone. */
import { catalogueEntry } from "../corpora/catalogue.ts";
import type { RunSpec } from "./spec.ts";

/** What training sustains on two cores, with everything but the encoder's products as overhead. */
const OPERATIONS_PER_SECOND = 6e10;
const WORDS_PER_SENTENCE = 20;
/** A guess at how long a schedule that waits for a plateau lasts. */
const PLATEAU_EPOCHS = 100;

function encoderWeights(spec: RunSpec): number {
  if (spec.task === "dependency") return spec.parser.layers * 24 * spec.parser.hidden ** 2;
  const { layers, width, heads, headWidth, feedForward } = spec.parser.encoder;
  return layers * width * (2 * heads * headWidth + feedForward);
}

export function estimateSeconds(spec: RunSpec): number {
  const { schedule, batchSentences } = spec.training;
  const epoch = typeof spec.corpus === "string" ? catalogueEntry(spec.corpus).sentences.train : 1e4;
  const sentences = schedule.kind === "plateau" ? PLATEAU_EPOCHS * epoch : Math.max(
    schedule.length * (schedule.unit === "epochs" ? epoch : batchSentences),
    (schedule.leastSteps ?? 0) * batchSentences,
  );
  // A weight costs two operations forward and four backward, for each word.
  return 6 * encoderWeights(spec) * sentences * WORDS_PER_SENTENCE / OPERATIONS_PER_SECOND;
}

export function describeDuration(seconds: number): string {
  if (seconds < 60) return "under a minute";
  return seconds < 7200
    ? `about ${Math.round(seconds / 60)} min`
    : `about ${Math.round(seconds / 3600)} h`;
}
