/** The shipped English parsers: their training, and their scores on text of other kinds. */
import type { Scale } from "../models/presets.ts";
import { splitChanges } from "../runs/companions.ts";
import type { DeclaredRun, Experiment } from "../runs/experiment.ts";
import type { EvaluationSpec } from "../runs/record.ts";
import { specify } from "../runs/specify.ts";
import { RECIPES, TEXT_DIGESTS } from "./recipes.ts";

type Scoring = NonNullable<Experiment["evaluations"]>[number];

const SIZES = ["-tiny", "", "-large"];
const PEERS = ["in-order", "in-order-bert"];
/** The sentences that are rewritten. Each way of writing them gets the same ones. */
const REWRITTEN = 400;

function scoring(shipped: string, corpus: string, more: Partial<EvaluationSpec> = {}): Scoring {
  const label = [shipped, corpus, more.text].filter(Boolean).join(":");
  return { row: label, members: [], corpus, shipped, ...more };
}

function rewritings(shipped: string, corpus: string, texts: EvaluationSpec["text"][]): Scoring[] {
  return texts.map((text) => scoring(shipped, corpus, { sample: REWRITTEN, text }));
}

function phraseScorings(shipped: string): Scoring[] {
  return [
    scoring(shipped, "en-mctb"),
    ...rewritings(shipped, "en-masc-3", ["as-written", "capitals", "lower-case", "run-together"]),
  ];
}

function arcScorings(shipped: string): Scoring[] {
  return [
    scoring(shipped, "ud-en-ewt"),
    scoring(shipped, "ud-en-ewt", { text: "raw" }),
    scoring(shipped, "ud-en-gum"),
    ...rewritings(shipped, "ud-en-ewt", ["as-written", "capitals", "lower-case"]),
  ];
}

/** What a few trees of another field buy, beside the scoring of the parser that it starts from. */
function adapted(): DeclaredRun {
  const spec = specify("constituency", {
    from: "en-constituency",
    corpus: "en-craft",
    trainSentences: 200,
    set: { "training.schedule.checks": 1 },
  });
  return { row: "en-constituency+craft", spec };
}

export function english(scale: Scale): Experiment {
  if (scale !== "compact") return { runs: [] };
  const runs = Array.from(RECIPES, ([row, { task, set, ...choices }]): DeclaredRun => {
    const spec = specify(task, { ...choices, set: splitChanges(set).run });
    return { row, spec, digests: TEXT_DIGESTS };
  });
  const evaluations = [
    ...SIZES.flatMap((size) => phraseScorings(`en-constituency${size}`)),
    scoring("en-constituency", "en-craft"),
    ...PEERS.map((peer) => ({ row: `${peer}:en-mctb`, members: [], corpus: "en-mctb", peer })),
    ...SIZES.flatMap((size) => arcScorings(`en-dependency${size}`)),
  ];
  return { runs: [...runs, adapted()], evaluations };
}
