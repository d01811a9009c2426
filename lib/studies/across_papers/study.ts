/** Wang et al.'s word ordering in Kitaev et al.'s parser, and beside Kitaev et al.'s BERT. */
import { kit } from "../../mod.ts";
import { claimsOn, ours, seeded, SMALL, WANG, wangRow } from "../rows.ts";

function acrossPapers(scale: kit.Scale): kit.Experiment {
  const smoke = scale === "smoke";
  const corpus = smoke ? "sample" : "en-masc";
  const spans = (row: string, words: string): kit.DeclaredRun => (
    { row, spec: kit.specify("constituency", { corpus, scale, words }) }
  );
  // A smoke run downloads nothing, so the small ELMo stands in for BERT.
  const { words: [frozen] } = kit.specify("dependency", {
    corpus: "ud-sample",
    scale,
    words: smoke ? "elmo" : "bert:google-bert/bert-base-cased",
    set: smoke ? {} : { "words.0.tunedLayers": 0 },
  });
  // Added to the baseline's spec, since BERT would otherwise bring a schedule for fine-tuning.
  const arcs = (name: string, add?: string): kit.DeclaredRun => {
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
    claims: claimsOn(WANG, "test F1", corpus, {
      "ordering-spans": ours("Word ordering helps the span parser", ["phrases-wo", "phrases"]),
      "ordering-beside-bert": ours(
        "Word ordering helps a dependency parser that has frozen BERT",
        ["arcs-bert-wo", "arcs-bert"],
        { score: "test LAS", corpus: smoke ? "ud-sample" : "ud-en-ewt" },
      ),
    }),
  };
}

export const studies: kit.Study[] = [{ name: "across_papers", at: acrossPapers }];
