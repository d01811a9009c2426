/** The last rows of Kitaev et al.'s Table 1: BERT-large, and the ensemble of four. */
import type { Scale } from "../models/presets.ts";
import type { Claim, DeclaredRun, Experiment } from "../runs/experiment.ts";
import { specify } from "../runs/specify.ts";
import { ParselabError } from "../support/errors.ts";
import { pretrainingComparison } from "./pretraining_comparison.ts";
import { theirs } from "./rows.ts";

const BASE = ["bert-base-uncased", "bert-base-cased"];
const LARGE = ["bert-large-uncased", "bert-large-cased"];
/** Rows with three seeds, whose variance the intervals borrow. */
const LENDERS = ["minilm-6", "minilm-12"];

/** Published effects are differences of Table 1's dev scores. */
const CLAIMS: Claim[] = [
  theirs("Uncased BERT-large beats BERT-base", "bert-large-uncased", "bert-base-uncased", {
    published: 0.34,
  }),
  theirs("Cased BERT-large beats BERT-base", "bert-large-cased", "bert-base-cased", {
    published: 0.46,
  }),
  theirs("The ensemble of four beats cased BERT-large", "ensemble", "bert-large-cased", {
    published: 0.17,
  }),
];

export function bertLarge(scale: Scale): Experiment {
  if (scale !== "compact") {
    throw new ParselabError(
      "bert_large has only the compact scale; at paper its rows are in pretraining_comparison",
    );
  }
  const corpus = "en-masc";
  const large = LARGE.map((row): DeclaredRun => {
    const words = `bert:google-bert/${row}`;
    // The wider an encoder, the lower its rate: BERT-large has the paper's own, 0.00005.
    const set = { "words.0.rateShare": 0.05 };
    return { row, spec: specify("constituency", { corpus, scale, words, seed: 2, set }) };
  });
  const { runs } = pretrainingComparison(scale);
  const shared = runs.filter(({ row }) => BASE.includes(row) || LENDERS.includes(row));
  return {
    runs: [...shared, ...large],
    evaluations: [{ row: "ensemble", members: [...BASE, ...LARGE], corpus }],
    claims: CLAIMS,
  };
}
