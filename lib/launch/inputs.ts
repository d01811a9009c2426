/** What a plan's runs read from outside: fetched beforehand, since a cluster's nodes may be offline. */
import { catalogueEntry, howToLink, isLinked } from "../corpora/catalogue.ts";
import { fetchCorpus, isAtHand } from "../corpora/fetch.ts";
import { corporaIn } from "../corpora/pooled.ts";
import { folderOf, isTrained } from "../runs/cache.ts";
import type { Experiment } from "../runs/experiment.ts";
import type { Plan } from "../runs/plan.ts";
import { exists } from "../support/files.ts";
import { fetchBert } from "../words/bert/files.ts";
import { isPublishedGlove, publishedVectors } from "../words/glove.ts";

function inputsOf({ runs, evaluations }: Plan): Record<"corpora" | "hubs" | "files", string[]> {
  const due = runs.filter(({ due }) => due);
  const specs = due.map(({ run }) => run.spec);
  // A model that is still to be pre-trained needs its text, and not its folder.
  const pending = due.flatMap(({ pretraining }) => pretraining ?? [])
    .filter(({ hash }) => !isTrained(hash));
  const texts = new Map(pending.map(({ hash, spec }) => [folderOf(hash), spec.text]));
  const words = specs.flatMap((spec) => spec.words);
  const names = (
    values: unknown[],
  ): string[] => [...new Set(values.filter((value) => typeof value === "string"))];
  const corpora = [...specs, ...evaluations.filter(({ due }) => due).map(({ run }) => run.spec)];
  return {
    corpora: names(names(corpora.map(({ corpus }) => corpus)).flatMap(corporaIn)),
    hubs: names(words.map(({ hub }) => hub)),
    files: names(names(words.map(({ file }) => file)).flatMap((file) => texts.get(file) ?? file)),
  };
}

export async function fetchInputs(plan: Plan): Promise<void> {
  const { corpora, hubs, files } = inputsOf(plan);
  for (const id of corpora) await fetchCorpus(catalogueEntry(id));
  for (const hub of hubs) await fetchBert(hub);
  for (const name of files) await publishedVectors(name);
}

/** A line for each thing that the due runs lack. */
export function missingInputs({ licensed = [] }: Experiment, plan: Plan): string[] {
  const { corpora, files } = inputsOf(plan);
  const absent = corpora.filter((id) => !isAtHand(catalogueEntry(id)));
  return [
    ...licensed.filter((id) => !isLinked(id)).map((id) => `Not used: ${howToLink(id)}`),
    ...files.filter((file) => !isPublishedGlove(file) && !exists(file)).map((file) =>
      `Missing: ${file}`
    ),
    ...absent.length > 0 ? [`To be downloaded: ${absent.join(", ")}`] : [],
  ];
}
