/** How a network is trained, as data: a model's presets give it, and a run's spec holds it. */
import { count, z } from "../support/schema.ts";

export const TrainingSettings = z.strictObject({
  batchSentences: count,
  /** See `epochBatches`. */
  sortedBatches: count,
  /** Padded words in one forward pass. A larger batch accumulates its gradient over several. */
  subBatchWords: count,
  /** See `withBfloat16`. */
  bfloat16: z.boolean().optional(),
  /** For a frozen encoder's products, forward and back. See `withEightBits`. */
  eightBits: z.boolean().optional(),
  learningRate: z.number().positive(),
  warmupSteps: z.int().nonnegative(),
  adam: z.strictObject({
    beta1: z.number().min(0).lt(1),
    beta2: z.number().min(0).lt(1),
    epsilon: z.number().positive(),
  }),
  /** Keep the last weights, not the best, so that the dev score is free of selection. */
  keepLast: z.boolean().optional(),
  schedule: z.discriminatedUnion("kind", [
    /** A set length, with the rate falling to zero and `checks` evenly spaced dev scores. */
    z.strictObject({
      kind: z.literal("linear"),
      length: count,
      unit: z.enum(["steps", "epochs"]),
      checks: count,
      /** The fewest steps, for a corpus so small that its epochs are too short. */
      leastSteps: count.optional(),
    }),
    /** The rate halves, and later training ends, after so many epochs with no new best. */
    z.strictObject({
      kind: z.literal("plateau"),
      checksPerEpoch: count,
      halveAfter: count,
      stopAfter: count,
    }),
  ]),
});
export type TrainingSettings = z.infer<typeof TrainingSettings>;
