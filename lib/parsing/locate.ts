/** From what a user calls a parser to what is stored of it. */
import { join } from "node:path";
import { closest } from "npm:fastest-levenshtein@1.0.16";
import { corpusFacts } from "../corpora/catalogue.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { holdsModel, readModel } from "../network/folder.ts";
import { MANY, SHIPPED, shippedFolder } from "../network/shipped.ts";
import { ARCHIVE, CARD, type StoredModel } from "../network/stored.ts";
import { ParselabError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { folderOfAddress, folderOfArchive, folderOfRepository } from "./shared_model.ts";

/** The hub is asked for by name, so that a mistyped folder sends no request. */
const HUB = "hf:";

/** The folder of a model, where a name among `shipped` means the one that comes with parselab. */
export function folderCalled(name: string, shipped: readonly string[]): string {
  const own = userPath(name);
  if (!shipped.includes(name)) return own;
  const ours = shippedFolder(name);
  const cardOf = (folder: string): string => Deno.readTextFileSync(join(folder, CARD));
  if (!holdsModel(own) || cardOf(own) === cardOf(ours)) return ours;
  throw new ParselabError(
    `${name} is both a shipped model and another one here; write ./${name}, or else ${ours}`,
  );
}

const isAddress = (name: string): boolean => /^https?:\/\//i.test(name);

/** Whether a name stands for a model that must first be brought into the cache. */
export function isPassedOn(name: string): boolean {
  return isAddress(name) || name.startsWith(HUB) ||
    ARCHIVE.test(name) && !holdsModel(userPath(name));
}

export function namesModel(name: string): boolean {
  return isPassedOn(name) || SHIPPED.includes(name) || holdsModel(userPath(name));
}

/** What a user may have meant by a name such as `fr-dependency`, `german` or `en-dependancy`. */
function meantBy(name: string): string {
  const [first, ...rest] = name.toLowerCase().split(/[-_]/);
  const task = /^con/.test(rest[0] ?? "") ? "constituency" : "dependency";
  const treebank = corporaIn(MANY[task]).flatMap((id) => corpusFacts(id) ?? [])
    .find(({ code, language }) => code === first || language.toLowerCase() === first);
  if (treebank && treebank.code !== "en") {
    return `For ${treebank.language}, use multi-${task} with --language ${treebank.code}.`;
  }
  const other = /^[a-z]{2,3}$/.test(first) && !treebank && /^(con|dep)/.test(rest[0] ?? "");
  if (other) return `No shipped ${task} parser was trained on the language ${first}.`;
  return `The nearest of those is ${closest(name, SHIPPED)}.`;
}

/** The folder of a model that is shipped, or is one. */
export function folderAtHand(name: string): string {
  const path = folderCalled(name, SHIPPED);
  if (holdsModel(path)) return path;
  // A path was meant as one.
  const hint = /^[\w-]+$/.test(name) ? ` ${meantBy(name)}` : "";
  throw new ParselabError(
    `${name}: neither a model folder nor one of those that \`parselab models\` lists.${hint}`,
  );
}

/** The folder of a model by any of its names. What is no folder is brought into the cache. */
export async function modelFolder(name: string): Promise<string> {
  if (typeof name !== "string") {
    throw new ParselabError(`a model is named by its folder, or is one of ${SHIPPED.join(", ")}`);
  }
  if (!isPassedOn(name)) return folderAtHand(name);
  if (isAddress(name)) return await folderOfAddress(name);
  if (name.startsWith(HUB)) return await folderOfRepository(name.slice(HUB.length));
  return await folderOfArchive(userPath(name));
}

export async function readParser(name: string): Promise<StoredModel> {
  return await readModel(await modelFolder(name), name.replace(/\/+$/, ""));
}
