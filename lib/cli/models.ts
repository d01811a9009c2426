/** `models` lists the shipped parsers as their cards describe them, and `pack` passes one on. */
import { corpusFacts } from "../corpora/catalogue.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { readCard } from "../network/folder.ts";
import { SHIPPED, shippedFolder } from "../network/shipped.ts";
import { modelFolder } from "../parsing/locate.ts";
import { packModel } from "../parsing/shared_model.ts";
import { sum } from "../support/arrays.ts";
import { notify } from "../support/errors.ts";
import { filesAt } from "../support/folders.ts";
import { userPath } from "../support/paths.ts";
import { isEncoder } from "../words/origin.ts";
import { print } from "./output.ts";

async function rowOf(name: string): Promise<string[]> {
  const card = await readCard(shippedFolder(name));
  const bytes = sum(filesAt(shippedFolder(name)).map(({ path }) => Deno.statSync(path).size));
  const borrowed = card.networks.parser.words
    .flatMap((spec) => isEncoder(spec) && spec.adapters && spec.hub ? [spec.hub] : []);
  const named = card.languages?.map(({ code, name }) => `${code} (${name})`) ??
    corporaIn(card.training.corpus).flatMap((id) => corpusFacts(id) ?? [])
      .map(({ code, language }) => `${code} (${language})`);
  const languages = [...new Set(named)].sort();
  return [
    name,
    `${Math.round(bytes / 1e6)} MB`,
    borrowed.join(", ") || "nothing",
    languages.join(", "),
  ];
}

export async function list(): Promise<void> {
  const rows = [
    ["Name", "Size", "First use downloads", "Languages"],
    ...await Array.fromAsync(SHIPPED, rowOf),
  ];
  const [names, sizes, loans] = [0, 1, 2].map((i) => Math.max(...rows.map((row) => row[i].length)));
  for (const [name, size, loan, languages] of rows) {
    print([name.padEnd(names), size.padStart(sizes), loan.padEnd(loans), languages].join("  "));
  }
}

export async function packCommand(model: string, archive: string): Promise<void> {
  const path = userPath(archive);
  await packModel(await modelFolder(model), path);
  notify(`The model is in ${path}`);
}
