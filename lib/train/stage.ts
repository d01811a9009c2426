/** One network's training within a run: the parser, the tagger, or a fold of the tagger. */
import type { StoredNetwork } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { decodeWeights, encodeWeights, type Precision } from "../support/safetensors.ts";
import { ownWeights, withoutBorrowed } from "../words/borrowed.ts";
import { checkpointIn, type Position } from "./checkpoint.ts";
import { type Training, trainNetwork } from "./loop.ts";
import type { Watch } from "./progress.ts";

export interface Stage extends Watch {
  readonly stage: string;
  readonly metric: string;
  readonly folder: string;
  readonly precision: Precision;
  evaluate(): number;
}

/** Trains, then rounds the weights as they will be stored, so that what is scored is what is kept. */
export async function trainStage<Analysis>(
  training: Training<Analysis>,
  { stage, metric, folder, precision, evaluate, signal, onProgress }: Stage,
): Promise<{ stored: StoredNetwork; position: Position }> {
  const position = await trainNetwork(training, {
    evaluate,
    signal,
    checkpoint: checkpointIn(folder),
    onProgress: (progress) => onProgress?.({ ...progress, stage, metric }),
  });
  const { parameters, description } = training.network;
  const isOwn = ownWeights(description);
  const own = parameters.snapshot((_, name) => isOwn(name));
  const { weights } = decodeWeights(encodeWeights(own, precision), stage);
  const broken = weights.entries().find(([, { values }]) => !values.every(Number.isFinite));
  if (broken) {
    throw new ParselabError(
      `the weight ${
        broken[0]
      } cannot be stored as ${precision}; try a lower learning rate, or --set precision=F32`,
    );
  }
  for (const [name, { values }] of weights) parameters.all.get(name)!.assign(values);
  return { stored: withoutBorrowed({ description, weights }), position };
}
