/** Planting arcs in the word-ordering model's attention, and training on: its spec and its trace. */
import { z } from "../support/schema.ts";

/** A file under PARSELAB_MIRROR. */
export interface PinnedText {
  readonly path: string;
  readonly sha256: string;
}

export interface Planting {
  readonly seed: number;
  /** The steps of each phase, in their order. A phase with none is left out. */
  readonly steps: {
    /** The attention scorer alone learns the gold arcs. */
    readonly fit: number;
    /** The rest learns to order words, while the attention stays as it is. */
    readonly held: number;
    /** Everything learns to order words. */
    readonly free: number;
  };
  /** What to order, and the sentences that give the loss. By default, the corpus's own words. */
  readonly text?: { readonly train: readonly PinnedText[]; readonly heldOut: PinnedText };
}

/** The dev overlap and the held-out loss, after so many steps of ordering. */
export const Trace = z.array(z.object({ step: z.int(), overlap: z.number(), loss: z.number() }));
export type Trace = z.infer<typeof Trace>;
