/** The trained parser that a run goes on from. */
import { join } from "node:path";
import type { Task } from "../corpora/catalogue.ts";
import { holdsModel } from "../network/folder.ts";
import { SHIPPED } from "../network/shipped.ts";
import { CARD, type Card, decodeCard } from "../network/stored.ts";
import { folderCalled } from "../parsing/locate.ts";
import { pickLanguage } from "../parsing/model.ts";
import { ParselabError } from "../support/errors.ts";

export function baseFolder(from: string): string {
  const folder = folderCalled(from, SHIPPED);
  if (holdsModel(folder)) return folder;
  throw new ParselabError(`${from}: neither a model folder nor one of ${SHIPPED.join(", ")}`);
}

export function baseCard(from: string, task: Task): Card {
  const path = join(baseFolder(from), CARD);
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
