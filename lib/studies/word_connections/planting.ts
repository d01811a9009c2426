/** Fits the word-ordering model's attention to gold arcs, and lets the model train on. */
import {
  type DependencyTree,
  type Evaluation,
  formsOf,
  kit,
  loadCorpus,
  ParselabError,
} from "../../mod.ts";
import * as parts from "../../parts.ts";
import { tf } from "../../parts.ts";
import { mirrored, type PinnedText } from "../rows.ts";
import { CONNECTOR, type Planting } from "./study.ts";

const SCORER = "encoder.attention.";
/** The scorer reads the words' vectors, so attention stays as it is only if they do too. */
const VECTORS = "encoder.characters.";

const HELD_OUT = 1000;
const STEPS_A_CHECK = 200;

async function readPinned({ path, sha256 }: PinnedText): Promise<string[][]> {
  const file = mirrored({ path });
  if (await kit.fileDigest(file) !== sha256) {
    throw new ParselabError(`${file}: not the text of this experiment, whose SHA-256 is ${sha256}`);
  }
  return (await Array.fromAsync(kit.sentencesOf([file]))).flat();
}

function settingsFor(steps: number, rate: number): ReturnType<typeof kit.pretraining> {
  const schedule = { kind: "linear", length: steps, unit: "steps", checks: 1 } as const;
  return { ...kit.pretraining(48, rate, 1), warmupSteps: 50, keepLast: true, schedule };
}

function only({ all }: parts.Parameters, wanted: (name: string) => boolean): parts.Parameters {
  return new parts.Parameters({}, "", new Map([...all].filter(([name]) => wanted(name))));
}

function overlapOf(model: ArcAttention, trees: readonly DependencyTree[]): Evaluation {
  const sentences = trees.map((tree) => ({ words: formsOf(tree) }));
  const shares = parts.predictWith((some) => model.decode(model.score(some)), sentences);
  const byTree = new Map(trees.map((tree, s) => [tree, shares[s]]));
  return kit.scoreConnections(trees, (tree) => (i, j) => byTree.get(tree)![i][j], 1);
}

function lossOf(network: parts.Network<number>, heldOut: readonly string[][]): Evaluation {
  const nats = network.predict(heldOut.map((words) => ({ words })));
  const counts = {
    nats: nats.map((x) => Number(x.toFixed(3))),
    words: heldOut.map(({ length }) => length),
  };
  return { rule: "held-out sentences", scores: kit.scoresOf(counts, "loss"), counts };
}

/** The dev overlap and the held-out loss, after so many steps of ordering. */
export type Trace = { step: number; overlap: number; loss: number }[];

/** `dev` is the loss of ordering, and `test` the overlap with the corpus's arcs. */
export async function plant(
  corpus: string,
  { seed, steps, text }: Planting,
): Promise<kit.Scores & { trace: Trace }> {
  const { train, dev, test } = await loadCorpus("dependency", corpus);
  const toOrder = text
    ? (await Promise.all(text.train.map(readPinned))).flat()
    : train.map(formsOf);
  const heldOut = text ? (await readPinned(text.heldOut)).slice(0, HELD_OUT) : dev.map(formsOf);
  using network = await parts.openOrderingNetwork(CONNECTOR);
  const attention = new ArcAttention(network.model.encoder);

  if (steps.fit > 0) {
    const parameters = only(network.parameters, (name) => name.startsWith(SCORER));
    await parts.trainNetwork({
      network: { model: attention, parameters },
      examples: train.map((tree) => ({ words: formsOf(tree), gold: linksOf(tree) })),
      settings: settingsFor(steps.fit, 1e-2),
      seed,
    }, { evaluate: () => 0 });
  }

  const trace: Trace = [];
  const observe = (step: number): void => {
    const { overlap } = overlapOf(attention, dev).scores;
    const { loss } = lossOf(network, heldOut).scores;
    console.error(
      `After ${step} steps: dev overlap ${overlap.toFixed(1)}, loss ${loss.toFixed(4)}`,
    );
    trace.push({ step, overlap, loss });
  };
  const order = async (
    length: number,
    parameters: parts.Parameters,
    phase: number,
  ): Promise<void> => {
    const before = trace.at(-1)!.step;
    await parts.trainNetwork({
      network: { model: network.model, parameters },
      examples: toOrder.map((words) => ({ words, gold: 0 })),
      settings: settingsFor(length, 1e-3),
      // Each phase meets the text in an order of its own.
      seed: 2 * seed + phase,
    }, {
      evaluate: () => 0,
      onProgress({ step }): void {
        if (step % STEPS_A_CHECK === 0 || step === length) observe(before + step);
      },
    });
  };
  observe(0);
  const isAttention = (name: string): boolean =>
    name.startsWith(SCORER) || name.startsWith(VECTORS);
  const rest = only(network.parameters, (name) => !isAttention(name));
  if (steps.held > 0) await order(steps.held, rest, 0);
  if (steps.free > 0) await order(steps.free, network.parameters, 1);
  return { dev: lossOf(network, heldOut), test: overlapOf(attention, test), trace };
}

/** How much word i is joined to word j: by an arc, 0 or 1, or by its share of attention. */
export type Links = number[][];

export function linksOf({ words }: DependencyTree): Links {
  return words.map((word, i) =>
    words.map((other, j) => Number(word.head === j + 1 || other.head === i + 1))
  );
}

interface Shares {
  /** Wang et al.'s Eq. 2, without START's row: [sentences, longest - 1, most words]. */
  readonly shares: tf.Tensor;
  readonly lengths: number[];
}

/** The word-ordering model's attention as a model of its own, which gold arcs can teach. */
export class ArcAttention implements parts.Model<Links, Shares> {
  constructor(private readonly encoder: parts.WordOrderModel["encoder"]) {}

  score(sentences: readonly parts.Sentence[]): Shares {
    const shares = tf.slice(this.encoder.bags(sentences).attention!, [0, 1, 0], [-1, -1, -1]);
    return { shares, lengths: sentences.map(({ words }) => words.length) };
  }

  /** The negative log of the attention that each word gives to its head and its dependents. */
  loss({ shares }: Shares, gold: readonly Links[], batch: parts.BatchFacts): tf.Tensor {
    const [, rows, columns] = shares.shape;
    const padded = gold.map((links) =>
      kit.range(rows!).map((i) => kit.range(columns!).map((j) => links[i]?.[j] ?? 0))
    );
    // A row with no arc is given 1, whose log is 0. The others get a floor under their log.
    const floors = padded.map((links) => links.map((row) => row.includes(1) ? 1e-9 : 1));
    const onArcs = tf.sum(tf.mul(shares, tf.tensor(padded)), 2);
    return tf.div(tf.sum(tf.log(tf.add(onArcs, tf.tensor(floors)))), -batch.words);
  }

  decode({ shares, lengths }: Shares): Links[] {
    const padded = shares.arraySync() as Links[];
    return lengths.map((n, s) => padded[s].slice(0, n).map((row) => row.slice(0, n)));
  }
}
