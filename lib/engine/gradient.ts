/** Joins hand-written gradients to the tape of TensorFlow.js, so they mix with any `tf.*` op. */
import { tf } from "./tf.ts";

type Tensor = tf.Tensor;

interface Differentiated {
  value: Tensor;
  /** What `backward` needs. Every other intermediate is freed at once. */
  saved: Tensor[];
  /** The gradient of each input, given that of the value. */
  backward(dy: Tensor, saved: Tensor[]): Tensor[];
}

export function differentiable(inputs: Tensor[], forward: () => Differentiated): Tensor {
  if (!tf.engine().isTapeOn()) return tf.tidy(() => forward().value);
  return tf.customGrad((...args) => {
    const { value, saved, backward } = forward();
    (args.at(-1) as tf.GradSaveFunc)(saved);
    // The tape would hold the backward pass's temporaries until its very end.
    return { value, gradFunc: (dy, saved) => tf.tidy(() => backward(dy, saved)) };
  })(...inputs);
}

/** Runs `work` off the tape, and frees every tensor that it makes. */
export function withoutGradient<T>(work: () => T): T {
  const engine = tf.engine();
  engine.state.kernelDepth++;
  engine.startScope();
  try {
    return work();
  } finally {
    engine.endScope();
    engine.state.kernelDepth--;
  }
}

/** A loss and its gradient for each input: undefined where the loss does not depend on it. */
export function valueAndGradients(
  loss: () => Tensor,
  inputs: Tensor[],
): { value: number; gradients: (Tensor | undefined)[] } {
  const engine = tf.engine();
  try {
    const { value, grads } = engine.gradients(loss, inputs, undefined, true);
    const number = value.dataSync()[0];
    value.dispose();
    return { value: number, gradients: grads };
  } catch (error) {
    // After a throw the tape keeps its saved tensors, and a notebook's kernel lives on.
    for (const node of engine.state.activeTape ?? []) tf.dispose(node.saved);
    engine.state.activeTape = [];
    throw error;
  }
}
