import { openWordOrderer } from "../parsing/word_orderer.ts";
import { sourceName, streamItems } from "../support/lines.ts";
import { tokensFormat } from "../treebank/raw_text.ts";
import { checkWords } from "../treebank/sentence.ts";
import { inputPath, print, refuseOutput } from "./output.ts";

export async function order(
  model: string,
  file: string,
  { beam, json }: { beam?: number; json?: boolean },
): Promise<void> {
  const path = inputPath(file);
  refuseOutput(path);
  using orderer = await openWordOrderer(model);
  for await (const run of streamItems(path, tokensFormat)) {
    for (const { words, line } of run) {
      checkWords(words, `${sourceName(path)}:${line}: the bag`);
      const orders = orderer.order(words, { beam });
      print(json ? JSON.stringify({ line, orders }) : orders[0].words.join(" "));
    }
  }
}
