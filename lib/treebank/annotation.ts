/** The columns of CoNLL-U that describe a word by itself: its tags, features and lemma. */
import { type DependencyTree, UNANNOTATED } from "./dependency.ts";

export const ANNOTATIONS = ["upos", "xpos", "feats", "lemma"] as const;
export type Column = typeof ANNOTATIONS[number];

/** A value for each word of a sentence, in some of the columns. */
export type Annotation = Partial<Record<Column, string[]>>;

/** The values that UD allows as UPOS. */
export const UNIVERSAL_TAGS =
  "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split(" ");

/** A label or a tag that the input leaves to the parser. */
export function isOpen(name: string): boolean {
  return name === "" || name === "_";
}

/** Those in which any of the trees has a value. */
export function filledIn(trees: readonly DependencyTree[]): Column[] {
  const isFilled = (column: Column): boolean =>
    trees.some(({ words }) => words.some((word) => word[column] !== "_"));
  return ANNOTATIONS.filter(isFilled);
}

export function annotationOf({ words }: DependencyTree, columns: readonly Column[]): Annotation {
  return Object.fromEntries(columns.map((column) => [column, words.map((word) => word[column])]));
}

/** A tree with the annotation's values in its columns, other than those that are `kept`. */
export function withAnnotation(
  tree: DependencyTree,
  annotation: Annotation,
  kept: readonly Column[],
): DependencyTree {
  const columns = ANNOTATIONS.filter((column) => annotation[column] && !kept.includes(column));
  const words = tree.words.map((word, i) => {
    const annotated = { ...word };
    for (const column of columns) annotated[column] = annotation[column]![i];
    return annotated;
  });
  return { ...tree, words };
}

/** A tree as a parser gets it from bare words, so that nothing of these columns is copied. */
export function withoutAnnotation(tree: DependencyTree): DependencyTree {
  return { ...tree, words: tree.words.map((word) => ({ ...word, ...UNANNOTATED })) };
}

/** The columns that say more of a sentence than is said of bare words. */
export function annotatedIn(tree: DependencyTree): Column[] {
  return filledIn([tree]).filter((column) =>
    tree.words.some((word) => word[column] !== UNANNOTATED[column])
  );
}
