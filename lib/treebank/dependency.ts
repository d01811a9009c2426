/** Dependency trees, holding everything that a CoNLL-U sentence does. */
import { type Multiword, type Place, settingOf } from "./sentence.ts";

/** The columns of CoNLL-U. */
export const COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(" ");

/** A row of a CoNLL-U Plus file has the values of the columns beyond CoNLL-U's, by their names. */
export interface Extended {
  readonly extra?: Readonly<Record<string, string>>;
}

/** A syntactic word. Its id is its position among the words, from 1; its place is in running text. */
export interface Word extends Partial<Place>, Extended {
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
  /** The probability that head and label are right, where a parser was asked for it. */
  readonly confidence?: number;
}

/** A word's head (0 for the root) and the label of that arc. */
export interface Arc extends Pick<Word, "confidence"> {
  readonly head: number;
  readonly label: string;
}

/** A written token that stands for words `first` … `last`, such as "zum" for "zu dem". */
export interface MultiwordToken extends Extended {
  readonly first: number;
  readonly last: number;
  /** The nine columns after the id. */
  readonly columns: readonly string[];
}

/** A node of the enhanced graph, placed after word `after`. It is kept, never parsed or scored. */
export interface EmptyNode extends Extended {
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
  /** For CoNLL-U Plus: the names of its file's columns, in their order. */
  readonly layout?: readonly string[];
}

/**
 * The words of a dependency tree, left to right.
 *
 * @example
 * ```ts
 * import { deepEqual } from "node:assert/strict";
 * import { formsOf, parseConll } from "./lib/mod.ts";
 *
 * const [tree] = parseConll("1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_");
 * deepEqual(formsOf(tree), ["Go"]);
 * ```
 */
export function formsOf(tree: DependencyTree): string[] {
  return tree.words.map((word) => word.form);
}

/** Its `sent_id`, if it has one. */
export function idOf({ comments }: DependencyTree): string | undefined {
  return comments.join("\n").match(/^#\s*sent_id[ \t]*=[ \t]*(.*\S)/m)?.[1];
}

/** A relation without its subtype: obl, of obl:tmod. */
export function withoutSubtype(relation: string): string {
  return relation.split(":")[0];
}

/** What is said of a bare word. UD requires some UPOS. */
export const UNANNOTATED = { lemma: "_", upos: "X", xpos: "_", feats: "_" };

/** A sentence's written tokens: its multiword tokens, and each word outside them. */
export function writtenTokens(
  forms: readonly string[],
  multiwords: readonly Multiword[],
): Multiword[] {
  const starting = new Map(multiwords.map((token) => [token.first, token]));
  const tokens: Multiword[] = [];
  for (let id = 1; id <= forms.length; id = tokens.at(-1)!.last + 1) {
    tokens.push(starting.get(id) ?? { first: id, last: id, form: forms[id - 1] });
  }
  return tokens;
}

/**
 * An unparsed sentence as UD requires it: with its id and text, and with accents composed. Spacing
 * and `TokenRange` belong to written tokens, so the words of a multiword token have neither.
 */
export function unparsed(
  forms: readonly string[],
  id: number | string,
  places?: readonly Place[],
  multiwords: readonly Multiword[] = [],
): DependencyTree {
  const { lemma, upos, xpos, feats } = UNANNOTATED;
  const miscs = forms.map(() => "_");
  const multiwordTokens: MultiwordToken[] = [];
  const comments = places?.length && settingOf(places, 0).opensParagraph ? ["# newpar"] : [];
  let text = "";
  for (const { first, last, form: written } of writtenTokens(forms, multiwords)) {
    const form = written.normalize();
    const closing = places && settingOf(places, last - 1);
    let misc = "_";
    if (closing) {
      const range = `${settingOf(places, first - 1).codePoints[0]}:${closing.codePoints[1]}`;
      misc = `${closing.joined ? "SpaceAfter=No|" : ""}TokenRange=${range}`;
    }
    text += closing?.joined ? form : `${form} `;
    if (first === last) miscs[first - 1] = misc;
    else multiwordTokens.push({ first, last, columns: [form, ...Array(7).fill("_"), misc] });
  }
  const words = forms.map((form, i): Word => (
    {
      lemma,
      upos,
      xpos,
      feats,
      deprel: "_",
      deps: "_",
      form: form.normalize(),
      head: null,
      misc: miscs[i],
      ...places?.[i],
    }
  ));
  comments.push(`# sent_id = ${id}`, `# text = ${text.trimEnd()}`);
  return { comments, words, multiwordTokens, emptyNodes: [] };
}

/**
 * A tree with predicted arcs, and predicted tags if there are any, in place of its own. What
 * described the old arcs goes: their confidences, and the enhanced graph (DEPS and empty nodes).
 */
export function withArcs(
  tree: DependencyTree,
  arcs: readonly Arc[],
  tags?: readonly string[],
): DependencyTree {
  const words = tree.words.map((word, i): Word => {
    const { head, label: deprel, confidence } = arcs[i];
    const notes = /_|Confidence=/.test(word.misc)
      ? word.misc.split("|").filter((item) => !/^(_$|Confidence=)/.test(item))
      : [word.misc];
    if (confidence !== undefined) notes.unshift(`Confidence=${confidence.toFixed(3)}`);
    const misc = notes.join("|") || "_";
    const parsed = { ...word, upos: tags?.[i] ?? word.upos, head, deprel, deps: "_", misc };
    if (confidence !== undefined) return { ...parsed, confidence };
    if ("confidence" in parsed) delete parsed.confidence;
    return parsed;
  });
  const parsed = { ...tree, words, emptyNodes: [] };
  const { layout } = tree;
  if (!layout || COLUMNS.every((name) => layout.includes(name))) return parsed;
  // A CoNLL-U Plus file may have had no columns for what is predicted.
  return { ...parsed, layout: [...new Set([...COLUMNS, ...layout])] };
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
