/** Fits a stored parser's temperature on a dev set, and keeps it with the model. */
import { basename } from "node:path";
import { type OwnCorpus, readCorpus } from "../corpora/corpus.ts";
import {
  type AnyTree,
  type Calibration,
  logLosses,
  type Reliability,
  reliability,
  wordsIn,
} from "../evaluate/calibration.ts";
import { readCard, writeCalibration } from "../network/folder.ts";
import { openModel } from "../parsing/named.ts";
import { argMax, range } from "../support/arrays.ts";
import { Random } from "../support/random.ts";

/** 1/16 to 8, a third of an octave apart. */
const TEMPERATURES = range(22).map((i) => Number((2 ** (i / 3 - 4)).toPrecision(3)));
/** 1 to 8, likewise. */
const SOFTENINGS = TEMPERATURES.slice(12);
/** The fit takes random dev sentences until the cubes of their lengths sum to this. */
const BUDGET = 1e7;

function sampleOf(dev: readonly AnyTree[]): AnyTree[] {
  const sample: AnyTree[] = [];
  let spent = 0;
  for (const tree of new Random("calibration").shuffled(dev)) {
    const cost = wordsIn(tree).length ** 3;
    if (spent + cost > BUDGET) continue;
    sample.push(tree);
    spent += cost;
  }
  return sample.length > 0 ? sample : dev.slice(0, 1);
}

/** @param tell hears the notes on the files, unless a run has told them already */
export async function calibrate(
  folder: string,
  corpus: string | Omit<OwnCorpus, "train">,
  language?: string,
  tell?: (note: string) => void,
): Promise<Calibration> {
  using model = await openModel(folder, (await readCard(folder)).products ?? "single");
  const { languages } = model.about;
  // Relations are the same in every language, so a dependency parser has one temperature.
  const isShared = model.about.task === "dependency";
  const own = isShared
    ? languages?.[0].corpus
    : languages && typeof corpus === "string"
    ? corpus
    : undefined;
  const opened = model.in(language ?? own);
  const { task, analyser, functionTags } = opened;
  const { dev, test } = (await readCorpus(task, corpus, functionTags, tell)).corpus;
  const parse = (gold: AnyTree[], temperatures: number[], softening?: number): AnyTree[][] =>
    analyser.confident(gold.map((tree) => ({ words: wordsIn(tree) })), temperatures, softening);

  const fitting = sampleOf(dev);
  const parses = parse(fitting, TEMPERATURES);
  const fits = TEMPERATURES.flatMap((temperature, t) =>
    logLosses(fitting, parses.map((each) => each[t]), SOFTENINGS)
      .map((loss, s) => ({ temperature, softening: SOFTENINGS[s], loss }))
  );
  const { temperature, softening } = fits[argMax(fits.map(({ loss }) => -loss))];

  const judged = (gold: AnyTree[]): Reliability =>
    reliability(gold, parse(gold, [temperature], softening).flat());
  const calibration = {
    temperature,
    softening,
    corpus: typeof corpus === "string"
      ? corpus
      : [corpus.dev].flat().map((path) => basename(path)).join(", "),
    dev: judged(dev),
    ...(test.length > 0 && { test: judged(test) }),
  };
  await writeCalibration(folder, calibration, isShared ? undefined : opened.language?.corpus);
  return calibration;
}
