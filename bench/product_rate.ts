import { affine } from "../lib/engine/ops.ts";
import { tf } from "../lib/engine/tf.ts";
import { range } from "../lib/support/arrays.ts";
import { runWorker } from "./job.ts";

/** The best rate that we or PyTorch reach on a 2048³ product, in operations a second. */
export async function productRate(): Promise<number> {
  const seconds = tf.tidy(() => {
    const x = tf.ones([2048, 2048]);
    return range(10).map(() => {
      const started = performance.now();
      affine(x, x).dispose();
      return (performance.now() - started) / 1000;
    });
  });
  const { result } = await runWorker<number>("peers/product.py", {});
  return Math.max(result, 2 * 2048 ** 3 / Math.min(...seconds));
}
