/** Opens parsers by what a user calls them: see `modelFolder`. */
import { gainsByEightBits } from "../engine/tf.ts";
import { ParsingProducts, type StoredModel } from "../network/stored.ts";
import { ParselabError, quote } from "../support/errors.ts";
import { readParser } from "./locate.ts";
import type { OpenModel } from "./model.ts";
import { ensembleOf, openStored } from "./open.ts";

function askedProducts(): ParsingProducts | undefined {
  const asked = Deno.env.get("PARSELAB_PRODUCTS") || undefined;
  const { success, data } = ParsingProducts.optional().safeParse(asked);
  if (success) return data;
  throw new ParselabError(`PARSELAB_PRODUCTS is ${quote(asked!)}; it must be "single" or "8-bit"`);
}

/**
 * Eight bits change a few trees in a hundred. So a model takes them unasked only if its card says
 * so, and any other gives the trees that its record scored.
 */
function ownProducts(cards: readonly StoredModel["products"][]): ParsingProducts {
  return cards.every((products) => products === "8-bit") && gainsByEightBits() ? "8-bit" : "single";
}

/** @param products "single" for scores that go into a record, since every processor has it */
export async function openModel(name: string, products = askedProducts()): Promise<OpenModel> {
  const stored = await readParser(name);
  return await openStored(stored, name, products ?? ownProducts([stored.products]));
}

export function openEnsemble(
  names: readonly string[],
  products = askedProducts(),
): Promise<OpenModel<"constituency">> {
  return ensembleOf(names, readParser, (cards) => products ?? ownProducts(cards));
}
