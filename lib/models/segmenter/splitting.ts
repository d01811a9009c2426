/** How a trained segmenter splits text: alone, or after the English rules. */
import { rules } from "../../treebank/raw_text.ts";
import type { Splitting } from "../../treebank/text/splitter.ts";
import type { Network } from "../network.ts";
import type { Cuts } from "./characters.ts";
import type { SegmenterSettings } from "./entry.ts";
import { cutterOf, splittingBy } from "./splitter.ts";
import { withUnmarkedEnds } from "./unmarked_ends.ts";

/** For running text, and for one sentence a line. */
export function splittingsOf(network: Network<Cuts>): Record<"text" | "lines", Splitting> {
  const cutter = cutterOf(network);
  if (!(network.description.settings as SegmenterSettings).afterRules) {
    return { text: splittingBy(cutter), lines: splittingBy(cutter, true) };
  }
  return {
    text: withUnmarkedEnds(rules("en", "ud", false), cutter),
    lines: rules("en", "ud", true),
  };
}
