/** Our worker for the encoder alone, in 8 bits. `pipelines/run_onnx.py` does the same work. */
import { withoutGradient } from "../lib/engine/gradient.ts";
import { Parameters } from "../lib/engine/parameters.ts";
import { withEightBits } from "../lib/engine/precision.ts";
import { BertEncoder } from "../lib/words/bert/encoder.ts";
import { openEncoder, readConfig, readWeights, weightFile } from "../lib/words/bert/files.ts";
import { splitTable } from "../lib/words/bert/table.ts";
import { range } from "../lib/support/arrays.ts";

interface Encoding {
  readonly hub: string;
  readonly ids: number[][];
  readonly warmUp: number;
  readonly batches: number;
}

const { hub, ids, warmUp, batches }: Encoding = JSON.parse(Deno.readTextFileSync(Deno.args[0]));
const files = await openEncoder({ hub });
const { config, ...kind } = await readConfig(files);
const weights = readWeights(await weightFile(files), kind, config);
splitTable(weights, config, []);
const encoder = new BertEncoder(new Parameters({ weights }), { config, used: [] }, {
  tunedLayers: null,
});
const windows = ids.map((row) => ({ ids: row, picks: range(row.length) }));

function secondsFor(count: number): number {
  const started = performance.now();
  for (let i = 0; i < count; i++) {
    withoutGradient(() => withEightBits(() => encoder.encode(windows)));
  }
  return (performance.now() - started) / 1000;
}

secondsFor(warmUp);
console.log(JSON.stringify({ seconds: secondsFor(batches) }));
