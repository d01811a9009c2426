/** From what a user calls a parser to what is stored of it. */
import { holdsModel, readModel } from "../network/folder.ts";
import { SHIPPED, shippedFolder } from "../network/shipped.ts";
import { ARCHIVE, type StoredModel } from "../network/stored.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { readAddress, readArchive, readRepository } from "./shared_model.ts";

/** The hub is asked for by name, so that a mistyped folder sends no request. */
const HUB = "hf:";

/** The folder of a model, where a name among `shipped` means the one that comes with parselab. */
export function folderCalled(name: string, shipped: readonly string[]): string {
  const own = userPath(name);
  if (!shipped.includes(name)) return own;
  if (holdsModel(own) && own !== shippedFolder(name)) {
    notify(`Using the shipped ${name}. For the folder of that name here, write ./${name}`);
  }
  return shippedFolder(name);
}

export async function readParser(name: string): Promise<StoredModel> {
  if (typeof name !== "string") {
    throw new ParselabError(`a model is named by its folder, or is one of ${SHIPPED.join(", ")}`);
  }
  if (/^https?:\/\//i.test(name)) return await readAddress(name);
  if (name.startsWith(HUB)) return await readRepository(name.slice(HUB.length));
  const path = folderCalled(name, SHIPPED);
  if (ARCHIVE.test(path) && !holdsModel(path)) return await readArchive(path);
  if (!holdsModel(path)) {
    throw new ParselabError(`${name}: neither a model folder nor one of ${SHIPPED.join(", ")}`);
  }
  return await readModel(path);
}
