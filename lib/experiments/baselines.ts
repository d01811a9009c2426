/** Both parsers from scratch. Step counts are what `train --minutes` gave; see docs/runs.md. */
import { join } from "node:path";
import { folderSetting } from "../support/paths.ts";
import type { Experiment, Row } from "./definitions.ts";
import type { Scale } from "./scales.ts";
import type { RunSpec } from "./spec.ts";
import { type Choices, specify } from "./specify.ts";

/** The GloVe vectors of the committed runs, as a run's first words. */
export function gloveExtract(): { words: string; digests: Record<string, string> } {
  const file = join(folderSetting("PARSELAB_MIRROR") ?? "", "glove", "glove.en.100d.txt.gz");
  const digest = "d18c93a4ad9ebccbabedfd4505a503b874747b107c74eaa44acf857554ea3e5f";
  return { words: `glove:${file}`, digests: { "words.0": digest } };
}

export function baselines(scale: Scale): Experiment {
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
  const { words, digests } = gloveExtract();
  const withGlove = {
    ...row("en-ewt-glove", "dependency", { ...english, steps: 4932, words }),
    digests,
  };
  const rows = [
    row("en-masc", "constituency", { corpus: "en-masc", steps: 5234 }),
    row("id-icon", "constituency", { corpus: "id-icon", steps: 1511 }),
    row("en-ewt", "dependency", english),
    ...(scale === "smoke" ? [] : [withGlove]),
    ...hungarian,
  ];
  return { rows };
}
