/** Carries out a pre-training run. */
import { join } from "node:path";
import { noteLeftOut } from "../corpora/corpus.ts";
import type { Text } from "../corpora/text.ts";
import { device } from "../engine/tf.ts";
import { type Counts, scoresOf } from "../evaluate/counts.ts";
import { Network } from "../models/network.ts";
import { PRETRAINED } from "../models/registry.ts";
import { writeModel } from "../network/folder.ts";
import type { Example } from "../network/model.ts";
import { type Trained, trainOnce } from "../runs/cache.ts";
import type { Pretraining, PretrainingSpec } from "../runs/pretraining.ts";
import { OF_TEXT } from "../runs/provenance.ts";
import { circumstances, RECORD_FORMAT, writeRecord } from "../runs/record.ts";
import { notify } from "../support/errors.ts";
import type { Training } from "../train/loop.ts";
import type { Watch } from "../train/progress.ts";
import { trainStage } from "../train/stage.ts";

/** Text has no gold but itself. */
const unlabelled = (words: string[]): Example<number> => ({ words, gold: 0 });

/** A fresh network, which the caller disposes of, and all that trains it. */
export async function newPretraining(
  { spec, open }: Pretraining,
  { signal }: Watch,
): Promise<Training<number> & { text: Text }> {
  const text = await open(signal);
  const { seed } = spec;
  const model = await PRETRAINED[spec.task].load();
  const inventory = model.inventory(text, spec.model.vocabulary);
  const description = { words: [], vocabularies: [], settings: spec.model, inventory };
  return {
    network: new Network<number>(model.blueprint, description, { seed }),
    examples: { sizes: text.sizes, read: (shard) => text.read(shard).map(unlabelled) },
    settings: spec.training,
    seed,
    text,
  };
}

export function runPretraining(
  run: Pretraining,
  watch: Watch,
): Promise<Trained<PretrainingSpec>> {
  const { hash, data, portable: spec } = run;
  const { task, precision } = spec;
  return trainOnce(hash, async (folder) => {
    const { title: name, load } = PRETRAINED[task];
    const { endMarks, report } = await load();
    notify(`Run ${hash}: training a ${name} on the ${device === "cpu" ? "CPU" : "GPU"}.`);
    const about = circumstances(device);
    const training = await newPretraining(run, watch);
    using network = training.network;
    const { heldOut, leftOut } = training.text;
    noteLeftOut(leftOut, "unlabelled");
    const loss = (): Counts => ({
      nats: network.predict(heldOut.map((words) => ({ words }))).map((nats) =>
        Number(nats.toFixed(3))
      ),
      words: heldOut.map(({ length }) => length + endMarks),
    });
    const { stored, position: { step, words, seconds, products, curve } } = await trainStage(
      training,
      {
        ...watch,
        stage: name,
        metric: "log-likelihood",
        folder,
        precision,
        evaluate: () => -scoresOf(loss(), "loss").loss,
      },
    );
    const origin = {
      run: hash,
      corpus: spec.text.join(", "),
      licence: OF_TEXT,
      credit: "",
    };
    await writeModel(folder, { task, training: origin, networks: { [task]: stored } }, precision);
    await writeRecord(join(folder, "record.json"), {
      format: RECORD_FORMAT,
      hash,
      spec,
      data,
      ...about,
      parameters: network.parameters.size,
      steps: step,
      words,
      seconds,
      products,
      curve,
      leftOut: { text: leftOut },
      dev: report(loss(), network, heldOut),
    });
  });
}
