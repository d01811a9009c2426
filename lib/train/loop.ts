/** The one training loop. A step depends only on the seed, its number and the weights before it. */
import { Adam } from "../engine/adam.ts";
import { useNative } from "../engine/choice.ts";
import { resetRoom, withinMemory } from "../engine/memory.ts";
import { settle } from "../engine/scope.ts";
import { tf } from "../engine/tf.ts";
import type { Network } from "../models/network.ts";
import { type Example, inputOf } from "../network/model.ts";
import { subBatches } from "../network/predict.ts";
import { layoutOf } from "../network/representation.ts";
import type { TrainingSettings } from "../network/training.ts";
import { sum } from "../support/arrays.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { Interrupted, letSignalsIn } from "../support/interrupt.ts";
import { Random } from "../support/random.ts";
import type { Weights } from "../support/safetensors.ts";
import { type Batch, BatchOrder, type Order, type Shards } from "./batches.ts";
import {
  pauseAfter,
  type Position,
  readCheckpoint,
  SHORTEST_PAUSE_MS,
  writeCheckpoint,
} from "./checkpoint.ts";
import type { Loss } from "./losses.ts";
import { MixedOrder } from "./mixture.ts";
import { productsOf, withProducts } from "./products.ts";
import type { Progress } from "./progress.ts";
import { bestPoint, scheduleOf } from "./schedule.ts";
import { targetsOf } from "./soft_targets.ts";

// All training, and `lib/parts.ts`, import this file. Nothing that only parses may.
await useNative();

export interface Training<Analysis> {
  readonly network: Network<Analysis>;
  readonly examples: readonly Example<Analysis>[] | Shards<Example<Analysis>>;
  readonly settings: TrainingSettings;
  readonly seed: number;
  /** Given for joint training: see `MixedOrder`. */
  readonly exponent?: number;
  /** In place of the model's own. */
  readonly loss?: Loss;
}

/** All that the loop needs of a network. Only the parameters given here learn. */
type Learner<Analysis> = Omit<Training<Analysis>, "network"> & {
  readonly network: Pick<Network<Analysis>, "model" | "parameters">;
};

export interface Supervision {
  /** The dev score of the network as it stands; higher is better. */
  evaluate(): number;
  /** A file to resume from, and to keep up to date. */
  readonly checkpoint?: string;
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void | Promise<void>;
}

/** Takes the steps of a training run, in any order that a resumed run needs. */
export class Stepper<Analysis> implements Disposable {
  readonly adam: Adam;
  readonly order: Order<Example<Analysis>>;

  constructor(private readonly training: Learner<Analysis>) {
    const { network, examples, settings, seed, exponent } = training;
    resetRoom();
    this.adam = new Adam(network.parameters, settings.adam);
    this.order = exponent === undefined || "sizes" in examples
      ? new BatchOrder(examples, settings, seed)
      : new MixedOrder(examples, settings.batchSentences, exponent, seed);
  }

  /** Takes the `step`-th step, counted from 1. */
  take(step: number, rate: number): { loss: number; words: number } {
    return this.learn(this.order.at(step), step, rate);
  }

  /** One update from the batch given. */
  learn(
    { examples, size }: Batch<Example<Analysis>>,
    step: number,
    rate: number,
  ): { loss: number; words: number } {
    const { network: { model }, settings, seed, loss: custom } = this.training;
    const accumulate = (noise: Random): number[] =>
      subBatches(examples, settings.subBatchWords).map((members) => {
        const part = members.map((i) => examples[i]);
        const lossOf = (): tf.Tensor => {
          const scores = model.score(part.map(inputOf), noise);
          const batch = { ...size, step };
          const losses = targetsOf(part).map((gold) =>
            custom ? custom(model, scores, gold, batch) : model.loss(scores, gold, batch)
          );
          return tf.mul(losses.reduce((a, b) => tf.add(a, b)), 1 / losses.length);
        };
        return this.adam.accumulate(() => withProducts(settings, lossOf));
      });
    const attempt = (): number => {
      this.adam.discard();
      const loss = sum(accumulate(new Random(seed, "noise", step)));
      if (!this.adam.hasGradient) {
        throw new ParselabError(
          `no weight has a gradient at step ${step}, so nothing would be learned`,
        );
      }
      if (!Number.isFinite(loss)) {
        throw new ParselabError(
          `the loss is ${loss} at step ${step}, so training stopped; try a learning rate below ` +
            `${settings.learningRate}`,
        );
      }
      // A card may say only now that the gradient did not fit. No weight has changed then.
      this.adam.update(step, rate);
      return loss;
    };
    const loss = withinMemory(attempt, () => layoutOf(examples).mostWords);
    return { loss, words: sum(examples.map(({ words }) => words.length)) };
  }

