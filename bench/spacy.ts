/** The dependency parsers beside spaCy's, from raw text to tags, lemmas and arcs. */
import { loadCorpus } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { inTurns, runWorker } from "./job.ts";
import { show } from "./show.ts";

/** `step` takes every so many paragraphs of the dev set, so that a round takes some seconds. */
const PAIRS = [
  { model: "en-dependency", peer: "en_core_web_sm", step: 1 },
  { model: "en-dependency-large", peer: "en_core_web_trf", step: 5 },
];

export async function benchSpacy(rounds: number): Promise<object> {
  const { dev } = await loadCorpus("dependency", "ud-en-ewt");
  const rows = [];
  for (const { model, peer, step } of PAIRS) {
    const paragraphs = writtenText(dev).paragraphs.filter((_, i) => i % step === 0);
    const words = paragraphs.flat(2).flatMap(({ words }) => words).length;
    const sides = ["spacy", "single", "8-bit"];
    const seconds = await inTurns(sides, rounds, async (side) => {
      const texts = paragraphs.map((paragraph) => textOf([paragraph]));
      const { result } = side === "spacy"
        ? await runWorker<{ seconds: number }>("pipelines/run_spacy.py", { model: peer, texts })
        : await runWorker<{ seconds: number }>(
          "parse_worker.ts",
          { model, input: textOf(paragraphs) },
          { PARSELAB_PRODUCTS: side },
        );
      return result.seconds;
    });
    const rates = sides.map((side, i) => [side, words / seconds[i]]);
    rows.push({ model, peer, words, ...Object.fromEntries(rates) });
  }
  await show("Words a second, from raw text", rows);
  return { rows };
}
