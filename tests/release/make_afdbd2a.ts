/** Adds to `stored/` what afdbd2a could store and 520faab could not. It runs under `generate.ts`. */
import { train } from "../../lib/mod.ts";
import { keep, keepParses, model } from "./making.ts";
import { ARCS, CHARACTERS, GRAPH, PHRASES, SPAN } from "./programs/choices.ts";
import { annotate } from "./programs/parse.ts";
import { workplace } from "./support.ts";

const common = { scale: "smoke", steps: 250, onProgress() {} };
const span = {
  ...SPAN,
  "parser.encoder.width": 32,
  "parser.labelHidden": 32,
  "training.learningRate": 0.01,
};

await using folder = workplace();

/** The sample has no lemmas or features, so plurals get some by rule. */
function annotated(split) {
  const text = Deno.readTextFileSync(ARCS[split]).replace(
    /^(\d+\t)(\S+)\t_(\t\S+\t)(\S+)\t_/gm,
    (_, id, form, upos, xpos) => {
      const [lemma, feats] = xpos === "NNS" ? [form.replace(/s$/, ""), "Number=Plur"] : [form, "_"];
      return `${id}${form}\t${lemma.toLowerCase()}${upos}${xpos}\t${feats}`;
    },
  );
  return folder.file(`${split}.conllu`, text);
}

await train("constituency", {
  ...common,
  corpus: PHRASES,
  words: "bert:org/tiny",
  adapters: 2,
  set: span,
  out: model("span-adapters"),
});
await train("constituency", {
  ...common,
  corpus: PHRASES,
  set: { ...span, "words.0.hidden": 8, precision: "I8" },
  out: model("span-eight-bits"),
});
await train("dependency", {
  ...common,
  corpus: { train: annotated("train"), dev: annotated("dev") },
  words: "characters",
  tags: false,
  annotate: true,
  segment: true,
  set: {
    ...GRAPH,
    ...CHARACTERS,
    "words.0.hidden": 12,
    "parser.hidden": 16,
    "parser.softmaxSteps": 200,
    "annotator.training.schedule.leastSteps": 400,
    "segmenter.settings.hidden": 16,
    "segmenter.settings.embedding": 8,
  },
  out: model("graph-companions"),
});
for (const name of ["span-adapters", "span-eight-bits", "graph-companions"]) {
  await keepParses(name, [name]);
}
const text = "The doctor closed the gate. A young sailor carried the lamps.";
keep("annotate", { text, result: await annotate(model("graph-companions"), text) });
