/** What a learned segmenter adds to the time of parsing, with the small and quick French pipeline. */
import { loadCorpus } from "../lib/mod.ts";
import { textOf } from "../lib/models/segmenter/scores.ts";
import { writtenText } from "../lib/models/segmenter/written.ts";
import { openModel } from "../lib/parsing/named.ts";
import { identify } from "../lib/runs/identify.ts";
import { runModel } from "../lib/runs/parser.ts";
import { rawText } from "../lib/studies/baselines/study.ts";
import { inTurns, show } from "./job.ts";

export async function benchSegmenting(rounds: number): Promise<object> {
  const { spec, parts } = rawText("compact").runs.find(({ row }) => row === "french")!;
  const run = await identify(spec);
  const { folder } = await runModel(run, parts!, {});
  using model = await openModel(folder);
  const { analyser, segmenter } = model.in();
  const text = textOf(writtenText((await loadCorpus("dependency", spec.corpus)).train).paragraphs);
  const sentences = segmenter!.split(text);
  const works = [() => segmenter!.split(text), () => analyser.best(sentences)];
  const [segmenting, parsing] = await inTurns(works, rounds, (work) => {
    const started = performance.now();
    work();
    return (performance.now() - started) / 1000;
  });
  const result = { segmenting, parsing, share: segmenting / parsing };
  await show(`Seconds for ${text.length} characters`, [result]);
  return result;
}
