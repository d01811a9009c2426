/** Opens parsers by what a user calls them: see `readParser`. */
import { gainsByEightBits } from "../engine/tf.ts";
import { SHIPPED, shippedFolder } from "../network/shipped.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { readParser } from "./locate.ts";
import type { OpenModel } from "./model.ts";
import { ensembleOf, openStored } from "./open.ts";
import type { ParsingProducts } from "./products.ts";

/**
 * Eight bits change a few trees in a hundred. So only the large shipped parsers take them unasked,
 * and any other gives the trees that its record scored.
 */
function productsFor(names: readonly string[]): ParsingProducts {
  const asked = Deno.env.get("PARSELAB_PRODUCTS");
  if (asked === "single" || asked === "8-bit") return asked;
  if (asked) {
    throw new ParselabError(`PARSELAB_PRODUCTS is ${quote(asked)}; it must be "single" or "8-bit"`);
  }
  // A run names its teacher by folder.
  const large = SHIPPED.filter((name) => name.endsWith("-large"))
    .flatMap((name) => [name, shippedFolder(name)]);
  const areLarge = names.every((name) => large.includes(name));
  return areLarge && gainsByEightBits() ? "8-bit" : "single";
}

/** @param products "single" for scores that go into a record, since every processor has it */
export async function openModel(name: string, products = productsFor([name])): Promise<OpenModel> {
  return await openStored(await readParser(name), name, products);
}

export function openEnsemble(
  names: readonly string[],
  products = productsFor(names),
): Promise<OpenModel<"constituency">> {
  return ensembleOf(names, readParser, products);
}
