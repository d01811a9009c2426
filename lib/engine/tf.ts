/** TensorFlow.js, ready to compute: importing this file starts a back end. */
import { backend, type EightBits } from "./backend.ts";
import { startBackend } from "./choice.ts";

export { tf } from "./tfjs.ts";

await startBackend();

export const device: "cpu" | "cuda" = backend.device;

/** Whether `withBfloat16` really rounds, on this back end and processor. */
export function usesBfloat16(): boolean {
  return backend.roundsToBfloat16();
}

/** Whether `withEightBits` makes products faster, on this back end and processor. */
export function gainsByEightBits(): boolean {
  return backend.eightBits?.fast ?? false;
}

/** Differs wherever a result's last bits may. */
export function arithmetic(): string {
  return `${backend.name} ${backend.device} ${backend.eightBits?.form}`;
}

/** Rounds matrices ahead of their use, where the back end has products in 8 bits. */
export function rounding(): EightBits["rounded"] | undefined {
  return backend.eightBits?.rounded;
}

/** Tensors that the back end holds, including those that `tf.memory()` cannot see. */
export function nativeTensorCount(): number {
  return backend.tensorCount();
}
