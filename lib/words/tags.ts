/** An embedding of each word's predicted tag. */
import { gather, indices } from "../engine/ops.ts";
import { normal } from "../engine/parameters.ts";
import { count, z } from "../support/schema.ts";
import { distinct, numbering } from "../support/vocabulary.ts";
import {
  SPECIAL_SYMBOLS,
  symbolRows,
  UNKNOWN,
  type WordRepresentation,
  type WordsKind,
} from "./representation.ts";

const Settings = z.strictObject({ width: count });

export const tags: WordsKind<z.infer<typeof Settings>, string[]> = {
  revision: 1,
  settings: Settings,
  state: z.array(z.string()),
  fit: (_, sentences) => ({ state: distinct(sentences.flatMap((s) => s.tags!)) }),
  build({ width }, known, parameters): WordRepresentation {
    const ids = numbering(known, SPECIAL_SYMBOLS);
    const table = parameters.add("table", [SPECIAL_SYMBOLS + known.length, width], normal(1));
    return {
      width,
      embed: (sentences) =>
        gather(
          table.value,
          indices(symbolRows(sentences, (s) => s.tags!.map((tag) => ids.get(tag) ?? UNKNOWN))),
        ),
    };
  },
};
