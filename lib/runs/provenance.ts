import { catalogueEntry, type Task } from "../corpora/catalogue.ts";
import type { CorpusSource } from "../corpora/corpus.ts";
import { corporaIn } from "../corpora/pooled.ts";
import type { Provenance } from "../network/stored.ts";
import { baseCard } from "./base.ts";
import type { Run } from "./identify.ts";
import { corpusName } from "./spec.ts";

function termsOf(corpus: CorpusSource): Pick<Provenance, "licence" | "credit"> {
  if (typeof corpus !== "string") return { licence: "That of the training file", credit: "" };
  const entries = corporaIn(corpus).map(catalogueEntry);
  const all = (key: "licence" | "credit"): string => {
    if (entries.length === 1) return entries[0][key];
    return entries.map((entry) => `${entry.id}: ${entry[key]}`).join(". ");
  };
  return { licence: all("licence"), credit: all("credit") };
}

type Source = NonNullable<Provenance["earlier"]>[number];

function sourcesOf(model: string, task: Task): Source[] {
  const { corpus, licence, credit, earlier = [] } = baseCard(model, task).training;
  return [{ corpus, licence, credit }, ...earlier];
}

/** What a model says of its training data, and of that of its teacher or of the model that it went on from. */
export function provenance({ hash, spec, portable }: Run): Provenance {
  const earlier: Source[] = [];
  if (spec.from) earlier.push(...sourcesOf(spec.from.model, spec.task));
  if (spec.distil) {
    const text = portable.distil!.text.join(", ");
    earlier.push(...sourcesOf(spec.distil.teacher, spec.task));
    earlier.push({ corpus: text, licence: "That of the text", credit: "" });
    for (const corpus of spec.distil.corpora ?? []) earlier.push({ corpus, ...termsOf(corpus) });
  }
  return {
    run: hash,
    corpus: corpusName(portable.corpus),
    ...termsOf(portable.corpus),
    earlier: earlier.length > 0 ? earlier : undefined,
  };
}
