/** What a model's card says of all that it learned from. */
import { catalogueEntry, type Task } from "../corpora/catalogue.ts";
import { corporaIn } from "../corpora/pooled.ts";
import type { WordsSpec } from "../network/description.ts";
import { type Provenance, provenanceOf, type Source, sourcesOf } from "../network/stored.ts";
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
  if (licence === undefined && credit === undefined) return training;
  const sources = sourcesOf(training);
  const own = sources[0].licence === OF_FILES
    ? sources[0]
    : sources.findLast((source) => source.licence === OF_TEXT);
  const given = sources.map((one) =>
    one === own ? { ...one, licence: licence ?? one.licence, credit: credit ?? one.credit } : one
  );
  return provenanceOf(training.run, training.corpus, given);
}

function catalogued(corpus: string): Source[] {
  return corporaIn(corpus).map(catalogueEntry)
    .map(({ id, licence, credit }) => ({ corpus: id, licence, credit }));
}

/** The encoders of the shipped models. */
const ENCODERS: Record<string, Terms> = {
  "FacebookAI/roberta-base": { licence: "MIT", credit: "RoBERTa, by Liu et al. 2019, Meta" },
  "FacebookAI/roberta-large": { licence: "MIT", credit: "RoBERTa, by Liu et al. 2019, Meta" },
  "FacebookAI/xlm-roberta-base": { licence: "MIT", credit: "XLM-R, by Conneau et al. 2020, Meta" },
  "intfloat/e5-small-v2": { licence: "MIT", credit: "E5, by Wang et al. 2022, Microsoft" },
};

function encodersIn(words: readonly WordsSpec[]): Source[] {
  return words.flatMap(({ hub }) => {
    if (typeof hub !== "string") return [];
    const [corpus] = hub.split("@");
    return { corpus, licence: "That of the encoder", credit: "", ...ENCODERS[corpus] };
  });
}

const inherited = (model: string, task: Task): Source[] =>
  sourcesOf(baseCard(model, task).training);

export function provenance({ hash, spec, portable }: Run): Provenance {
  const { task, from, distil } = spec;
  const corpus = corpusName(portable.corpus);
  return provenanceOf(hash, corpus, [
    ...typeof spec.corpus === "string"
      ? catalogued(corpus)
      : [{ corpus, licence: OF_FILES, credit: "" }],
    ...from ? inherited(from.model, task) : [],
    ...encodersIn(spec.words),
    ...distil
      ? [
        ...inherited(distil.teacher, task),
        { corpus: portable.distil!.text.join(", "), licence: OF_TEXT, credit: "" },
        ...(distil.corpora ?? []).flatMap(catalogued),
      ]
      : [],
  ]);
}
