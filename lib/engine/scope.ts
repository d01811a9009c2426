/**
 * All that the engine sets for the length of a call: scopes of tensors, the tape and the precision.
 * A notebook's forced stop skips every `finally`, so `settle` undoes it all from outside.
 */
import { type Tensor, tf } from "./tfjs.ts";

const { state } = tf.engine();
type Scope = typeof state.activeScope;

/** Which coarser products are allowed at present. See `precision.ts`. */
export const allowed = { bfloat16: false, eightBits: false };

const OURS = "parselab";

/** Puts the engine at rest. Call it only after an `await`, when none of its calls can be under way. */
export function settle(): void {
  const wasStopped = allowed.bfloat16 || allowed.eightBits || state.kernelDepth > 0 ||
    state.gradientDepth > 0 || state.scopeStack.some(({ name }) => name === OURS);
  // Any other scope is one that a program holds open across an `await`.
  if (!wasStopped) return;
  Object.assign(allowed, { bfloat16: false, eightBits: false });
  Object.assign(state, { kernelDepth: 0, gradientDepth: 0, scopeStack: [], activeScope: null });
  for (const node of state.activeTape?.splice(0) ?? []) tf.dispose(node.saved);
}

let watching = false;

/** A timer outlives a forced stop, and fires before the next cell runs. */
export function settleSoon(): void {
  if (watching) return;
  setTimeout(() => {
    watching = false;
    settle();
  });
  watching = true;
}

/**
 * As `tf.tidy`, which searches any result for tensors, and so costs as much as a small op.
 *
 * @param keep the tensors of the result that outlive the scope
 */
export function scoped<T>(work: () => T, keep: (result: T) => Iterable<Tensor> = () => []): T {
  const outer = state.activeScope;
  settleSoon();
  const scope = { track: [] as Tensor[], name: OURS, id: state.nextScopeId };
  state.nextScopeId++;
  state.scopeStack.push(scope);
  state.activeScope = scope;
  try {
    const result = work();
    for (const tensor of keep(result)) if (tensor.scopeId === scope.id) handOver(tensor, outer);
    return result;
  } finally {
    for (const tensor of scope.track) {
      if (!tensor.kept && tensor.scopeId === scope.id) tensor.dispose();
    }
    state.scopeStack.pop();
    state.activeScope = outer;
  }
}

function handOver(tensor: Tensor, scope?: Scope): void {
  tensor.scopeId = scope?.id ?? -1;
  scope?.track.push(tensor);
}

const constants = new WeakMap<Scope, Map<object, Map<string, Tensor[]>>>();

/**
 * Constants that all layers need for one batch: made at the first call with this `key` and `name`.
 * They last until the outermost scope ends.
 */
export function oncePerBatch(key: object, name: string, make: () => Tensor[]): Tensor[] {
  const [outermost] = state.scopeStack;
  if (!outermost) return offTape(make, (made) => made);
  const all = constants.get(outermost) ?? new Map<object, Map<string, Tensor[]>>();
  const known = all.get(key) ?? new Map<string, Tensor[]>();
  if (!known.has(name)) {
    offTape(() => {
      known.set(name, make());
      for (const tensor of known.get(name)!) handOver(tensor, outermost);
    });
    constants.set(outermost, all.set(key, known));
  }
  return known.get(name)!;
}

export function offTape<T>(work: () => T, keep?: (result: T) => Iterable<Tensor>): T {
  state.kernelDepth++;
  try {
    return scoped(work, keep);
  } finally {
    state.kernelDepth--;
  }
}

/** A tensor over the same data, as from `tf.clone` but off the tape. */
export function twin(tensor: Tensor): Tensor {
  const engine = tf.engine();
  const { backend } = state.tensorInfo.get(tensor.dataId)!;
  backend.incRef(tensor.dataId);
  return engine.makeTensorFromTensorInfo(tensor, backend);
}
