/** How a model's untokenised input becomes words: by its segmenter, or else by rules. */
import { notify } from "../support/errors.ts";
import type { TextSplitter } from "../treebank/formats.ts";
import { lineFormat, localeOf, splitText, textFormat } from "../treebank/raw_text.ts";
import { languageOf, type Opened, treebanksOf } from "./model.ts";

let warned = false;

/** The rules are those of the model's treebank, or of the `given` language, or else English. */
export function splitterOf(
  model: Opened,
  given?: string,
): TextSplitter {
  const language = languageOf(model, given);
  if (model.segmenter) return model.segmenter;
  if (localeOf(language).language !== "en" && !warned) {
    notify("Text is split by Unicode's rules alone; a model trained with --segment does better.");
    warned = true;
  }
  const style = treebanksOf(model).every((facts) => facts?.tokens === "penn") ? "penn" : "ud";
  return {
    text: textFormat(language, style),
    lines: lineFormat(language, style),
    split: (text) => splitText(text, language, style),
  };
}
