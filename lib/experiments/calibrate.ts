/** Fits a stored parser's temperature on a dev set, and keeps it with the model. */
import { basename } from "node:path";
import { loadCorpus } from "../corpora/corpus.ts";
import {
  type AnyTree,
  type Calibration,
  logLoss,
  type Reliability,
  reliability,
  wordsIn,
} from "../evaluate/calibration.ts";
import { writeCalibration } from "../models/folder.ts";
import { openModel } from "../models/open.ts";
import { argMax, range, sum } from "../support/arrays.ts";
import { Random } from "../support/random.ts";

/** 1/16 to 8, a third of an octave apart. */
const TEMPERATURES = range(22).map((i) => Number((2 ** (i / 3 - 4)).toPrecision(3)));
/** The fit takes random dev sentences until the cubes of their lengths sum to this. */
const BUDGET = 1e7;

export async function calibrate(
  folder: string,
  corpus: string | { dev: string; test?: string },
): Promise<Calibration> {
  const opened = await openModel(folder);
  using analyser = opened.analyser;
  const { dev, test } = await loadCorpus(opened.task, corpus);
  const parse = (gold: AnyTree[], temperatures: number[]): AnyTree[][] =>
    analyser.confident(gold.map((tree) => ({ words: wordsIn(tree) })), temperatures);

  let spent = 0;
  const sample = new Random("calibration").shuffled(dev).filter((tree) => {
    const cost = wordsIn(tree).length ** 3;
    return spent + cost <= BUDGET && (spent += cost);
  });
  const fitting = sample.length > 0 ? sample : dev.slice(0, 1),
    parses = parse(fitting, TEMPERATURES);
  const fits = TEMPERATURES.map((_, t) => -sum(fitting.map((g, i) => logLoss(g, parses[i][t]))));
  const temperature = TEMPERATURES[argMax(fits)];

  const judged = (gold: AnyTree[]): Reliability =>
    reliability(gold, parse(gold, [temperature]).flat());
  const calibration = {
    temperature,
    corpus: typeof corpus === "string" ? corpus : basename(corpus.dev),
    dev: judged(dev),
    ...(test.length > 0 && { test: judged(test) }),
  };
  await writeCalibration(folder, calibration);
  return calibration;
}
