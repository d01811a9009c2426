import { catalogueEntry } from "../corpora/catalogue.ts";
import type { Provenance } from "../models/folder.ts";
import type { Run } from "./spec.ts";

/** What a model says of its training data. */
export function provenance({ hash, portable: { corpus } }: Run): Provenance {
  if (typeof corpus !== "string") {
    return { run: hash, corpus: corpus.train, licence: "That of the training file", credit: "" };
  }
  const { licence, credit } = catalogueEntry(corpus);
  return { run: hash, corpus, licence, credit };
}
