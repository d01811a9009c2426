/** A trained segmenter, as a way to split text. */
import type { Network } from "../models/network.ts";
import type { Cuts } from "../models/segmenter/characters.ts";
import { splittingsOf } from "../models/segmenter/splitter.ts";
import { formatOf, sentencesOf } from "../treebank/text/splitter.ts";
import type { Splitter } from "./splitter.ts";

export function learnedSplitter(network: Network<Cuts>): Splitter {
  const { text: running, lines } = splittingsOf(network);
  return {
    text: formatOf(running),
    lines: formatOf(lines),
    split: (text) => sentencesOf(running, text),
  };
}
