/** What each release's maker needs to write `stored/`. */
import { dirname } from "node:path";
import { formsOf, readConll } from "../../lib/mod.ts";
import { sample } from "../support/harness.ts";
import { ARCS, stored } from "./programs/choices.ts";
import { open, parse } from "./programs/parse.ts";

export const [checkout] = Deno.args;
if (!sample("").startsWith(checkout)) throw new Error("run generate.ts, and not this file");

export const model = (name) => stored(`models/${name}`);

export function write(path, text) {
  Deno.mkdirSync(dirname(stored(path)), { recursive: true });
  Deno.writeTextFileSync(stored(path), text);
}
export const keep = (name, value) => write(`outputs/${name}.json`, `${JSON.stringify(value)}\n`);

/** The least gap between the scores of a kept sentence's four best trees. */
const MARGIN = 0.003;

/** Four sentences on which rounding cannot change the order of the best trees. */
export async function clearSentences(folders, language?, ranked = true) {
  using parser = await open(folders);
  const trees = [...await readConll(ARCS.test), ...await readConll(ARCS.dev)];
  const unseen = ["A", "zebra", "(", "naïve", ")", "slept", "."];
  const sentences = [unseen, ...trees.map(formsOf)];
  const isApart = (words) => {
    const [list] = parser.kBest([words], 4, { language });
    return list.slice(1).every(({ score }, i) => list[i].score - score > MARGIN);
  };
  const isSure = (words) =>
    parser.parse([words], { confidence: true })[0].words.every((word) => word.confidence > 0.6);
  const clear = sentences.filter(ranked ? isApart : isSure);
  if (clear.length < 2) throw new Error(`${folders}: too few sentences have a clear margin`);
  return clear.slice(0, 4);
}

export async function keepParses(name, models, language?) {
  const ranked = name !== "graph-spanning-tree";
  const sentences = await clearSentences(models.map(model), language, ranked);
  const result = await parse({ models: models.map(model), sentences, language, ranked });
  keep(`parse-${name}`, { models, language, ranked, sentences, result });
}
