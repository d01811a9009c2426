/** Joins hand-written gradients to the tape of TensorFlow.js, so they mix with any `tf.*` op. */
import { backend, refuseTraining } from "./backend.ts";
import { offTape, scoped, twin } from "./scope.ts";
import { type Tensor, tf } from "./tfjs.ts";

interface Differentiated {
  value: Tensor;
  /** What `backward` needs. Every other intermediate is freed at once. */
  saved: Tensor[];
  /** The gradient of each input, given that of the value. */
  backward(dy: Tensor, saved: Tensor[]): Tensor[];
}

const engine = tf.engine();
const { state } = engine;

export function differentiable(inputs: Tensor[], forward: () => Differentiated): Tensor {
  const taping = engine.isTapeOn();
  return constantOf(() => {
    const { value, saved: needed, backward } = forward();
    if (!taping) return value;
    const saved = needed.map((tensor) => engine.keep(twin(tensor)));
    const gradient = (dys: Tensor[]): unknown => backward(dys[0], saved).map((dx) => () => dx);
    // TensorFlow.js names a node's inputs and gradients. An array's names are its indices.
    const node = { id: state.nextTapeNodeId, inputs, outputs: [value], saved, gradient };
    state.nextTapeNodeId++;
    state.activeTape.push(node as unknown as TapeNode);
    return value;
  });
}

/** Runs `work` off the tape, and frees every tensor that it makes. */
export function withoutGradient<T>(work: () => T): T {
  return offTape(work);
}

/** The same for work that makes one tensor, through which no gradient then passes. */
export function constantOf(work: () => Tensor): Tensor {
  return offTape(work, (value) => [value]);
}

type TapeNode = ReturnType<typeof tf.engine>["state"]["activeTape"][number];

/**
 * Walks the tape backwards. TensorFlow.js's own walk keeps every saved tensor and every gradient to
 * the end; freeing each after its last use halves a step's memory, and keeps the caches warm.
 */
function backpropagate(tape: TapeNode[], inputs: Tensor[], loss: Tensor): Map<number, Tensor> {
  const dependent = new Set(inputs.map(({ id }) => id));
  const wanted = tape.map((node) => {
    const names = Object.keys(node.inputs).filter((name) => dependent.has(node.inputs[name]?.id));
    if (names.length > 0) { for (const { id } of node.outputs) dependent.add(id); }
    return names;
  });
  const gradients = new Map<number, Tensor>([[loss.id, tf.onesLike(loss)]]);
  while (tape.length > 0) {
    const { inputs, outputs, gradient, kernelName, saved = [] } = tape.at(-1)!;
    const names = wanted[tape.length - 1];
    const dys = outputs.map(({ id }) => gradients.get(id)!);
    if (names.length > 0 && dys.some(Boolean)) {
      if (!gradient) throw new Error(`TensorFlow.js has no gradient for ${kernelName}`);
      scoped(() => {
        const dxs = gradient([...dys]);
        const results: Tensor[] = [];
        for (const name of names) {
          const { id } = inputs[name];
          const before = gradients.get(id);
          let dx = dxs[name]();
          if (before) dx = backend.sum(before, dx);
          // Each entry is freed on its own, so none may be the same tensor as another.
          else if (dys.includes(dx) || results.includes(dx)) dx = twin(dx);
          before?.dispose();
          gradients.set(id, dx);
          results.push(dx);
        }
        return results;
      }, (results) => results);
    }
    for (const tensor of dys) tensor?.dispose();
    for (const tensor of saved) tensor.dispose();
    tape.pop();
  }
  return gradients;
}

/**
 * A loss and its gradient for each input: undefined where the loss does not depend on it. Call it
 * inside `tf.tidy`, which frees the gradients.
 */
export function valueAndGradients(
  loss: () => Tensor,
  inputs: Tensor[],
): { value: number; gradients: (Tensor | undefined)[] } {
  if (!backend.trains) refuseTraining();
  const tape: TapeNode[] = [];
  state.activeTape = tape;
  try {
    state.gradientDepth = 1;
    const value = scoped(loss, (value) => [value]);
    state.gradientDepth = 0;
    const gradients = backpropagate(tape, inputs, value);
    backend.flush();
    return { value: value.dataSync()[0], gradients: inputs.map(({ id }) => gradients.get(id)) };
  } finally {
    // After a throw the tape still holds tensors, and a notebook's kernel lives on.
    state.gradientDepth = 0;
    for (const node of tape.splice(0)) tf.dispose(node.saved);
  }
}
