/** Trains a segmenter on a treebank's own text. */
import { type Network, openNetwork } from "../models/network.ts";
import type { Cuts } from "../models/segmenter/characters.ts";
import type { SegmenterSpec } from "../models/segmenter/entry.ts";
import { labelled, varied, windowsOf } from "../models/segmenter/examples.ts";
import { extendInventory, fitInventory } from "../models/segmenter/inventory.ts";
import { segmenter } from "../models/segmenter/model.ts";
import { scoreSplitting, type SegmentationScores, textOf } from "../models/segmenter/scores.ts";
import { learnedSplitter } from "../models/segmenter/splitter.ts";
import { type WrittenText, writtenText } from "../models/segmenter/written.ts";
import type { Example } from "../network/model.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { range } from "../support/arrays.ts";
import { notify } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import type { DependencyTree } from "../treebank/dependency.ts";
import type { Phrase } from "../treebank/tree.ts";
import type { Training } from "./loop.ts";
import { type Home, trainPart } from "./part.ts";
import type { Watch } from "./progress.ts";
import { startingNetwork } from "./start.ts";

export interface Segmenting {
  readonly network: StoredNetwork;
  readonly dev: SegmentationScores;
  /** What the treebank did not let it learn. The user has been told. */
  readonly notes: string[];
}

/** A small treebank is written out several times over, in other ways, to about this size. */
const ENOUGH_WINDOWS = 20_000;
const MOST_COPIES = 24;

function notesOn({ paragraphs, guessed }: WrittenText): string[] {
  if (guessed === 0) return [];
  const sentences = paragraphs.flat();
  const note = `${guessed} of ${sentences.length} training sentences have no "# text" that their ` +
    "tokens spell, and none has SpaceAfter=No, so the segmenter cannot learn how they were " +
    "spaced. Their spaces were guessed from script and punctuation, and dev scores on guessed " +
    "text are higher than real text will give.";
  const multiwords = sentences.some((tokens) => tokens.some(({ words }) => words.length > 1));
  return multiwords ? [note] : [note, "The treebank has no multiword tokens, so none is learned."];
}

export async function trainSegmenter(
  spec: SegmenterSpec,
  place: Home,
  corpus: Record<"train" | "dev", readonly (DependencyTree | Phrase)[]>,
  watch: Watch,
): Promise<Segmenting> {
  const train = writtenText(corpus.train);
  const dev = writtenText(corpus.dev).paragraphs;
  const notes = notesOn(train);
  for (const note of notes) notify(note);
  const scoresOf = (network: Network<Cuts>): SegmentationScores =>
    scoreSplitting(learnedSplitter(network).split(textOf(dev)), dev);

  const start = async (): Promise<Training<Cuts>> => {
    const { settings, window, seed } = spec;
    const random = new Random(seed, "windows");
    const glued = spec.glued === undefined ? undefined : new RegExp(spec.glued, "u");
    const marks = settings.lexicon && train.marks;
    const copy = (): Example<Cuts>[] =>
      varied(train.paragraphs, random, glued)
        .flatMap((paragraph) => windowsOf(labelled(paragraph, marks), window, random));
    const first = copy();
    const copies = Math.min(Math.ceil(ENOUGH_WINDOWS / first.length), MOST_COPIES);
    const examples = first.concat(range(copies - 1).flatMap(copy));
    const fitted = {
      ...segmenter,
      fit: () => fitInventory(train, settings),
      extend: extendInventory,
    };
    const network = await startingNetwork(fitted, { words: [], settings, seed }, [], place.base);
    return { network, examples, settings: spec.training, seed };
  };
  const evaluate = (network: Network<Cuts>): number => {
    const { words, sentences } = scoresOf(network);
    return (words + sentences) / 2;
  };
  const lesson = { role: "segmenter", metric: "mean F1", start, evaluate };
  const stored = await trainPart(place, lesson, watch);
  using network = openNetwork(segmenter, stored);
  return { network: stored, dev: scoresOf(network), notes };
}
