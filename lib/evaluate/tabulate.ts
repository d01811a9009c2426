/** Parsed text as a table, for counting: a row for each word, or for each phrase. */
import type { ColumnTable } from "../support/arquero.ts";
import { ParselabError } from "../support/errors.ts";
import { checkOptions } from "../support/options.ts";
import { validate, z } from "../support/schema.ts";
import { requireTrees } from "../treebank/arguments.ts";
import { idOf } from "../treebank/dependency.ts";
import { WRAPPERS } from "../treebank/prepare.ts";
import { brackets, leaves, wordsOf } from "../treebank/tree.ts";
import { type AnyTree, treeConfidence } from "./calibration.ts";

type Row = Record<string, string | number | null | undefined>;

export const WORD_COLUMNS = {
  dependency: "file sentence id form lemma upos xpos feats head deprel".split(" "),
  constituency: "file sentence id form xpos".split(" "),
};
const PHRASE_COLUMNS = "file sentence id label parent first last text".split(" ");

function hasConfidence(tree: AnyTree): boolean {
  const parts = "words" in tree ? tree.words : brackets(tree);
  return parts.some(({ confidence }) => confidence !== undefined);
}

/** @param common the cells that all of a sentence's rows share */
export function wordRows(tree: AnyTree, common: Row): Row[] {
  if (!("words" in tree)) {
    return leaves(tree).map(({ word, tag }, i) => ({
      ...common,
      id: i + 1,
      form: word,
      xpos: tag,
    }));
  }
  return tree.words.map(({ form, lemma, upos, xpos, feats, head, deprel, confidence }, i) => (
    { ...common, id: i + 1, form, lemma, upos, xpos, feats, head, deprel, confidence }
  ));
}

function phraseRows(tree: AnyTree, common: Row): Row[] {
  if ("words" in tree) {
    throw new ParselabError('a dependency tree has no phrases; tabulate its "words"');
  }
  const words = wordsOf(tree);
  const all = brackets(
    "label" in tree && WRAPPERS.has(tree.label) ? tree : { label: "TOP", children: [tree] },
  );
  // TOP, which every tree has, is no row: it is the parent 0.
  const open = [0];
  return all.slice(1).map(({ label, start, end, confidence }, i) => {
    while (open.length > 1 && all[open.at(-1)!].end <= start) open.pop();
    const parent = open.at(-1);
    open.push(i + 1);
    const text = words.slice(start, end).join(" ");
    return { ...common, id: i + 1, label, parent, first: start + 1, last: end, text, confidence };
  });
}

/** A treebank's own id, or a parser's numbering. */
function sentenceName(tree: AnyTree, number: number): string | number {
  const id = "words" in tree ? idOf(tree) : undefined;
  return id === undefined || /^\d+$/.test(id) ? number : id;
}

/**
 * An Arquero table of trees, or of documents that are each a list of trees under a name. It has the
 * columns of `parse --output csv`, with that name as `file`. With `rows: "phrases"` it has a row for
 * each phrase: its `label`, its `parent`'s id, the ids of its `first` and `last` words, and its `text`.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { parseBrackets, tabulate } from "./lib/mod.ts";
 *
 * const rain = parseBrackets("(TOP (S (NP (DT The) (NN rain)) (VP (VBD fell))))");
 * deepEqual((await tabulate({ rain })).array("xpos"), ["DT", "NN", "VBD"]);
 * deepEqual((await tabulate(rain, { rows: "phrases" })).array("label"), ["S", "NP", "VP"]);
 * ```
 */
export async function tabulate(
  trees: readonly AnyTree[] | Readonly<Record<string, readonly AnyTree[]>>,
  options: { readonly rows?: "words" | "phrases" } = {},
): Promise<ColumnTable> {
  checkOptions("tabulate", options, ["rows"]);
  const unit = validate(z.enum(["words", "phrases"]).default("words"), options.rows, "rows");
  const isNamed = trees?.constructor === Object && Object.values(trees).every(Array.isArray);
  const documents = Object.entries(isNamed ? trees : { "": trees }) as [string, AnyTree[]][];
  for (const [, some] of documents) requireTrees(some, "tabulate");
  const all = documents.flatMap(([file, some]) => some.map((tree) => ({ file, tree })));
  const task = all.every(({ tree }) => "words" in tree) ? "dependency" : "constituency";
  requireTrees(all.map(({ tree }) => tree), "tabulate", task);
  const rowsOf = unit === "words" ? wordRows : phraseRows;
  const confident = all.some(({ tree }) => hasConfidence(tree));
  const rows = all.flatMap(({ file, tree }, i) => {
    const sure = confident ? treeConfidence(tree) : undefined;
    return rowsOf(tree, { file, sentence: sentenceName(tree, i + 1), tree_confidence: sure });
  });
  const { from } = await import("../support/arquero.ts");
  return from(rows, [
    ...unit === "words" ? WORD_COLUMNS[task] : PHRASE_COLUMNS,
    ...["confidence", "tree_confidence"].filter((name) =>
      rows.some((row) => row[name] !== undefined)
    ),
  ]);
}
