/** The columns of a CoNLL-U input that reach the output unchanged, and would score 100 there. */
import type { Opened } from "../../parsing/model.ts";
import { annotatedIn } from "../../treebank/annotation.ts";
import type { DependencyTree } from "../../treebank/dependency.ts";
import type { Flags } from "./item.ts";

export function filledColumns(tree: DependencyTree): string[] {
  const extra = tree.words.flatMap(({ extra = {} }) => Object.entries(extra));
  return [
    ...annotatedIn(tree).map((column) => column.toUpperCase()),
    ...extra.filter(([, value]) => value !== "_").map(([name]) => name),
  ];
}

/** @param filled the columns in which the input had any value */
export function copiedNote(
  filled: ReadonlySet<string>,
  model: Opened,
  { given, json }: Flags,
): string | undefined {
  // Of the input's own columns, a model replaces UPOS alone.
  const replacesUpos = model.predicts.includes("upos") && !given?.includes("tags");
  const copied = [...filled].filter((name) => name === "UPOS" ? !replacesUpos : !json);
  if (copied.length === 0) return;
  return `Copied from the input, not predicted: ${copied.sort().join(", ")}.`;
}
