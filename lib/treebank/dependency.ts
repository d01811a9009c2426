/** Dependency trees, holding everything that a CoNLL-U sentence does. */

/** A syntactic word. Its id is its position among the words, from 1. */
export interface Word {
  readonly form: string;
  readonly lemma: string;
  readonly upos: string;
  readonly xpos: string;
  readonly feats: string;
  /** The id of its head, 0 for the root, or null where the sentence is not parsed. */
  readonly head: number | null;
  readonly deprel: string;
  readonly deps: string;
  readonly misc: string;
}

/** A written token that stands for words `first` … `last`, such as "zum" for "zu dem". */
export interface MultiwordToken {
  readonly first: number;
  readonly last: number;
  /** The nine columns after the id. */
  readonly columns: readonly string[];
}

/** A node of the enhanced graph, placed after word `after`. It is kept, never parsed or scored. */
export interface EmptyNode {
  readonly after: number;
  /** The nine columns after the id. */
  readonly columns: readonly string[];
}

export interface DependencyTree {
  /** Whole lines, each starting with #. */
  readonly comments: readonly string[];
  readonly words: readonly Word[];
  readonly multiwordTokens: readonly MultiwordToken[];
  readonly emptyNodes: readonly EmptyNode[];
}

export function formsOf(tree: DependencyTree): string[] {
  return tree.words.map((word) => word.form);
}

/**
 * An unparsed sentence with the two comments that UD requires.
 *
 * @param joined for each word, whether the next follows it with no space
 */
export function unparsed(
  forms: readonly string[],
  id: number,
  joined: readonly boolean[] = [],
): DependencyTree {
  const blank = { lemma: "_", upos: "X", xpos: "_", feats: "_", deprel: "_", deps: "_" };
  const text = forms.map((form, i) => joined[i] ? form : `${form} `).join("").trimEnd();
  return {
    comments: [`# sent_id = ${id}`, `# text = ${text}`],
    words: forms.map((form, i) => (
      { ...blank, form, head: null, misc: joined[i] ? "SpaceAfter=No" : "_" }
    )),
    multiwordTokens: [],
    emptyNodes: [],
  };
}

/** The id of a word on a cycle, if the heads have one. */
export function findCycle(heads: readonly (number | null)[]): number | undefined {
  const seenFrom = new Int32Array(heads.length + 1);
  for (let start = 1; start <= heads.length; start++) {
    let word = start;
    for (; word > 0 && !seenFrom[word]; word = heads[word - 1] ?? 0) seenFrom[word] = start;
    if (word > 0 && seenFrom[word] === start) return word;
  }
}
