/** The trained parser that a run goes on from: its card, its networks, and the labels that it lacks. */
import { join } from "node:path";
import type { Task } from "../corpora/catalogue.ts";
import type { AnyTree } from "../evaluate/calibration.ts";
import { TAG_COLUMNS } from "../models/annotator/agreement.ts";
import { parserEntry } from "../models/registry.ts";
import { readModel } from "../network/folder.ts";
import {
  CARD,
  type Card,
  decodeCard,
  partsFor,
  type StoredModel,
  type StoredNetwork,
} from "../network/stored.ts";
import { folderAtHand, isPassedOn, modelFolder } from "../parsing/locate.ts";
import { pickLanguage } from "../parsing/model.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { under } from "../support/safetensors.ts";
import { frequencies } from "../support/vocabulary.ts";
import type { Word } from "../treebank/dependency.ts";
import { brackets, leaves } from "../treebank/tree.ts";
import type { RunSpec } from "./spec.ts";
import type { Choices } from "./specify.ts";

/** A trained network needs smaller steps than a fresh one, or it forgets what it knew. */
export const CONTINUING_RATE = 0.25;

/** A spec is made without waiting, so the models that its choices name are fetched first. */
export async function withModelsAtHand<T extends Partial<Choices>>(choices: T): Promise<T> {
  const atHand = async (name: string): Promise<string> =>
    typeof name === "string" && isPassedOn(name) ? await modelFolder(name) : name;
  const { from, distil } = choices;
  return {
    ...choices,
    ...from && { from: await atHand(from) },
    ...distil && { distil: { ...distil, teacher: await atHand(distil.teacher) } },
  };
}

export function baseCard(from: string, task: Task): Card {
  const path = join(folderAtHand(from), CARD);
  const card = decodeCard(Deno.readFileSync(path), path);
  if (card.task !== task) throw new ParselabError(`${from} is not a ${task} parser`);
  return card;
}

/** Of a joint model, the treebank whose labels a run goes on with. */
export function baseTreebank({ languages }: Card, given?: string): string | undefined {
  if (languages) return languages[pickLanguage(languages, given)].corpus;
  if (given !== undefined) {
    throw new ParselabError("language picks one of a joint model's, and this model is not joint");
  }
}

/** A joint network's shared weights and one treebank's own, as a parser of that treebank alone. */
function oneTreebank(
  { description, weights }: StoredNetwork,
  treebank: string,
  scope: (treebank: string) => string,
): StoredNetwork {
  const inventories = description.inventory as Record<string, unknown>;
  const scopes = Object.keys(inventories).map((one) => `${scope(one)}.`);
  const shared = [...weights].filter(([name]) => !scopes.some((own) => name.startsWith(own)));
  return {
    description: { ...description, inventory: inventories[treebank] },
    weights: new Map([...shared, ...under(scope(treebank), weights)]),
  };
}

/** The model that a run goes on from, as a model of the run's language alone. */
export async function baseModel(spec: RunSpec): Promise<StoredModel | undefined> {
  if (!spec.from) return;
  const { treebank } = spec.from;
  const model = await readModel(spec.from.model);
  const networks = partsFor(model.networks, treebank);
  const { joint } = await parserEntry(spec).load();
  if (treebank && joint) networks.parser = oneTreebank(networks.parser, treebank, joint.scope);
  return { ...model, networks, languages: undefined };
}

interface LabelKind {
  /** The networks that may know them. */
  readonly roles: readonly string[];
  in(tree: AnyTree): string[];
}

const column = (read: (word: Word) => string | string[]) => (tree: AnyTree): string[] =>
  "words" in tree ? tree.words.flatMap(read).filter((value) => value !== "_") : [];

const LABEL_KINDS: Record<string, LabelKind> = {
  "phrase labels": {
    roles: ["parser"],
    in: (tree) => "words" in tree ? [] : brackets(tree).slice(1).map(({ label }) => label),
  },
  tags: {
    roles: ["parser"],
    in: (tree) => "words" in tree ? [] : leaves(tree).map(({ tag }) => tag),
  },
  relations: { roles: ["parser"], in: column(({ deprel }) => deprel) },
  "UPOS tags": { roles: ["tagger", "annotator"], in: column(({ upos }) => upos) },
  "XPOS tags": { roles: ["annotator"], in: column(({ xpos }) => xpos) },
  features: { roles: ["annotator"], in: column(({ feats }) => feats.split("|")) },
};

const LISTED = 30;

/** Every label of an inventory, whatever its shape, and each part of a chain or a set of features. */
function labelsIn(inventory: unknown): string[] {
  if (typeof inventory === "string") return [inventory, ...inventory.split(/[ |]/)];
  return Object.values(inventory ?? {}).flatMap(labelsIn);
}

/** Names the labels that a trained parser is about to learn, since a slip of the pen is one too. */
export function noteNewLabels({ from, task }: RunSpec, trees: readonly AnyTree[]): void {
  if (!from) return;
  const networks = partsFor(baseCard(from.model, task).networks, from.treebank);
  for (const [name, kind] of Object.entries(LABEL_KINDS)) {
    const known = new Set(kind.roles.flatMap((role) => {
      const inventory = networks[role]?.inventory as Record<string, unknown> | undefined;
      if (role === "annotator") return TAG_COLUMNS.flatMap((one) => labelsIn(inventory?.[one]));
      return labelsIn(inventory?.[from.treebank ?? ""] ?? inventory);
    }));
    const fresh = [...frequencies(trees.flatMap(kind.in))].filter(([label]) => !known.has(label));
    if (known.size === 0 || fresh.length === 0) continue;
    // The rarest are the likeliest slips.
    const listed = fresh.sort(([, a], [, b]) => a - b).map(([label, n]) => `${label} (${n})`);
    const more = listed.length > LISTED ? `, and ${listed.length - LISTED} more` : "";
    notify(`New ${name}, with their counts: ${listed.slice(0, LISTED).join(", ")}${more}.`);
  }
}
