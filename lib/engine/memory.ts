/** How much goes through a network at once, and what happens when the device cannot hold it. */
import { notify, ParselabError } from "../support/errors.ts";
import { backend } from "./backend.ts";

export class OutOfMemory extends ParselabError {
  constructor(cause: unknown) {
    super("the device ran out of memory", { cause });
  }
}

/** Below this share of a CPU's rows, a piece is a sentence or a few. */
const LEAST_ROOM = 1 / 64;

/** The share of the back end's room that has been found to fit. */
let share = 1;

/** A number of rows that suits a CPU, changed to what suits this device. */
export function roomFor(rows: number): number {
  return Math.ceil(rows * backend.room * share);
}

/** Forgets what did not fit, since a new training has another model, or the card other neighbours. */
export function resetRoom(): void {
  share = 1;
}

/**
 * Runs `work` until it fits, each time with half the room. The room stays as it fitted.
 *
 * @param longest the words of the longest sentence, for the message if nothing fits
 */
export function withinMemory<T>(work: () => T, longest: () => number): T {
  const before = share;
  for (;; share /= 2) {
    try {
      const result = work();
      if (share < before) {
        notify("The device's memory was full, so batches now go in smaller pieces.");
      }
      return result;
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      if (backend.room * share > LEAST_ROOM) continue;
      share = before;
      throw new ParselabError(
        `a sentence of ${longest()} words does not fit in the device's free memory with this ` +
          "model, even alone; stop other programs there, or take a smaller model",
        { cause: error },
      );
    }
  }
}
