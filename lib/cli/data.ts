import {
  catalogue,
  catalogueEntry,
  isLinked,
  licensedCorpora,
  partsOf,
  type Split,
} from "../corpora/catalogue.ts";
import { loadCorpus } from "../corpora/corpus.ts";
import { fetchCorpus, mirrorCorpus } from "../corpora/fetch.ts";
import { linkCorpora } from "../corpora/licensed.ts";
import { table } from "../display/table.ts";
import { notify, ParselabError } from "../support/errors.ts";
import { userPath } from "../support/paths.ts";
import { formatTree } from "../treebank/brackets.ts";
import { formatConllu } from "../treebank/conll.ts";
import { print, write } from "./output.ts";

export async function list(): Promise<void> {
  const unlinked = licensedCorpora().filter(({ id }) => !isLinked(id))
    .map((entry) => ({ ...entry, sentences: {}, licence: `Not linked: ${entry.licence}` }));
  const rows = [...catalogue(), ...unlinked].map((entry) => ({
    id: entry.id,
    task: entry.task,
    language: entry.language,
    ...entry.sentences,
    ...("undigested" in entry && { train: undefined }),
    licence: entry.licence + (entry.commercialUse ? "" : " (non-commercial)"),
    description: entry.description,
  }));
  print((await table(rows)).bundle["text/plain"]);
}

export async function get(id: string): Promise<void> {
  for (const entry of partsOf(id).map(catalogueEntry)) {
    const folder = await fetchCorpus(entry);
    notify(`${entry.description}. Credit: ${entry.credit}. Licence: ${entry.licence}.`);
    print(folder);
  }
}

export async function mirror(folder: string, ids: readonly string[]): Promise<void> {
  const entries = ids.length > 0
    ? ids.flatMap(partsOf).map(catalogueEntry)
    : catalogue().filter(({ source }) => source);
  for (const { id, source, linked } of entries) {
    if (source) continue;
    const reason = linked ? "is licensed; copy its folder and link that" : "comes with parselab";
    throw new ParselabError(`${id} is never downloaded, and has no mirror: it ${reason}`);
  }
  for (const entry of entries) {
    print(await mirrorCorpus(entry, userPath(folder)));
    notify(`${entry.id}: credit: ${entry.credit}. Licence: ${entry.licence}.`);
  }
}

export async function link(name: string, folder: string): Promise<void> {
  for (const id of await linkCorpora(name, userPath(folder))) {
    const { train, dev, test } = catalogueEntry(id).sentences;
    print(`${id}: ${train} train, ${dev} dev and ${test} test trees`);
  }
}

export async function exportSplit(id: string, split: Split): Promise<void> {
  const { task } = catalogueEntry(id);
  const texts = task === "constituency"
    ? (await loadCorpus(task, id))[split].map((tree) => `${formatTree(tree)}\n`)
    : (await loadCorpus(task, id))[split].map(formatConllu);
  write(texts.join(""));
}
