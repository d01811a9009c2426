/** Names the labels that a trained parser is about to learn, since a slip of the pen is one too. */
import type { AnyTree } from "../evaluate/calibration.ts";
import { baseCard } from "../runs/base.ts";
import type { RunSpec } from "../runs/spec.ts";
import { notify } from "../support/errors.ts";
import { frequencies } from "../support/vocabulary.ts";
import type { Word } from "../treebank/dependency.ts";
import { brackets, leaves } from "../treebank/tree.ts";

interface Kind {
  /** The networks that may know them. */
  readonly roles: readonly string[];
  in(tree: AnyTree): string[];
}

const column = (read: (word: Word) => string | string[]) => (tree: AnyTree): string[] =>
  "words" in tree ? tree.words.flatMap(read).filter((value) => value !== "_") : [];

const KINDS: Record<string, Kind> = {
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

export function noteNewLabels({ from, task }: RunSpec, trees: readonly AnyTree[]): void {
  if (!from) return;
  const { networks } = baseCard(from.model, task);
  for (const [name, kind] of Object.entries(KINDS)) {
    const known = new Set(kind.roles.flatMap((role) => {
      const inventory = networks[role]?.inventory as Record<string, unknown> | undefined;
      return labelsIn(from.treebank ? inventory?.[from.treebank] : inventory);
    }));
    const fresh = [...frequencies(trees.flatMap(kind.in))].filter(([label]) => !known.has(label));
    if (known.size === 0 || fresh.length === 0) continue;
    // The rarest are the likeliest slips.
    const listed = fresh.sort(([, a], [, b]) => a - b).map(([label, n]) => `${label} (${n})`);
    const more = listed.length > LISTED ? `, and ${listed.length - LISTED} more` : "";
    notify(`New ${name}, with their counts: ${listed.slice(0, LISTED).join(", ")}${more}.`);
  }
}
