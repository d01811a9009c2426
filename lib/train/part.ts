/** The one way to train a network that serves a parser: a tagger, an annotator or a segmenter. */
import type { Network } from "../models/network.ts";
import { holdsModel, readModel, writeModel } from "../network/folder.ts";
import type { Provenance, StoredNetwork } from "../network/stored.ts";
import type { TrainingSettings } from "../network/training.ts";
import { withLock } from "../support/files.ts";
import type { Precision } from "../support/safetensors.ts";
import type { Annotation } from "../treebank/annotation.ts";
import type { Parsed } from "../treebank/sentence.ts";
import { clearCheckpoint } from "./checkpoint.ts";
import type { Training } from "./loop.ts";
import type { Watch } from "./progress.ts";
import { trainStage } from "./stage.ts";

type Words = readonly string[];

export interface Home {
  /** A folder of its own for this treebank, spec and revision. Checkpoints go there too. */
  readonly home: string;
  readonly precision: Precision;
  readonly training: Provenance;
  /** A trained network to go on from. */
  readonly base?: StoredNetwork;
  /** For a part that reads the parser's encoder: what the finished parser makes of sentences. */
  parse?(sentences: Words[], settings: TrainingSettings): Promise<Parsed[]>;
  /** How the model that it goes on from annotates them. */
  annotateAsBefore?(sentences: Words[]): Promise<Annotation[]>;
}

/** What a part learns from, and how it is scored. */
export interface Lesson<Analysis> {
  readonly role: string;
  /** What progress calls it, where that is not its role. */
  readonly stage?: string;
  readonly metric: string;
  /** Its starting network, and all that trains it. It is not asked for if the part is finished. */
  start(): Promise<Training<Analysis>>;
  evaluate(network: Network<Analysis>): number;
  /** What is kept of the trained network, if not all. */
  finish?(stored: StoredNetwork): StoredNetwork;
}

/** It takes the finished network that is in `home`, or else resumes from a checkpoint there. */
export function trainPart<Analysis>(
  { home, precision, training: origin }: Home,
  { role, stage = role, metric, start, evaluate, finish }: Lesson<Analysis>,
  watch: Watch,
): Promise<StoredNetwork> {
  return withLock(`${home}.lock`, `training the same ${role}`, async () => {
    if (!holdsModel(home)) {
      const training = await start();
      using network = training.network;
      const { stored } = await trainStage(
        training,
        { ...watch, stage, metric, folder: home, precision, evaluate: () => evaluate(network) },
      );
      const networks = { [role]: finish?.(stored) ?? stored };
      await writeModel(home, { task: "tagging", training: origin, networks }, precision);
      await clearCheckpoint(home);
    }
    return (await readModel(home)).networks[role];
  });
}
