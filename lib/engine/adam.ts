import { backend } from "./backend.ts";
import { valueAndGradients } from "./gradient.ts";
import { constant, type Parameter, Parameters } from "./parameters.ts";
import { scoped } from "./scope.ts";
import { scalar, tf } from "./tfjs.ts";

export interface AdamSettings {
  readonly beta1: number;
  readonly beta2: number;
  readonly epsilon: number;
}

interface Slot {
  readonly parameter: Parameter;
  readonly mean: Parameter;
  readonly variance: Parameter;
  gradient?: tf.Tensor;
}

/** Adam (Kingma & Ba 2015), as one fused update in place for each parameter. */
export class Adam {
  /** The moment estimates, for checkpoints. */
  readonly moments: Parameters = new Parameters({ seed: 0 });
  readonly #slots: Slot[];

  constructor(parameters: Parameters, private readonly settings: AdamSettings) {
    this.#slots = [...parameters.all].filter(([, p]) => p.trainable).map(([name, parameter]) => ({
      parameter,
      mean: this.moments.add(`mean.${name}`, parameter.shape, constant(0)),
      variance: this.moments.add(`variance.${name}`, parameter.shape, constant(0)),
    }));
  }

  /** Adds the gradient of `loss` to the pending update, and returns its value. */
  accumulate(loss: () => tf.Tensor): number {
    return scoped(() => {
      const inputs = this.#slots.map((slot) => slot.parameter.value);
      const { value, gradients } = valueAndGradients(loss, inputs);
      this.#slots.forEach((slot, i) => {
        const gradient = gradients[i];
        const before = slot.gradient;
        if (!gradient) return;
        slot.gradient = tf.keep(before ? backend.sum(before, gradient) : gradient);
        before?.dispose();
      });
      return value;
    });
  }

  /** Applies the pending update as the `step`-th, counted from 1. */
  update(step: number, learningRate: number): void {
    const { beta1, beta2, epsilon } = this.settings;
    // Apart from all other ops, so that one that fails leaves no update half done.
    backend.flush();
    scoped(() => {
      const powers = [beta1 ** step, beta2 ** step].map(scalar);
      const rates = new Map<number, tf.Tensor>();
      const constants = [beta1, beta2, epsilon].map(scalar);
      for (const slot of this.#slots) {
        const { parameter, mean, variance, gradient } = slot;
        if (!gradient) continue;
        parameter.release();
        const handles = [parameter.handle, mean.handle, variance.handle];
        if (!rates.has(parameter.rate)) {
          rates.set(parameter.rate, scalar(learningRate * parameter.rate));
        }
        const numbers = [...powers, rates.get(parameter.rate)!, ...constants];
        backend.applyAdam(handles, numbers, gradient);
        gradient.dispose();
        slot.gradient = undefined;
      }
    });
    backend.flush();
  }

  /** Whether any weight has a gradient in the pending update. */
  get hasGradient(): boolean {
    return this.#slots.some(({ gradient }) => gradient);
  }

  /** Drops the pending update. */
  discard(): void {
    for (const slot of this.#slots) {
      slot.gradient?.dispose();
      slot.gradient = undefined;
    }
  }

  dispose(): void {
    this.discard();
    this.moments.dispose();
  }
}
