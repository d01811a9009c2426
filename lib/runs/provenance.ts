import { catalogueEntry, type Task } from "../corpora/catalogue.ts";
import type { CorpusSource } from "../corpora/corpus.ts";
import { corporaIn } from "../corpora/pooled.ts";
import type { Provenance } from "../network/stored.ts";
import { baseCard } from "./base.ts";
import type { Run } from "./identify.ts";
import { corpusName } from "./spec.ts";

/** What stands in a card for the terms of a user's own data, until they give them. */
const OF_FILES = "That of the training file";
export const OF_TEXT = "That of the text";

/** What a user says of the data that they trained on. */
export type Terms = Partial<Pick<Provenance, "licence" | "credit">>;

/** They are those of the user's trees, or else of their text. A catalogued corpus keeps its own. */
export function withTerms(training: Provenance, { licence, credit }: Terms): Provenance {
  const given = <T extends Source>(source: T): T => (
    { ...source, licence: licence ?? source.licence, credit: credit ?? source.credit }
  );
  if ([OF_FILES, OF_TEXT].includes(training.licence)) return given(training);
  const text = training.earlier?.findLast((source) => source.licence === OF_TEXT);
  return { ...training, earlier: training.earlier?.map((one) => one === text ? given(one) : one) };
}

function termsOf(corpus: CorpusSource): Pick<Provenance, "licence" | "credit"> {
  if (typeof corpus !== "string") return { licence: OF_FILES, credit: "" };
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
    earlier.push({ corpus: text, licence: OF_TEXT, credit: "" });
    for (const corpus of spec.distil.corpora ?? []) earlier.push({ corpus, ...termsOf(corpus) });
  }
  return {
    run: hash,
    corpus: corpusName(portable.corpus),
    ...termsOf(portable.corpus),
    earlier: earlier.length > 0 ? earlier : undefined,
  };
}
