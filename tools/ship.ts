/** `deno task ship NAME`: trains a shipped parser by its recipe, and puts it and its record in place. */
import { train } from "../lib/mod.ts";
import { readModelBytes, writeModelBytes } from "../lib/network/folder.ts";
import { shippedFolder } from "../lib/network/shipped.ts";
import { decodeCard, encodeCard } from "../lib/network/stored.ts";
import { storeRecord } from "../lib/runs/store.ts";
import { RECIPES } from "../lib/studies/english/recipes.ts";
import { exitOnError, ParselabError } from "../lib/support/errors.ts";

await exitOnError(async () => {
  const [name] = Deno.args;
  const recipe = RECIPES.get(name);
  if (!recipe) throw new ParselabError(`name one of ${[...RECIPES.keys()].join(", ")}`);
  const { task, ...options } = recipe;
  const { folder, record } = await train(task, options);
  await storeRecord(record);
  const bytes = await readModelBytes(folder);
  const products = name.endsWith("-large") ? "8-bit" as const : undefined;
  const card = encodeCard({ ...decodeCard(bytes.card, folder), products });
  await writeModelBytes(shippedFolder(name), { ...bytes, card });
  console.log(shippedFolder(name));
});
