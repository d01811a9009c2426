/** The dependency parsers beside spaCy's, from raw text to tags, lemmas and arcs. */
import { loadCorpus } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { inTurns, runWorker } from "./job.ts";
import { show } from "./show.ts";

/**
 * `step` takes every so many paragraphs of the dev set, so that a round takes some seconds.
 * `sizes` are the paragraphs in a batch of spaCy's, to choose among.
 */
const PAIRS = [
  { model: "en-dependency", peer: "en_core_web_sm", step: 2, sizes: [16, 64, 256] },
  { model: "en-dependency-large", peer: "en_core_web_trf", step: 8, sizes: [2, 8, 32] },
];

async function spacySeconds(model: string, texts: string[], sizes: number[]): Promise<number[]> {
  return (await runWorker<number[]>("pipelines/run_spacy.py", { model, texts, sizes })).result;
}

export async function benchSpacy(rounds: number): Promise<object> {
  const { dev } = await loadCorpus("dependency", "ud-en-ewt");
  const rows = [];
  for (const { model, peer, step, sizes } of PAIRS) {
    const paragraphs = writtenText(dev).paragraphs.filter((_, i) => i % step === 0);
    const words = paragraphs.flat(2).flatMap(({ words }) => words).length;
    const texts = paragraphs.map((paragraph) => textOf([paragraph]));
    const tried = await spacySeconds(peer, texts, sizes);
    const batch = sizes[tried.indexOf(Math.min(...tried))];
    const sides = ["spacy", "single", "8-bit"];
    const seconds = await inTurns(sides, rounds, async (side) => {
      if (side === "spacy") return (await spacySeconds(peer, texts, [batch]))[0];
      const job = { model, input: textOf(paragraphs) };
      const env = { PARSELAB_PRODUCTS: side };
      return (await runWorker<{ seconds: number }>("parse_worker.ts", job, env)).result.seconds;
    });
    const rates = sides.map((side, i) => [side, words / seconds[i]]);
    rows.push({ model, peer, batch, words, ...Object.fromEntries(rates) });
  }
  await show("Words a second, from raw text", rows);
  return { rows };
}
