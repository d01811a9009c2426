/** The network that a training starts with: a fresh one, or a trained one with room for what is new. */
import type { Parameter } from "../engine/parameters.ts";
import { Network } from "../models/network.ts";
import type { WordsSpec } from "../network/description.ts";
import { allTargets, type Architecture, type Example, inputOf } from "../network/model.ts";
import { UNKNOWN } from "../network/representation.ts";
import type { StoredNetwork } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import type { Weight } from "../support/safetensors.ts";
import { withBorrowed } from "../words/borrowed.ts";
import { extendWords } from "../words/build.ts";

/** Writes a smaller vector or matrix over the first rows and columns of a parameter. */
function overlay(
  parameter: Parameter | undefined,
  name: string,
  old: Weight,
): void {
  const fits = parameter && old.shape.length <= 2 &&
    old.shape.every((size, axis) => size <= parameter.shape[axis]);
  if (!fits) throw new ParselabError(`the settings leave no place for the trained weight ${name}`);
  const values = parameter.read();
  const width = parameter.shape.at(-1)!;
  const oldWidth = old.shape.at(-1)!;
  const oldRows = old.values.length / oldWidth;
  const oldRow = (row: number): Float32Array =>
    old.values.subarray(row * oldWidth, (row + 1) * oldWidth);
  for (let row = 0; row < values.length / width; row++) {
    if (row < oldRows) values.set(oldRow(row), row * width);
    // A new word, character or tag was read as the unknown one until now.
    else if (name.startsWith("words.")) values.set(oldRow(UNKNOWN), row * width);
  }
  parameter.assign(values);
}

/**
 * New labels, characters and words go after the known ones, so a weight that grows with them keeps
 * all its trained values, and gains fresh rows or columns.
 */
export async function startingNetwork<Analysis>(
  architecture: Architecture<Analysis>,
  spec: { words: WordsSpec[]; settings: unknown; seed: number },
  examples: readonly Example<Analysis>[],
  base?: StoredNetwork,
): Promise<Network<Analysis>> {
  if (!base) return await Network.create(architecture, spec, examples);
  const { words, settings, seed } = spec;
  const sentences = examples.map(inputOf);
  const found = architecture.fit(...allTargets(examples));
  const { weights, description: known } = await withBorrowed(base);
  const description = {
    words,
    vocabularies: extendWords(words, known.vocabularies, sentences),
    settings,
    inventory: architecture.extend!(known.inventory, found),
  };
  using unfinished = new DisposableStack();
  const network = unfinished.use(new Network(architecture, description, { seed }));
  for (const [name, weight] of weights) {
    overlay(network.parameters.all.get(name), name, weight);
  }
  unfinished.move();
  return network;
}
