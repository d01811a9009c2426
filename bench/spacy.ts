/** The dependency parsers beside spaCy's, from raw text to tags, lemmas and arcs. */
import { loadCorpus } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { inTurns, runWorker, SETTINGS, show } from "./job.ts";

/**
 * `step` takes every so many paragraphs of the dev set, so that a round takes some seconds.
 * `sizes` are the paragraphs in a batch of spaCy's, to choose among.
 */
const PEERS = [
  {
    peer: "en_core_web_sm",
    models: ["en-dependency-tiny", "en-dependency"],
    step: 1,
    sizes: [16, 64, 256],
  },
  { peer: "en_core_web_trf", models: ["en-dependency-large"], step: 8, sizes: [2, 8, 32] },
];
const KINDS = ["default", "avx2"] as const;

async function spacySeconds(model: string, texts: string[], sizes: number[]): Promise<number[]> {
  return (await runWorker<number[]>("pipelines/run_spacy.py", { model, texts, sizes })).result;
}

export async function benchSpacy(rounds: number): Promise<object> {
  const { dev } = await loadCorpus("dependency", "ud-en-ewt");
  const rows = [];
  for (const { peer, models, step, sizes } of PEERS) {
    const paragraphs = writtenText(dev).paragraphs.filter((_, i) => i % step === 0);
    const words = paragraphs.flat(2).flatMap(({ words }) => words).length;
    const texts = paragraphs.map((paragraph) => textOf([paragraph]));
    const tried = await spacySeconds(peer, texts, sizes);
    const batch = sizes[tried.indexOf(Math.min(...tried))];
    const sides = models.flatMap((model) => KINDS.map((kind) => ({ model, kind })));
    const [spacy, ...ours] = await inTurns([undefined, ...sides], rounds, async (side) => {
      if (!side) return words / (await spacySeconds(peer, texts, [batch]))[0];
      const job = { model: side.model, input: textOf(paragraphs) };
      const { result } = await runWorker<{ seconds: number }>(
        "parse_worker.ts",
        job,
        SETTINGS[side.kind],
      );
      return words / result.seconds;
    });
    for (const model of models) {
      const rates = KINDS.map((kind) => [kind, ours.shift()]);
      rows.push({ model, peer, batch, words, spacy, ...Object.fromEntries(rates) });
    }
  }
  await show("Words a second, from raw text", rows);
  return { rows };
}
