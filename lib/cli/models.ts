/** `models` lists the shipped parsers as their cards describe them, and `pack` passes one on. */
import { SHIPPED, shippedFolder } from "../network/shipped.ts";
import { languagesOf, modelFolder, shippedCard } from "../parsing/locate.ts";
import { packModel } from "../parsing/shared_model.ts";
import { sum } from "../support/arrays.ts";
import { notify } from "../support/errors.ts";
import { filesAt } from "../support/folders.ts";
import { userPath } from "../support/paths.ts";
import { isEncoder } from "../words/origin.ts";
import { print } from "./output.ts";

function rowOf(name: string): string[] {
  const card = shippedCard(name);
  const bytes = sum(filesAt(shippedFolder(name)).map(({ path }) => Deno.statSync(path).size));
  const borrowed = card.networks.parser.words
    .flatMap((spec) => isEncoder(spec) && spec.adapters && spec.hub ? [spec.hub] : []);
  const languages = [...languagesOf(card)].sort().map(([code, name]) => `${code} (${name})`);
  return [
    name,
    `${Math.round(bytes / 1e6)} MB`,
    borrowed.join(", ") || "nothing",
    languages.join(", "),
  ];
}

export function list(): void {
  const rows = [["Name", "Size", "First use downloads", "Languages"], ...SHIPPED.map(rowOf)];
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
