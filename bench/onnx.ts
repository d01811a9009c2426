/** Our 8-bit MiniLM beside ONNX Runtime's. */
import { openHubModel } from "../lib/corpora/hub.ts";
import { range } from "../lib/support/arrays.ts";
import { Random } from "../lib/support/random.ts";
import { inTurns, runWorker, show } from "./job.ts";

const SCRIPTS = { ours: "encoder_worker.ts", onnx: "pipelines/run_onnx.py" };

export async function benchOnnx(rounds: number): Promise<object> {
  const random = new Random("onnx");
  const ids = range(16).map(() => range(24).map(() => 1000 + random.below(29_000)));
  const converted = await openHubModel("Xenova/all-MiniLM-L6-v2", "config.json");
  const job = {
    hub: "sentence-transformers/all-MiniLM-L6-v2",
    file: await converted.file("onnx/model_quantized.onnx"),
    ids,
    warmUp: 10,
    batches: 100,
  };
  const seconds = await inTurns(Object.values(SCRIPTS), rounds, async (script) => {
    return (await runWorker<{ seconds: number }>(script, job)).result.seconds;
  });
  const [ours, onnx] = seconds.map((taken) => job.batches * ids.flat().length / taken);
  await show("Subwords a second, in 16 sentences of 24", [{ ours, onnx, ratio: ours / onnx }]);
  return { ours, onnx };
}
