/** The experiments that have no notebook of their own. */
import { type Grid, kit, ParselabError } from "../../mod.ts";
import { dependencyAblations } from "../dependency_ablations/study.ts";
import { pretrainingComparison } from "../pretraining_comparison/study.ts";
import { claimsOn, gloveExtract, KITAEV, ours, seeded, WANG } from "../rows.ts";

/** Both parsers from scratch, and one fine-tuned. */
export function baselines(scale: kit.Scale): kit.Experiment {
  const row = (row: string, task: Grid["task"], choices: kit.Choices): kit.DeclaredRun => {
    const sample = task === "constituency" ? "sample" : "ud-sample";
    const corpus = scale === "smoke" ? sample : choices.corpus;
    const steps = scale === "compact" ? choices.steps : undefined;
    return { row, spec: kit.specify(task, { ...choices, scale, corpus, steps }) };
  };
  const hungarian = ["eisner", "spanning-tree"].map((decoder) =>
    row(`hu-${decoder}`, "dependency", {
      corpus: "ud-hu-szeged",
      set: { "parser.decoder": decoder },
    })
  );
  const english = { corpus: "ud-en-ewt", steps: 12113 };
  const { words, digests } = gloveExtract();
  const withGlove = {
    ...row("en-ewt-glove", "dependency", { ...english, steps: 4932, words }),
    digests,
  };
  const fineTuned = row("en-ewt-minilm", "dependency", {
    ...english,
    steps: 3136,
    words: "bert:sentence-transformers/all-MiniLM-L6-v2",
  });
  const rows = [
    row("en-masc", "constituency", { corpus: "en-masc", steps: 5234 }),
    row("id-icon", "constituency", { corpus: "id-icon", steps: 1511 }),
    row("en-ewt", "dependency", english),
    ...(scale === "smoke" ? [] : [withGlove, fineTuned]),
    ...hungarian,
  ];
  const claims = claimsOn(WANG, "test LAS", "ud-hu-szeged", {
    "spanning-tree": ours(
      "The spanning tree beats Eisner's decoder in Hungarian",
      ["hu-spanning-tree", "hu-eisner"],
      { afterResults: true },
    ),
  });
  return { runs: rows, claims };
}

/** About 13 passes over EWT. */
const STEPS = 5000;

/** Wang et al.'s parser beside Dozat & Manning's, with the same words, BiLSTM and updates. */
function graphParsers(scale: kit.Scale): kit.Experiment {
  const corpus = scale === "smoke" ? "ud-sample" : "ud-en-ewt";
  const steps = scale === "compact" ? STEPS : undefined;
  const runsOf = (row: string, architecture: string): kit.DeclaredRun[] =>
    seeded({ row, spec: kit.specify("dependency", { corpus, scale, steps, architecture }) }, scale);
  return {
    runs: [...runsOf("wang", "graph"), ...runsOf("biaffine", "biaffine")],
    claims: claimsOn(WANG, "test LAS", corpus, {
      biaffine: ours("The biaffine parser beats Wang et al.'s parser", ["biaffine", "wang"]),
    }),
  };
}

/** Each paper's baseline at its published size and schedule, beside the same row at `compact`. */
function paperScale(scale: kit.Scale): kit.Experiment {
  if (scale !== "compact") {
    throw new ParselabError("paper_scale takes no --scale: its rows are of both compact and paper");
  }
  // The vectors of the compact row, so that only the sizes and the schedule differ.
  const { words: glove, digests } = gloveExtract();
  const wang = { corpus: "ud-en-ewt", scale: "paper", words: `${glove}+characters` } as const;
  return {
    runs: [
      ...pretrainingComparison(scale).runs.filter(({ row }) => row === "none"),
      {
        row: "paper-none",
        spec: kit.specify("constituency", { corpus: "en-masc", scale: "paper" }),
      },
      ...dependencyAblations(scale).runs.filter(({ row }) => row === "full-baseline"),
      { row: "paper-baseline", digests, spec: kit.specify("dependency", wang) },
    ],
    claims: claimsOn(KITAEV, "test F1", "en-masc", {
      "kitaev-scale": ours(
        "The span parser at the paper's size and schedule beats our compact one",
        ["paper-none", "none"],
      ),
      "wang-scale": ours(
        "The dependency parser at the paper's size and schedule beats our compact one",
        ["paper-baseline", "full-baseline"],
        { paper: WANG, score: "test LAS", corpus: wang.corpus },
      ),
    }),
  };
}

/** A fifth of the Hungarian sentences have crossing arcs. */
const CROSSING = { set: { "parser.decoder": "spanning-tree" } };

function pipeline(row: string, choices: kit.Choices): kit.DeclaredRun {
  const spec = kit.specify("dependency", choices);
  const parts = kit.specifyParts(spec, {
    scale: choices.scale,
    annotate: true,
    segment: true,
  });
  return { row, spec, parts };
}

/** Whole pipelines, from raw text to full Universal Dependencies, trained on a small treebank. */
export function rawText(scale: kit.Scale): kit.Experiment {
  if (scale === "smoke") return { runs: [pipeline("sample", { corpus: "ud-sample", scale })] };
  return {
    runs: [
      pipeline("french", { corpus: "ud-fr-sequoia", scale, ...CROSSING }),
      pipeline("hungarian", { corpus: "ud-hu-szeged", scale, ...CROSSING }),
    ],
  };
}

export const studies: kit.Study[] = [
  { name: "graph_parsers", at: graphParsers },
  { name: "paper_scale", at: paperScale },
  { name: "raw_text", at: rawText },
  { name: "baselines", at: baselines },
];
