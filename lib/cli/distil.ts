/** `parselab distil`: `train` with a teacher, which settles the task and by default the corpus. */
import { readCard } from "../network/folder.ts";
import { baseCard, baseFolder } from "../runs/base.ts";
import type { Distillation } from "../runs/distillation.ts";
import { ParselabError } from "../support/errors.ts";
import { catalogue } from "../corpora/catalogue.ts";
import { type Flags, trainCommand } from "./train.ts";

function isCatalogued(corpus: string): boolean {
  return corpus.split(",").every((part) => catalogue().some(({ id }) => id === part));
}

export async function distilCommand(
  teacher: string,
  text: string[],
  { sentences, goldRepeats, soft, language, input, field, ...flags }:
    & Flags
    & Pick<Distillation, "sentences" | "goldRepeats" | "soft" | "input" | "field">,
): Promise<void> {
  const { task, training, functionTags } = await readCard(baseFolder(teacher));
  if (task !== "constituency" && task !== "dependency") {
    throw new ParselabError(`${teacher} is not a parser`);
  }
  const inherits = !flags.train && !flags.dev && !flags.test && isCatalogued(training.corpus);
  // They are those of the user's trees, and the text shares them. With none, they are the text's.
  const ofTrees = task === "constituency" && flags.train;
  const conventions = ofTrees ? undefined : flags.conventions;
  await trainCommand(task, {
    corpus: inherits ? training.corpus : undefined,
    functionTags,
    ...flags,
    conventions: ofTrees ? flags.conventions : undefined,
    language: flags.from && baseCard(flags.from, task).languages ? language : undefined,
    distil: { teacher, language, text, input, field, conventions, sentences, goldRepeats, soft },
  });
}
