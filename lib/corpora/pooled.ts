/** Catalogued treebanks of one language and scheme, pooled into one, as in "en-masc,en-masc-3". */
import { wordsIn } from "../evaluate/calibration.ts";
import { ParselabError } from "../support/errors.ts";
import { catalogueEntry, partsOf, type Split, type Task } from "./catalogue.ts";
import type { Corpus, TreeOf } from "./corpus.ts";
import { type Filtered, withoutCopies } from "./held_out.ts";

/** Every catalogue id in a run's corpus, whether they are pooled (,), joint (+) or its parts. */
export function corporaIn(corpus: string): string[] {
  return corpus.split(/[+,]/).flatMap(partsOf);
}

function checkAlike(ids: readonly string[]): void {
  if (new Set(ids).size < ids.length) {
    throw new ParselabError(`${ids.join()} names a treebank twice`);
  }
  const [first, ...others] = ids.map(catalogueEntry);
  const odd = others.find(({ code, scheme }) =>
    !scheme || scheme !== first.scheme || code !== first.code
  );
  if (!odd) return;
  throw new ParselabError(
    `${first.id} and ${odd.id} differ in language or scheme, and cannot be pooled; + gives each its own labels`,
  );
}

/** No treebank's dev or test sentence is trained on. */
export async function pooled<Tree extends TreeOf[Task]>(
  ids: readonly string[],
  load: (id: string) => Promise<Corpus<Tree>>,
): Promise<Filtered<Tree>> {
  checkAlike(ids);
  const parts = await Array.fromAsync(ids, load);
  const all = (split: Split): Tree[] => parts.flatMap((part) => part[split]);
  const pool = { train: all("train"), dev: all("dev"), test: all("test") };
  return withoutCopies(pool, wordsIn, "identical");
}
