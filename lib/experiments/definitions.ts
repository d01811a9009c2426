/** The experiments: each is a list of named runs at a given scale. */
import { join } from "node:path";
import { ParselabError } from "../support/errors.ts";
import { folderSetting } from "../support/paths.ts";
import type { Scale } from "./scales.ts";
import type { RunSpec } from "./spec.ts";
import { type Choices, specify } from "./specify.ts";

export interface Row {
  readonly row: string;
  readonly spec: RunSpec;
  /** See `identify`. */
  readonly digests?: Record<string, string>;
}

/** Kitaev et al., Table 1. */
function pretrainingComparison(scale: Scale): Row[] {
  const corpus = scale === "smoke" ? "sample" : "en-masc";
  const rows = Object.entries({
    "none": "characters",
    // A smoke run downloads nothing.
    ...(scale !== "smoke" && { "minilm-6": "bert:sentence-transformers/all-MiniLM-L6-v2" }),
  });
  return rows.map(([row, words]) => ({
    row,
    spec: specify("constituency", { corpus, scale, words }),
  }));
}

/** Both parsers from scratch. Step counts are what `train --minutes` gave on one core. */
function baselines(scale: Scale): Row[] {
  const row = (row: string, task: RunSpec["task"], choices: Choices): Row => {
    const sample = task === "constituency" ? "sample" : "ud-sample";
    const corpus = scale === "smoke" ? sample : choices.corpus;
    const steps = scale === "compact" ? choices.steps : undefined;
    return { row, spec: specify(task, { ...choices, scale, corpus, steps }) };
  };
  const hungarian = ["eisner", "spanning-tree"].map((decoder) =>
    row(`hu-${decoder}`, "dependency", {
      corpus: "ud-hu-szeged",
      set: { "parser.decoder": decoder },
    })
  );
  const english = { corpus: "ud-en-ewt", steps: 12113 };
  const glove = join(folderSetting("PARSELAB_MIRROR") ?? "", "glove", "glove.en.100d.txt.gz");
  const withGlove = {
    ...row("en-ewt-glove", "dependency", { ...english, steps: 13559, words: `glove:${glove}` }),
    digests: { "words.0": "d18c93a4ad9ebccbabedfd4505a503b874747b107c74eaa44acf857554ea3e5f" },
  };
  return [
    row("en-masc", "constituency", { corpus: "en-masc", steps: 5234 }),
    row("id-icon", "constituency", { corpus: "id-icon", steps: 4072 }),
    row("en-ewt", "dependency", english),
    ...(scale === "smoke" ? [] : [withGlove]),
    ...hungarian,
  ];
}

const EXPERIMENTS = new Map([
  ["pretraining_comparison", pretrainingComparison],
  ["baselines", baselines],
]);

export function experimentRows(name: string, scale: Scale): Row[] {
  const rows = EXPERIMENTS.get(name)?.(scale);
  if (rows) return rows;
  const known = [...EXPERIMENTS.keys()].join(", ");
  throw new ParselabError(`no experiment is called "${name}"; there are ${known}`);
}
