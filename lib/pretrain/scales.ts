/** The settings of pre-training at each scale. */
import type { ElmoOptions } from "../nn/elmo.ts";
import type { TrainingSettings } from "../train/schedule.ts";
import type { LanguageModelSettings } from "./language_model.ts";

/** `filters` gives the number of each width, from 1 up. */
function elmo(
  filters: number[],
  { characters, highways, cells, width }: Record<
    "characters" | "highways" | "cells" | "width",
    number
  >,
): ElmoOptions {
  return {
    char_cnn: {
      activation: "relu",
      embedding: { dim: 16 },
      filters: filters.map((size, i) => [i + 1, size]),
      max_characters_per_token: characters,
      n_highway: highways,
    },
    lstm: {
      ...{ dim: cells, projection_dim: width, n_layers: 2 },
      ...{ cell_clip: 3, proj_clip: 3, use_skip_connections: true },
    },
  };
}

function training(batchSentences: number, learningRate: number, epochs: number): TrainingSettings {
  return {
    ...{ batchSentences, sortedBatches: 1, subBatchWords: 4000, learningRate, warmupSteps: 200 },
    adam: { beta1: 0.9, beta2: 0.98, epsilon: 1e-9 },
    schedule: { kind: "linear", length: epochs, unit: "epochs", checks: 8 },
  };
}

export const LANGUAGE_MODEL = {
  paper: {
    model: {
      elmo: elmo([32, 32, 64, 128, 256, 512, 1024], {
        characters: 50,
        highways: 2,
        cells: 4096,
        width: 512,
      }),
      ...{ vocabulary: 800_000, samples: 8192 },
    },
    training: training(256, 1e-3, 10),
  },
  compact: {
    model: {
      elmo: elmo([16, 32, 64, 64, 80], { characters: 20, highways: 1, cells: 512, width: 128 }),
      ...{ vocabulary: 20_000, samples: 1024 },
    },
    training: training(48, 3e-3, 1),
  },
  smoke: {
    model: {
      elmo: elmo([8, 8, 16], { characters: 12, highways: 1, cells: 32, width: 16 }),
      ...{ vocabulary: 200, samples: 32 },
    },
    training: training(16, 1e-2, 10),
  },
} satisfies Record<string, { model: LanguageModelSettings; training: TrainingSettings }>;