  [Symbol.dispose](): void {
    this.adam.dispose();
  }
}

/** Trains a network, and leaves it with the weights that scored best on the dev set. */
export async function trainNetwork<Analysis>(
  training: Learner<Analysis>,
  { evaluate, checkpoint, signal, onProgress }: Supervision,
): Promise<Position> {
  using stepper = new Stepper(training);
  const { parameters } = training.network;
  const { moments } = stepper.adam;
  const { perEpoch } = stepper.order;
  const schedule = scheduleOf(training.settings, perEpoch);
  const weights = (): Weights => parameters.snapshot((parameter) => parameter.trainable);

  // A function of its own, so that the rest of the checkpoint is freed.
  const start = async (): Promise<{ at: Position; best: Weights }> => {
    const saved = checkpoint === undefined ? undefined : await readCheckpoint(checkpoint);
    if (!saved) {
      return { at: { step: 0, seconds: 0, words: 0, loss: 0, curve: [] }, best: new Map() };
    }
    parameters.restore(saved.current);
    moments.restore(saved.adam);
    notify(`Resuming from step ${saved.position.step}.`);
    return { at: saved.position, best: saved.best };
  };
  const save = (path: string): Promise<void> =>
    writeCheckpoint(path, { position: at, current: weights(), best, adam: moments.snapshot() });
  let { at, best } = await start();
  settle();
  let saveAt = performance.now() + SHORTEST_PAUSE_MS;

  const products = productsOf(training.settings);
  if (at.step === 0) at.products = products;
  else if (at.products && at.products !== products) at.products = "mixed";

  while (!schedule.finished(at.step, at.curve)) {
    const started = performance.now();
    at.step++;
    const { step } = at;
    const { loss, words } = stepper.take(step, schedule.rate(step, at.curve));
    at.seconds += (performance.now() - started) / 1000;
    at.words += words;
    at.loss += loss;
    const { seconds, curve } = at;
    if (schedule.checksAt(step)) {
      const loss = at.loss / (step - (curve.at(-1)?.step ?? 0));
      const megabytes = Math.round(Deno.memoryUsage().rss / 1e6);
      const dev = withProducts(training.settings, evaluate);
      curve.push({ step, epoch: step / perEpoch, seconds, loss, dev, megabytes });
      at.loss = 0;
      if (training.settings.keepLast || bestPoint(curve)!.step === step) best = weights();
    }
    const wordsPerSecond = at.words / seconds;
    await onProgress?.({ step, steps: schedule.steps, wordsPerSecond, seconds, curve });
    await letSignalsIn();
    const now = performance.now();
    if (checkpoint && (now > saveAt || signal?.aborted)) {
      await save(checkpoint);
      const written = performance.now();
      const { size } = await Deno.stat(checkpoint);
      saveAt = written + pauseAfter(size, written - now);
    }
    if (signal?.aborted) throw new Interrupted(`stopped at step ${step}; run it again to go on`);
  }
  parameters.restore(best);
  return at;
}

/** The seconds that a step takes, timed for about `seconds` on a network that is then spoilt. */
export async function timeStep<Analysis>(
  training: Training<Analysis>,
  seconds: number,
  signal?: AbortSignal,
): Promise<number> {
  using stepper = new Stepper(training);
  let step = 10_000; // Past any start that a model treats differently.
  const stepFor = async (milliseconds: number): Promise<number> => {
    const started = performance.now();
    const first = step;
    do {
      step++;
      stepper.take(step, 1e-5);
      await letSignalsIn();
      if (signal?.aborted) throw new Interrupted("stopped before training began");
    } while (performance.now() - started < milliseconds);
    return (performance.now() - started) / 1000 / (step - first);
  };
  await stepFor(250 * seconds); // The first steps pay for compilation.
  return await stepFor(750 * seconds);
}
