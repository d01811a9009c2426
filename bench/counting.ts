/** Counts what a GPU would wait for: calls of the addon, copies, and the JavaScript between them. */
import { addon } from "../lib/engine/native/addon.ts";
import { INT32 } from "../lib/engine/native/value.ts";

export interface Counts {
  /** Calls of the addon that run an op, or a function. */
  ops: number;
  /** The ops that TensorFlow runs inside those functions. */
  inner: number;
  /** To or from the card. 32-bit integers stay on the host. */
  copies: number;
  /** The most numbers that JavaScript gave or took at once. */
  largest: number;
  milliseconds: number;
  /** Those that were spent outside the addon. */
  javascript: number;
}

const METHODS = [
  "executeOp",
  "createTensor",
  "tensorDataSync",
  "deleteTensor",
  "startFunction",
  "joinFunction",
] as const;

export function counted(work: () => void): Counts {
  const counts = { ops: 0, inner: 0, copies: 0, largest: 0 };
  const moved = (size: number, copies: number): void => {
    counts.largest = Math.max(counts.largest, size);
    counts.copies += copies;
  };
  const real = { ...addon };
  const counting: Pick<typeof addon, typeof METHODS[number]> = {
    executeOp(name, ...rest) {
      counts.ops++;
      return real.executeOp(name, ...rest);
    },
    startFunction(name, ...rest) {
      counts.ops++;
      counts.inner += Number(name.split("_").at(-1));
      real.startFunction(name, ...rest);
    },
    joinFunction: real.joinFunction,
    createTensor(shape, type, data) {
      moved(shape.reduce((a, b) => a * b, 1), type === INT32 ? 0 : 1);
      return real.createTensor(shape, type, data);
    },
    tensorDataSync(id) {
      const data = real.tensorDataSync(id);
      moved(data.length, 1);
      return data;
    },
    deleteTensor: real.deleteTensor,
  };
  let inside = 0;
  for (const method of METHODS) {
    Reflect.set(addon, method, (...given: unknown[]) => {
      const started = performance.now();
      const result = Reflect.apply(counting[method], undefined, given);
      inside += performance.now() - started;
      return result;
    });
  }
  try {
    const started = performance.now();
    work();
    const milliseconds = performance.now() - started;
    return { ...counts, milliseconds, javascript: milliseconds - inside };
  } finally {
    Object.assign(addon, real);
  }
}
