/** Wang et al.'s word ordering in Kitaev et al.'s parser, and beside Kitaev et al.'s BERT. */
import type { DeclaredRun, Experiment, Study } from "../../experiments/experiment.ts";
import type { Scale } from "../../models/presets.ts";
import { specify } from "../../runs/specify.ts";
import { ours, seeded, SMALL, wangRow } from "../rows.ts";

function acrossPapers(scale: Scale): Experiment {
  const smoke = scale === "smoke";
  const corpus = smoke ? "sample" : "en-masc";
  const spans = (row: string, words: string): DeclaredRun => (
    { row, spec: specify("constituency", { corpus, scale, words }) }
  );
  // A smoke run downloads nothing, so the small ELMo stands in for BERT.
  const { words: [frozen] } = specify("dependency", {
    corpus: "ud-sample",
    scale,
    words: smoke ? "elmo" : "bert:google-bert/bert-base-cased",
    set: smoke ? {} : { "words.0.tunedLayers": 0 },
  });
  // Added to the baseline's spec, since BERT would otherwise bring a schedule for fine-tuning.
  const arcs = (name: string, add?: string): DeclaredRun => {
    const row = wangRow(name, scale, { ...SMALL, add });
    return { ...row, spec: { ...row.spec, words: [...row.spec.words, frozen] } };
  };
  return {
    runs: [
      spans("phrases", "characters"),
      spans("phrases-wo", "characters+word-order"),
      arcs("arcs-bert"),
      arcs("arcs-bert-wo", "word-order"),
    ].flatMap((row) => seeded(row, scale)),
    claims: [
      ours("Word ordering helps the span parser", "phrases-wo", "phrases"),
      ours("Word ordering adds to frozen BERT", "arcs-bert-wo", "arcs-bert"),
    ],
  };
}

export const studies: Study[] = [
  { name: "across_papers", at: acrossPapers },
];
